import { Op } from '../../spirv/enums.generated.ts';

const RANGES: readonly (readonly [first: Op, last: Op])[] = [
  [Op.Undef, Op.Undef],
  [Op.AccessChain, Op.InBoundsAccessChain],
  [Op.ArrayLength, Op.ArrayLength],
  [Op.VectorExtractDynamic, Op.Transpose],
  [Op.ConvertFToU, Op.QuantizeToF16],
  [Op.SatConvertSToU, Op.SatConvertUToS],
  [Op.Bitcast, Op.SMulExtended],
  [Op.Any, Op.BitCount],
  [Op.CopyLogical, Op.PtrNotEqual],
];

/** The operations that spirv-fuzz moves as if they were pure. Some, such as divisions, are not safe everywhere. */
export function isMovableOpcode(opcode: Op): boolean {
  return RANGES.some(([first, last]) => opcode >= first && opcode <= last);
}
