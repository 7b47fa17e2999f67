import { Op } from '../../spirv/enums.generated.ts';
import { opcodesIn } from '../../spirv/opcode-ranges.ts';

const MOVABLE = opcodesIn(
  [Op.Undef, Op.Undef],
  [Op.AccessChain, Op.InBoundsAccessChain],
  [Op.ArrayLength, Op.ArrayLength],
  [Op.VectorExtractDynamic, Op.Transpose],
  [Op.ConvertFToU, Op.QuantizeToF16],
  [Op.SatConvertSToU, Op.SatConvertUToS],
  [Op.Bitcast, Op.SMulExtended],
  [Op.Any, Op.BitCount],
  [Op.CopyLogical, Op.PtrNotEqual],
);

/** The operations that spirv-fuzz moves as if they were pure. Some, such as divisions, are not safe everywhere. */
export function isMovableOpcode(opcode: Op): boolean {
  return MOVABLE.has(opcode);
}
