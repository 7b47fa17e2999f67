// Finds by experiment which instructions of a reduced module a failure needs, and names them the same way each time.
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isTypeDeclaration } from '../../spirv/opcodes.ts';
import { readModule } from '../../spirv/read-module.ts';
import { ABLATIONS, hideConstants } from './ablation.ts';
import {
  CONSTANT,
  codeOf,
  familyOfName,
  isPlumbing,
  nameOf,
  numberTypeOf,
  siblingsOf,
  tellingNamesIn,
} from './instruction-names.ts';
import { operandsOf, type Pattern } from './pattern.ts';
import { cutGreedily, edited, type ModuleTest } from './probing.ts';
import { MOVED, NOTHING, type Rewrite } from './rewrites.ts';

export interface Essence {
  readonly pattern: Pattern;
  /** Such as `OpSDiv becomes OpShiftRightArithmetic`, where the compiler was seen to do that. */
  readonly rewrite: string | undefined;
  /** What else it takes, in words. */
  readonly needs: readonly string[];
}

/** The calls that an experiment may make. Each takes any module, and runs nothing on one that is not valid. */
export interface Laboratory {
  isValid(words: Uint32Array): boolean;
  fails: ModuleTest;
  rewritesOf(words: Uint32Array): Promise<{ module: Module; rewrites: Rewrite[] } | undefined>;
}

/** A compiler that changes more than this in a reduced module is restructuring it, and no one change stands for that. */
const MAX_REWRITES = 4;
/** A failure that needs more than this depends on the module's size, or was not reduced to its end. */
const MAX_NAMES = 5;
const MAX_CODE = 24;

/** These mostly carry a wrong value to an output of another type. */
const CARRIERS =
  /^Op(?:Bitcast|Select|Phi|CopyObject|Composite(?:Extract|Construct)|[SUF]Convert|Convert\w+|FunctionCall)$/;
const EVERYDAY_TYPES: readonly Op[] = [
  Op.TypeVoid,
  Op.TypeFunction,
  Op.TypeBool,
  Op.TypeInt,
  Op.TypeFloat,
  Op.TypeVector,
  Op.TypePointer,
];

const labelOf = (names: readonly string[]): string =>
  (names.length > 1 ? familyOfName(names[0]) : undefined) ?? names[0];
const distinct = (names: readonly string[]): string[] => [...new Set(names)].sort();

/** Which atomic or which chain stands by is mostly chance. */
function asideOf(names: readonly string[]): string {
  return names[0].startsWith('OpAtomic')
    ? 'an atomic'
    : names[0].endsWith('OpAccessChain')
      ? 'an access chain'
      : labelOf(names);
}

const isSignSwap = (name: string, other: string): boolean =>
  name !== other && name.replace(/[SU](?=[A-Z])/, '') === other.replace(/[SU](?=[A-Z])/, '');

async function ablated(start: Uint32Array, holds: ModuleTest): Promise<Uint32Array> {
  let words = start;
  for (const pass of ABLATIONS) words = await cutGreedily(words, pass, holds);
  return words;
}

interface Part {
  readonly instruction: Instruction;
  /** Its own name first, then those of the siblings that do as well. */
  readonly names: readonly string[];
  /** Whether every sibling does. */
  readonly isArbitrary: boolean;
}

class Experiments {
  readonly module: Module;

  constructor(
    words: Uint32Array,
    private readonly lab: Laboratory,
  ) {
    this.module = readModule(words);
  }

  async partOf(instruction: Instruction, holds: (words: Uint32Array, name: string) => Promise<boolean>): Promise<Part> {
    const { module, lab } = this;
    const names = [nameOf(module, instruction)];
    let tried = 0;
    // A rule may want two of a kind, so an operand or a user of the same name is changed with it.
    const twins = [...operandsOf(module, instruction), ...module.usersOf(instruction.id)].filter(
      (other) => other !== instruction && nameOf(module, other) === names[0],
    );
    for (const [at, { name }] of siblingsOf(module, instruction).entries()) {
      const candidates = (twins.length > 0 ? [[instruction], [instruction, ...twins]] : [[instruction]])
        .map(
          (changed) =>
            edited(module, (surgery) => {
              for (const each of new Set(changed)) {
                const { opcode, operands } = siblingsOf(module, each)[at];
                surgery.rewrite(each, opcode, operands);
              }
            }) as Uint32Array,
        )
        .filter((words) => lab.isValid(words));
      if (candidates.length > 0) tried++;
      for (const words of candidates) if (!names.includes(name) && (await holds(words, name))) names.push(name);
    }
    return { instruction, names, isArbitrary: tried > 1 && names.length > tried };
  }

  /** How many of its operands must be constants for the test to hold. Those that SPIR-V wants constant do not count. */
  async constantsOf(instruction: Instruction, holds: ModuleTest): Promise<number> {
    const { module, lab } = this;
    const hidden: ReturnType<typeof hideConstants> = [];
    let needed = 0;
    for (const cut of hideConstants(module, instruction)) {
      const words = edited(module, (surgery) => [...hidden, cut].map(({ make }) => make(surgery))) as Uint32Array;
      if (!lab.isValid(words)) continue;
      if (await holds(words)) hidden.push(cut);
      else needed++;
    }
    return needed;
  }

  /** The pattern's sorts for the parts round its root, and the same in words. */
  surroundings(root: Instruction, parts: readonly Part[], constants: number) {
    const operands = new Set(operandsOf(this.module, root));
    const sortsOf = (areOperands: boolean): string[][] => {
      const sorts = parts
        .filter(({ instruction }) => operands.has(instruction) === areOperands)
        .map(({ names }) => distinct(names));
      return [...new Map(sorts.map((sort) => [`${sort}`, sort])).values()];
    };
    return {
      operands: [...Array.from({ length: constants }, () => [CONSTANT]), ...sortsOf(true)],
      beside: sortsOf(false),
      needs: [...distinct(parts.map(({ names }) => asideOf(names))), ...([[], [CONSTANT]][constants] ?? ['constants'])],
    };
  }
}

/** The change that the others follow from: a fold of constants, one that leaves something in its place, or else the last to go. */
function mainRewrite(module: Module, rewrites: readonly Rewrite[]): Rewrite | undefined {
  const telling = rewrites.filter(({ site }) => site.block && !isPlumbing(nameOf(module, site)));
  const choices = telling.length > 0 ? telling : rewrites;
  const isFold = ({ site, becomes }: Rewrite): boolean =>
    becomes === NOTHING &&
    site.typeId !== 0 &&
    operandsOf(module, site).every((operand) => nameOf(module, operand) === CONSTANT);
  return choices.find(isFold) ?? choices.find(({ becomes }) => becomes !== NOTHING) ?? choices.at(-1);
}

/** For a compiler that is seen to change little. The experiments ask whether it still makes that change, so they need no values. */
export async function essenceOfRewrite(reduced: Uint32Array, lab: Laboratory): Promise<Essence | undefined> {
  const seen = await lab.rewritesOf(reduced);
  const main = seen && seen.rewrites.length <= MAX_REWRITES ? mainRewrite(seen.module, seen.rewrites) : undefined;
  if (!seen || !main) return undefined;
  const ownName = nameOf(seen.module, main.site);
  const find = async (words: Uint32Array, name = ownName): Promise<Rewrite | undefined> => {
    const { module, rewrites = [] } = (await lab.rewritesOf(words)) ?? {};
    const alike = rewrites.filter(({ site }) => site.id === main.site.id && nameOf(module as Module, site) === name);
    return alike.find(({ becomes }) => becomes === main.becomes) ?? alike[0];
  };
  const persists: ModuleTest = async (words) => (await find(words))?.becomes === main.becomes;
  const words = await ablated(reduced, persists);
  const experiments = new Experiments(words, lab);
  const { module } = experiments;
  const found = (await find(words))?.site;
  const code = [
    ...new Set([
      ...codeOf(module),
      ...module.globals.toArray(),
      ...module.annotations.toArray(),
      ...module.executionModes.toArray(),
    ]),
  ];
  const root = code.find(
    ({ id, opcode, operands }) => found?.id === id && found.opcode === opcode && `${operands}` === `${found.operands}`,
  );
  if (!root) return undefined;

  const constants = await experiments.constantsOf(root, persists);
  const becomes = [main.becomes];
  const isKin = (other: string): boolean =>
    other === main.becomes || (familyOfName(other) ?? 0) === familyOfName(main.becomes);
  const accepts = (rewrite: Rewrite | undefined, fits: (other: string) => boolean): boolean =>
    rewrite !== undefined && fits(rewrite.becomes) && becomes.push(rewrite.becomes) > 0;
  // Rules for `x + 0` and `x * 0` are two, although both leave nothing. One that folds constants or turns comparisons is one.
  const operands = operandsOf(module, root);
  const isIdentity =
    main.becomes === NOTHING && constants < 2 && operands.every((at) => !at.block || isPlumbing(nameOf(module, at)));
  const isComparison = familyOfName(ownName)?.endsWith('comparison');
  const heart = await experiments.partOf(root, async (candidate, name) =>
    accepts(await find(candidate, name), (other) => {
      if (main.becomes === ownName) return other === name;
      if (isSignSwap(ownName, main.becomes)) return isSignSwap(name, other);
      return isComparison ? isKin(other) : other === main.becomes && !isIdentity;
    }),
  );
  const parts: Part[] = [];
  for (const at of codeOf(module)) {
    const isPlace = nameOf(module, at) === 'OpAccessChain' && isPlumbing(ownName) && operands.includes(at);
    if (at === root || (isPlumbing(nameOf(module, at)) && !isPlace)) continue;
    const part = await experiments.partOf(at, async (candidate) => accepts(await find(candidate), isKin));
    // A compiler may fold only what has a use, whichever that is.
    if (main.becomes === NOTHING && at.uses(root.id) && (part.isArbitrary || CARRIERS.test(part.names[0]))) continue;
    // Its twin was changed with the root.
    const isTwin = nameOf(module, at) === ownName && operands.includes(at);
    parts.push(isTwin ? { ...part, names: [...new Set([...part.names, ...heart.names])] } : part);
  }
  const { needs, ...around } = experiments.surroundings(root, parts, constants);
  const [what, into] = [labelOf(heart.names), labelOf([...new Set(becomes)])];
  const fate =
    into === NOTHING
      ? 'is removed'
      : into === MOVED
        ? 'is moved'
        : main.becomes === ownName
          ? 'is altered'
          : `becomes ${into === what ? 'another' : into}`;
  return {
    pattern: { names: distinct(heart.names), becomes: distinct(becomes), ...around },
    rewrite: `${what} ${fate}`,
    needs,
  };
}

/** For a failure that needs no code of note: what is left of the declarations. */
function essenceOfDeclarations(module: Module): Essence | undefined {
  const isUnusual = ({ opcode }: Instruction): boolean =>
    isTypeDeclaration(opcode) ? !EVERYDAY_TYPES.includes(opcode) : opcode !== Op.Constant;
  const code = codeOf(module).filter(({ opcode }) => opcode !== Op.Return);
  const names = [...module.globals.toArray().filter(isUnusual), ...code].map((at) => nameOf(module, at));
  const [root, ...rest] = new Set(names.reverse());
  if (!root || rest.length >= MAX_NAMES || names.length > MAX_CODE) return undefined;
  // Which variable a statement is left with is chance.
  const needs = code.length > 0 ? code.map((at) => nameOf(module, at)) : [root];
  return {
    pattern: { names: [root], operands: [], beside: rest.map((name) => [name]) },
    rewrite: undefined,
    needs: distinct(needs),
  };
}

/** For any compiler. `needsValues` is for a wrong result, which does not outlast the hiding of a value. */
export async function essenceOfFailure(
  reduced: Uint32Array,
  lab: Laboratory,
  needsValues: boolean,
): Promise<Essence | undefined> {
  const hasCode = (words: Uint32Array): boolean => tellingNamesIn(readModule(words)).length > 0;
  if (!hasCode(reduced)) return needsValues ? undefined : essenceOfDeclarations(readModule(reduced));
  if (codeOf(readModule(reduced)).length > (needsValues ? 3 : 1) * MAX_CODE) return undefined;
  const holds: ModuleTest = async (candidate) => hasCode(candidate) && lab.fails(candidate);
  const experiments = new Experiments(needsValues ? reduced : await ablated(reduced, holds), lab);
  const { module } = experiments;
  let parts: Part[] = [];
  for (const at of codeOf(module))
    if (!isPlumbing(nameOf(module, at))) parts.push(await experiments.partOf(at, lab.fails));
  const isIncidental = [
    ({ isArbitrary }: Part) => isArbitrary,
    ({ names }: Part) => needsValues && CARRIERS.test(names[0]),
    // A phi needs some construct, and any may have been the one.
    ({ instruction: { opcode } }: Part) =>
      (opcode === Op.LoopMerge || opcode === Op.Switch) && parts.some(({ names }) => names[0] === 'OpPhi'),
  ];
  for (const test of isIncidental) if (!parts.every(test)) parts = parts.filter((part) => !test(part));
  const heart = parts.at(-1) as Part;
  const { needs } = experiments.surroundings(heart.instruction, parts, 0);
  if (needs.length > MAX_NAMES) return undefined;
  const constants = needsValues ? 0 : await experiments.constantsOf(heart.instruction, lab.fails);
  const { operands, beside } = experiments.surroundings(heart.instruction, parts.slice(0, -1), constants);
  const type = needsValues ? numberTypeOf(module, heart.instruction) : undefined;
  return { pattern: { names: distinct(heart.names), type, operands, beside }, rewrite: undefined, needs };
}
