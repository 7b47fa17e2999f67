import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

const FLOAT_CONTROLS = [
  Capability.DenormPreserve,
  Capability.DenormFlushToZero,
  Capability.SignedZeroInfNanPreserve,
  Capability.FloatControls2,
];

/** Whether the module asks for subnormals or NaNs to be treated in one way, so that even `x * 1.0` can be told from `x`. */
export function hasStrictFloats(module: Module): boolean {
  return !module.isShader || FLOAT_CONTROLS.some((capability) => module.declares(capability));
}

/** Whether nobody can mind that arithmetic flushes a subnormal or changes a NaN. A cast shows that the bits matter. */
export function toleratesArithmetic(module: Module, id: Id): boolean {
  if (hasStrictFloats(module) || module.opcodeOf(id) === Op.Bitcast) return false;
  return !module.definition(id)?.block || !module.usersOf(id).some(({ opcode }) => opcode === Op.Bitcast);
}
