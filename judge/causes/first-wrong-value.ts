import type { Case } from '../../case/case.ts';
import { referencesOf } from '../../case/reference.ts';
import { unlessBadInput } from '../../files/input-error.ts';
import { traceValues } from '../../interpreter/tracing.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { floatOfWords, integerOfWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { instructionLines, instructionsOf } from '../../spirv/text/disassemble.ts';
import { FriendlyNames } from '../../spirv/text/friendly-names.ts';
import { elementTypeOf, isScalarType, isSigned, widthOf } from '../../spirv/types.ts';
import { pairingsOf } from './pairing.ts';
import { traceOf, type Value } from './stand-ins.ts';

export interface WrongValue {
  /** Its line of the disassembly. */
  readonly instruction: string;
  readonly expected: string;
  readonly actual: string;
}

/** Floats that are nearer than this may differ by rounding alone. */
const NEAR = 2 ** -10;

function numbersOf(module: Module, type: Id, value: Value): (number | bigint | boolean)[] {
  if (!isScalarType(module, type)) return numbersOf(module, elementTypeOf(module, type, 0), value);
  const [opcode, width] = [module.opcodeOf(type), widthOf(module, type)];
  return value.map((words) => {
    if (opcode === Op.TypeBool) return words[0] !== 0;
    return opcode === Op.TypeFloat ? floatOfWords(words, width) : integerOfWords(words, width, isSigned(module, type));
  });
}

/** The first result that both a module and the compiler's output compute, and on which they disagree. */
export function firstWrongValue(given: Case, bytes: Uint8Array | undefined): WrongValue | undefined {
  const [reference] = referencesOf(given);
  const output = bytes && unlessBadInput(() => wordsOf(bytes));
  if (!reference || !output) return undefined;
  const { words } = given.seed;
  const module = readModule(words);
  const [pairs] = pairingsOf(module, readModule(output));
  const theirs = new Map<string, (Value | undefined)[]>();
  for (const { id, invocation, value } of traceValues(output, reference.inputs)?.entries ?? [])
    if (!theirs.get(`${id} ${invocation}`)?.push(value)) theirs.set(`${id} ${invocation}`, [value]);
  for (const { id, invocation, value } of traceOf(given)) {
    const definition = module.definition(id);
    const other = definition && theirs.get(`${pairs?.get(definition)?.id} ${invocation}`)?.shift();
    if (!value || other?.length !== value.length) continue;
    const [expected, actual] = [value, other].map((each) => numbersOf(module, module.typeOf(id), each));
    const differs = (a: (typeof expected)[number], b: (typeof expected)[number]): boolean =>
      typeof a === 'number' ? Math.abs(a - Number(b)) > NEAR * Math.abs(a) : a !== b;
    if (!expected.some((number, at) => differs(number, actual[at]))) continue;
    const all = instructionsOf(words);
    const line = instructionLines(all, new FriendlyNames().learn(all))[all.findIndex((at) => at.id === id)];
    return { instruction: line.trim(), expected: expected.join(', '), actual: actual.join(', ') };
  }
  return undefined;
}
