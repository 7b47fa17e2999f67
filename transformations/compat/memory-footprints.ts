// How spirv-fuzz sorts instructions when it reorders them. This decides what applies, so it is narrower than `effectsOf`.
import { Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { type OpcodeRange, opcodesIn } from '../../spirv/opcode-ranges.ts';

const PURE = opcodesIn(
  [Op.Nop, Op.Undef],
  [Op.AccessChain, Op.InBoundsAccessChain],
  [Op.VectorExtractDynamic, Op.Transpose],
  [Op.ConvertFToU, Op.QuantizeToF16],
  [Op.SatConvertSToU, Op.SatConvertUToS],
  [Op.Bitcast, Op.FUnordGreaterThanEqual],
  [Op.ShiftRightLogical, Op.BitCount],
  [Op.CopyLogical, Op.CopyLogical],
);
const READ_MODIFY_WRITE: OpcodeRange[] = [
  [Op.AtomicExchange, Op.AtomicXor],
  [Op.AtomicFlagTestAndSet, Op.AtomicFlagTestAndSet],
];
const READERS = opcodesIn(
  [Op.Load, Op.Load],
  [Op.ImageSampleImplicitLod, Op.ImageRead],
  [Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather],
  [Op.ImageSparseRead, Op.ImageSparseRead],
  [Op.AtomicLoad, Op.AtomicLoad],
  ...READ_MODIFY_WRITE,
);
const WRITERS = opcodesIn(
  [Op.Store, Op.CopyMemory],
  [Op.ImageWrite, Op.ImageWrite],
  [Op.AtomicStore, Op.AtomicStore],
  [Op.AtomicFlagClear, Op.AtomicFlagClear],
  ...READ_MODIFY_WRITE,
);

interface Footprint {
  /** The pointer or image that it reads, or 0. */
  readonly reads: Id;
  readonly writes: Id;
  readonly isBarrier: boolean;
}

export const NO_FOOTPRINT: Footprint = { reads: 0, writes: 0, isBarrier: false };
const BARRIER: Footprint = { reads: 0, writes: 0, isBarrier: true };

export function writesMemory(opcode: Op): boolean {
  return (
    WRITERS.has(opcode) ||
    opcode === Op.CopyMemorySized ||
    opcode === Op.AtomicFAddEXT ||
    opcode === Op.AtomicFMinEXT ||
    opcode === Op.AtomicFMaxEXT
  );
}

/** Undefined for an instruction that spirv-fuzz knows too little about. */
export function footprintOf(module: Module, { opcode, operands }: Instruction): Footprint | undefined {
  if (PURE.has(opcode)) return NO_FOOTPRINT;
  if (opcode === Op.ControlBarrier || opcode === Op.MemoryBarrier || opcode === Op.MemoryNamedBarrier) return BARRIER;
  if (opcode === Op.ExtInst)
    return module.extendedSetName(operands[0]) === 'GLSL.std.450' ? glslFootprint(operands) : undefined;
  const reads = opcode === Op.CopyMemory ? operands[1] : READERS.has(opcode) ? operands[0] : 0;
  const writes = WRITERS.has(opcode) ? operands[0] : 0;
  return reads || writes ? { reads, writes, isBarrier: false } : undefined;
}

function glslFootprint([, instruction, first, second]: readonly number[]): Footprint {
  if (instruction === Glsl.Modf || instruction === Glsl.Frexp) return { reads: 0, writes: second, isBarrier: false };
  const interpolates = instruction >= Glsl.InterpolateAtCentroid && instruction <= Glsl.InterpolateAtOffset;
  return interpolates ? { reads: first, writes: 0, isBarrier: false } : NO_FOOTPRINT;
}
