import { BuiltIn } from '../../spirv/enums.generated.ts';
import type { NumberType } from '../interface.ts';
import { SLOT_BYTES } from '../outputs.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';
import type { Registers } from './lane.ts';
import { type Content, storedDoubt } from './regions.ts';
import { OPEN, SCALARS, type Scalar, signedOfCell, viewOf } from './scalars.ts';
import type { WideIntegers } from './wide-integers.ts';

/** How a stage output of this type is stored in `Outputs`. */
export function widenedScalar(type: NumberType): Scalar {
  const scalar = SCALARS[type];
  return scalar.width >= 32 ? scalar : SCALARS[`${type[0]}32` as NumberType];
}

interface Column {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly doubts: Float32Array;
}

/** A stage's outputs, as rows: one for each pixel, vertex or whatever else it makes. Rows start as zeros. */
export class StageOutputs {
  rows = 0;
  /** Set where another implementation may make other rows, so that none can be compared. */
  areRowsOpen = false;
  private room = 0;
  private readonly columns = new Map<string, Column>();

  constructor(
    private readonly slots: readonly PlacedSlot[],
    private readonly wide: WideIntegers,
  ) {
    this.makeRoom(0);
  }

  /** Makes sure that there are so many rows. */
  extend(rows: number): void {
    this.rows = Math.max(this.rows, rows);
    if (rows > this.room) this.makeRoom(Math.max(rows, 2 * this.room));
  }

  /** Fills a row from the output variables among an invocation's cells, or among those that a group shares. */
  write(row: number, { values, doubts }: Registers, isOpen: boolean): void {
    this.extend(row + 1);
    for (const { name, builtIn, component, type, count, cell } of this.slots) {
      const column = this.columns.get(name) as Column;
      const { width, isSigned } = SCALARS[type];
      const stored = widenedScalar(type);
      const step = stored.width / 8;
      for (let at = 0, offset = row * SLOT_BYTES + 4 * component; at < count; at++, offset += step) {
        const value = values[cell + at];
        const isClamped = builtIn === BuiltIn.FragDepth && !(value >= 0 && value <= 1);
        stored.write(column.view, offset, isSigned && width < 32 ? signedOfCell(value, width) >>> 0 : value, this.wide);
        const doubt = isOpen || isClamped ? OPEN : storedDoubt(doubts[cell + at]);
        if (doubt !== column.doubts[offset]) column.doubts.fill(doubt, offset, offset + step);
      }
    }
  }

  /** For a row that this run does not write, and another may. */
  open(row: number): void {
    for (const { doubts } of this.columns.values()) doubts.fill(OPEN, row * SLOT_BYTES, (row + 1) * SLOT_BYTES);
  }

  contents(): [string, Content][] {
    const size = this.rows * SLOT_BYTES;
    return [...this.columns].map(([name, { bytes, doubts }]) => {
      if (this.areRowsOpen) doubts.fill(OPEN);
      return [
        name,
        { bytes: bytes.subarray(0, size), doubts: doubts.subarray(0, size), isLengthOpen: this.areRowsOpen },
      ];
    });
  }

  private makeRoom(rows: number): void {
    this.room = rows;
    for (const name of new Set(this.slots.map((slot) => slot.name))) {
      const [bytes, doubts] = [new Uint8Array(rows * SLOT_BYTES), new Float32Array(rows * SLOT_BYTES)];
      bytes.set(this.columns.get(name)?.bytes ?? []);
      doubts.set(this.columns.get(name)?.doubts ?? []);
      this.columns.set(name, { bytes, doubts, view: viewOf(bytes) });
    }
  }
}
