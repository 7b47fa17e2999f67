// What the instructions that sample images share with those that read and write their texels.
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { defaultMode } from '../floats/controls.ts';
import type { Real } from '../floats/terms.ts';
import type { BoundImage } from '../machine/environment.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { doubtOfCells, type Lane, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { cellOfNumber, flushingDoubt, hardened, OPEN, type Scalar, signedOfCell } from '../machine/scalars.ts';
import { ZERO_SLOT } from '../machine/slots.ts';
import type { WideIntegers } from '../machine/wide-integers.ts';
import { imageOperandsOf, type OptionalOperands } from './image-operands.ts';

export function imageAt({ values, doubts, environment }: Lane, slot: number): BoundImage {
  if (Number.isNaN(doubts[slot])) undefinedBehaviour('the image is undefined');
  return environment.images[values[slot]] ?? unsupported('an image that the inputs lack');
}

/** Signed integers that a lane holds. */
export class Integers {
  private readonly slot: number;
  private readonly cells: number;
  private readonly width: number;

  /** No id stands for a single zero. */
  constructor(program: Program, id: Id | undefined) {
    const layout = id ? program.layoutOf(id) : undefined;
    this.slot = id ? program.slot(id) : ZERO_SLOT;
    this.cells = layout?.cells ?? 1;
    this.width = (layout?.component ?? layout?.element?.scalar)?.width ?? 32;
  }

  valuesIn({ values }: Lane): number[] {
    const all: number[] = [];
    for (let at = 0; at < this.cells; at++) all.push(signedOfCell(values[this.slot + at], this.width));
    return all;
  }

  doubtIn(lane: Lane): number {
    return doubtOfCells(lane, this.slot, this.cells);
  }
}

export function modelledOperandsOf(at: Instruction): OptionalOperands {
  const optional = imageOperandsOf(at);
  return optional.mask & ImageOperands.Offsets ? unsupported('this image operand') : optional;
}

export function converted({ value, doubt }: Real, scalar: Scalar, wide: WideIntegers): Real {
  const cell = cellOfNumber(value, scalar, wide);
  if (!scalar.isFloat) return { value: cell, doubt: hardened(doubt) };
  const error =
    cell === value || !Number.isFinite(value)
      ? 0
      : defaultMode(scalar.width).precision.unit * Math.abs(value) + 2 ** -14 * Number(scalar.width === 16);
  return { value: cell, doubt: doubt + error + flushingDoubt(cell, scalar.width) };
}

/** Every texel is resident. The code that says so is the implementation's own, and so is never compared. */
export const RESIDENT: Real = { value: 0x7e51_de47, doubt: OPEN };

interface TexelResult {
  /** The first cell of the texel. */
  readonly to: number;
  readonly cells: number;
  readonly scalar: Scalar;
  /** Sets the code that comes before the texel of a sparse instruction. */
  setResidency(lane: Lane): void;
}

export function texelResultOf(program: Program, id: Id): TexelResult {
  const [slot, layout] = [program.slot(id), program.layoutOf(id)];
  const isSparse = layout.opcode === Op.TypeStruct;
  const { cells, scalar } = isSparse ? layout.members[1] : layout;
  const setResidency = (lane: Lane): void => {
    if (isSparse) setReal(lane, slot, RESIDENT);
  };
  return { to: slot + Number(isSparse), cells, scalar, setResidency };
}
