import { BuiltIn } from '../../spirv/enums.generated.ts';
import type { Real } from '../floats/terms.ts';
import type { NumberType } from '../interface.ts';
import { SLOT_BYTES, type Tally } from '../outputs.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';
import type { Registers } from './lane.ts';
import { type Content, storedDoubt } from './regions.ts';
import { OPEN, SCALARS, type Scalar, signedOfCell, viewOf } from './scalars.ts';
import type { TallyKind } from './stage.ts';
import type { WideIntegers } from './wide-integers.ts';

/** How a stage output of this type is stored in `Outputs`. */
export function widenedScalar(type: NumberType): Scalar {
  const scalar = SCALARS[type];
  return scalar.width >= 32 ? scalar : SCALARS[`${type[0]}32` as NumberType];
}

/** Stencil attachments have so many bits of a reference. */
const STENCIL_MASK = 0xff;

/** One output. Its rows start as zeros. */
class Column {
  rows = 0;
  bytes = new Uint8Array();
  view = viewOf(this.bytes);
  doubts = new Float32Array();

  /** Makes sure that there are so many rows. */
  extend(rows: number): void {
    this.rows = Math.max(this.rows, rows);
    if (rows * SLOT_BYTES <= this.bytes.length) return;
    const { bytes, doubts } = this;
    this.bytes = new Uint8Array(Math.max(rows * SLOT_BYTES, 2 * bytes.length));
    this.doubts = new Float32Array(this.bytes.length);
    this.view = viewOf(this.bytes);
    this.bytes.set(bytes);
    this.doubts.set(doubts);
  }
}

/** A stage's outputs, as rows: one for each pixel, vertex or whatever else it makes. */
export class StageOutputs {
  /** Set where another implementation may make more rows or fewer. */
  isLengthOpen = false;
  private readonly columns: ReadonlyMap<string, Column>;

  constructor(
    private readonly slots: readonly PlacedSlot[],
    private readonly wide: WideIntegers,
    tallies: readonly TallyKind[] = [],
  ) {
    this.columns = new Map([...tallies, ...slots].map(({ name }) => [name, new Column()]));
  }

  /** Makes sure that every output has so many rows. */
  extend(rows: number): void {
    for (const column of this.columns.values()) column.extend(rows);
  }

  /**
   * Fills a row from the output variables among an invocation's cells, or among those that a group shares. `index` picks
   * a vertex or primitive of those that are arrays.
   */
  write(row: number, { values, doubts }: Registers, isOpen: boolean, slots = this.slots, index = 0): void {
    for (const { name, builtIn, component, type, count, cell: first, stride } of slots) {
      const column = this.columns.get(name) as Column;
      const { width, isSigned } = SCALARS[type];
      const stored = widenedScalar(type);
      const step = stored.width / 8;
      const cell = first + index * stride;
      column.extend(row + 1);
      for (let at = 0, offset = row * SLOT_BYTES + 4 * component; at < count; at++, offset += step) {
        const value = builtIn === BuiltIn.FragStencilRefEXT ? values[cell + at] & STENCIL_MASK : values[cell + at];
        const isClamped = builtIn === BuiltIn.FragDepth && !(value >= 0 && value <= 1);
        stored.write(column.view, offset, isSigned && width < 32 ? signedOfCell(value, width) >>> 0 : value, this.wide);
        const doubt = isOpen || isClamped ? OPEN : storedDoubt(doubts[cell + at]);
        if (doubt !== column.doubts[offset]) column.doubts.fill(doubt, offset, offset + step);
      }
    }
  }

  tally(name: Tally, row: number, counts: readonly Real[], isOpen: boolean): void {
    const column = this.columns.get(name) as Column;
    column.extend(row + 1);
    for (const [at, { value, doubt }] of counts.entries()) {
      const offset = row * SLOT_BYTES + 4 * at;
      column.view.setUint32(offset, value, true);
      column.doubts.fill(isOpen ? OPEN : doubt, offset, offset + 4);
    }
  }

  /** For a row that this run does not write, and another may. */
  open(row: number): void {
    for (const { doubts } of this.columns.values()) doubts.fill(OPEN, row * SLOT_BYTES, (row + 1) * SLOT_BYTES);
  }

  contents(): [string, Content][] {
    const { isLengthOpen } = this;
    return [...this.columns].map(([name, { rows, bytes, doubts }]) => [
      name,
      { bytes: bytes.subarray(0, rows * SLOT_BYTES), doubts: doubts.subarray(0, rows * SLOT_BYTES), isLengthOpen },
    ]);
  }
}
