// The operations that treat each lane of their operands alike, and on its own.

import { Glsl, Op } from '../../../../spirv/enums.generated.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Module } from '../../../../spirv/module.ts';
import type { Operation } from './define-rewrite.ts';
import type { Draft } from './draft.ts';
import { isScalarOrVector, type Shape, type Value } from './shape.ts';

function between<T extends number>(first: T, last: T): T[] {
  return times(last - first + 1, (at) => (first + at) as T);
}

export const LANEWISE_OPCODES: readonly Op[] = [
  ...between(Op.ConvertFToU, Op.QuantizeToF16),
  ...between(Op.SNegate, Op.FMod),
  ...between(Op.LogicalEqual, Op.FUnordGreaterThanEqual),
  ...between(Op.ShiftRightLogical, Op.Not),
  Op.IsNan,
  Op.IsInf,
  Op.Bitcast,
  Op.BitReverse,
  Op.BitCount,
  Op.ExtInst,
];

const LANEWISE_FUNCTIONS = new Set<Glsl>([
  ...between(Glsl.Round, Glsl.InverseSqrt),
  ...between(Glsl.FMin, Glsl.FMix),
  ...between(Glsl.Step, Glsl.Fma),
  ...between(Glsl.FindILsb, Glsl.FindUMsb),
  ...between(Glsl.NMin, Glsl.NClamp),
  Glsl.Ldexp,
]);

export function isLanewise({ opcode, instruction: { operands }, inputs, result }: Operation, module: Module): boolean {
  const hasSameLanes = (value: Value): boolean => isScalarOrVector(value) && value.lanes === result.lanes;
  if (!isScalarOrVector(result) || !inputs.every(hasSameLanes)) return false;
  return (
    opcode !== Op.ExtInst ||
    (module.extendedSetName(operands[0]) === 'GLSL.std.450' && LANEWISE_FUNCTIONS.has(operands[1]))
  );
}

/** The same operation on other values. */
export function repeat(
  draft: Draft,
  { opcode, instruction }: Operation,
  shape: Shape,
  inputs: readonly Value[],
): Value {
  return opcode === Op.ExtInst
    ? draft.glsl(instruction.operands[1], inputs, shape)
    : draft.convert(opcode, shape, ...inputs);
}
