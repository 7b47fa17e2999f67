// Which instructions have a defined result for all defined operands, and do nothing else.

import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import { widthOf } from '../../../spirv/types.ts';

const TOTAL_GLSL: ReadonlySet<Glsl> = new Set([
  ...[Glsl.Round, Glsl.RoundEven, Glsl.Trunc, Glsl.Floor, Glsl.Ceil, Glsl.Fract],
  ...[Glsl.FAbs, Glsl.SAbs, Glsl.FSign, Glsl.SSign, Glsl.FMin, Glsl.UMin, Glsl.SMin, Glsl.FMax, Glsl.UMax, Glsl.SMax],
  ...[Glsl.Radians, Glsl.Degrees, Glsl.Sin, Glsl.Cos, Glsl.Atan, Glsl.Tanh, Glsl.Exp, Glsl.Exp2],
  ...[Glsl.FMix, Glsl.Step, Glsl.Fma, Glsl.Length, Glsl.Distance, Glsl.Cross, Glsl.Reflect, Glsl.Determinant],
  ...[Glsl.FindILsb, Glsl.FindSMsb, Glsl.FindUMsb, Glsl.UnpackUnorm4x8, Glsl.UnpackUnorm2x16],
]);

export function isTotal(module: Module, instruction: Instruction): boolean {
  const { opcode, operands, typeId } = instruction;
  const isWithin = (id: Id, least: number, most: number): boolean => {
    const known = integerValueOf(module, id);
    return known !== undefined && known >= least && known <= most;
  };
  switch (opcode) {
    case Op.UDiv:
    case Op.SDiv:
    case Op.UMod:
      return isWithin(operands[1], 1, 127);
    case Op.ShiftLeftLogical:
    case Op.ShiftRightLogical:
    case Op.ShiftRightArithmetic:
      return isWithin(operands[1], 0, widthOf(module, typeId) - 1);
    case Op.BitFieldInsert:
    case Op.BitFieldSExtract:
    case Op.BitFieldUExtract:
      return operands.slice(-2).every((id) => isWithin(id, 0, widthOf(module, typeId) / 2));
    case Op.VectorShuffle:
      return !operands.includes(UNDEFINED_LANE);
    case Op.ExtInst:
      return module.extendedSetName(operands[0]) === 'GLSL.std.450' && TOTAL_GLSL.has(operands[1]);
    case Op.Undef:
    case Op.FRem:
    case Op.FMod:
      return false;
    default:
      return effectsOf(module, instruction) === Effect.None;
  }
}
