// The essence of a failure of which nothing can be seen but that it happens.
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isTypeDeclaration } from '../../spirv/opcodes.ts';
import { readModule } from '../../spirv/read-module.ts';
import { ablated, CARRIERS, distinct, type Essence, Experiments, type Laboratory, type Part } from './experiments.ts';
import { codeOf, isPlumbing, nameOf, numberTypeOf, tellingNamesIn } from './instruction-names.ts';
import type { ModuleTest } from './probing.ts';

/** A failure that needs more than this depends on the module's size, or was not reduced to its end. */
const MAX_NAMES = 5;
const MAX_CODE = 24;

const EVERYDAY_TYPES: readonly Op[] = [
  Op.TypeVoid,
  Op.TypeFunction,
  Op.TypeBool,
  Op.TypeInt,
  Op.TypeFloat,
  Op.TypeVector,
  Op.TypePointer,
];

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
