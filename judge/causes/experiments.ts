import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { ABLATIONS, hideConstants } from './ablation.ts';
import { CONSTANT, familyOfName, nameOf, siblingsOf } from './instruction-names.ts';
import { operandsOf, type Pattern } from './pattern.ts';
import { cutGreedily, edited, type ModuleTest } from './probing.ts';
import type { Rewrite } from './rewrites.ts';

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

export const labelOf = (names: readonly string[]): string =>
  (names.length > 1 ? familyOfName(names[0]) : undefined) ?? names[0];
export const distinct = (names: readonly string[]): string[] => [...new Set(names)].sort();

/** Which atomic or which chain stands by is mostly chance. */
function asideOf(names: readonly string[]): string {
  return names[0].startsWith('OpAtomic')
    ? 'an atomic'
    : names[0].endsWith('OpAccessChain')
      ? 'an access chain'
      : labelOf(names);
}

/** These mostly carry a wrong value to an output of another type. */
export const CARRIERS =
  /^Op(?:Bitcast|Select|Phi|CopyObject|Composite(?:Extract|Construct)|[SUF]Convert|Convert\w+|FunctionCall)$/;

export async function ablated(start: Uint32Array, holds: ModuleTest): Promise<Uint32Array> {
  let words = start;
  for (const pass of ABLATIONS) words = await cutGreedily(words, pass, holds);
  return words;
}

export interface Part {
  readonly instruction: Instruction;
  /** Its own name first, then those of the siblings that do as well. */
  readonly names: readonly string[];
  /** Whether every sibling does. */
  readonly isArbitrary: boolean;
}

export class Experiments {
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
