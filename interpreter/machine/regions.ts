// Memory that invocations share.
import { Op } from '../../spirv/enums.generated.ts';
import { undefinedBehaviour } from './halt.ts';
import type { Lane, Registers } from './lane.ts';
import type { Layout } from './layouts.ts';
import { type Access, RaceDetector } from './races.ts';
import { flushingDoubt, hardened, type Scalar, viewOf } from './scalars.ts';

/** Moves a whole value between `offset` and the lane's cells from `slot` on. */
export interface Region {
  load(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void;
  store(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void;
}

/** The variables of one workgroup, laid out as values are. */
export class CellRegion implements Region {
  private readonly values: Float64Array;
  private readonly doubts: Float64Array;
  private readonly races = new RaceDetector();

  constructor(initial: Registers) {
    this.values = initial.values.slice();
    this.doubts = initial.doubts.slice();
  }

  load(lane: Lane, offset: number, { cells }: Layout, slot: number, access: Access): void {
    if (offset < 0 || offset + cells > this.values.length) undefinedBehaviour('a read out of bounds');
    for (let at = 0; at < cells; at++) {
      this.races.read(lane, offset + at, access);
      lane.values[slot + at] = this.values[offset + at];
      lane.doubts[slot + at] = this.doubts[offset + at];
    }
  }

  store(lane: Lane, offset: number, { cells }: Layout, slot: number, access: Access): void {
    if (offset < 0 || offset + cells > this.values.length) undefinedBehaviour('a write out of bounds');
    for (let at = 0; at < cells; at++) {
      this.races.write(lane, offset + at, access, this.values[offset + at] !== lane.values[slot + at]);
      this.values[offset + at] = lane.values[slot + at];
      this.doubts[offset + at] = lane.doubts[slot + at];
    }
  }
}

/** Bytes, each with the doubt of the number that it is part of. */
export interface Content {
  readonly bytes: Uint8Array;
  readonly doubts: Float32Array;
}

export function doubtAt({ doubts }: Content, offset: number, size: number): number {
  let doubt = doubts[offset];
  for (let at = 1; at < size; at++) doubt = Math.max(doubt, doubts[offset + at]);
  return doubt;
}

/** A buffer or an image. */
export class ByteRegion implements Region, Content {
  readonly bytes: Uint8Array;
  readonly doubts: Float32Array;
  readonly view: DataView;
  private readonly races: RaceDetector | undefined;

  constructor(
    initial: Uint8Array,
    readonly isWritable: boolean,
  ) {
    this.bytes = isWritable ? new Uint8Array(initial) : initial;
    this.doubts = new Float32Array(isWritable ? initial.length : 0);
    this.view = viewOf(this.bytes);
    this.races = isWritable ? new RaceDetector() : undefined;
  }

  load(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void {
    const { values, doubts, environment } = lane;
    let to = slot;
    for (const leaf of layout.leaves) {
      const { scalar } = leaf.layout;
      this.loadNumber(lane, offset + leaf.offset, scalar, to, access);
      doubts[to] = scalar.isFloat ? doubts[to] + flushingDoubt(values[to], scalar.width) : hardened(doubts[to]);
      if (leaf.layout.opcode === Op.TypePointer) {
        values[to + 2] = environment.layouts.behind(leaf.layout.type).index;
        values[to + 1] = values[to] >>> 0;
        values[to] = environment.placeOf(values[to]);
        doubts[to + 1] = doubts[to + 2] = 0;
      }
      to += leaf.layout.cells;
    }
  }

  store(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void {
    const { values, doubts, environment } = lane;
    let from = slot;
    for (const leaf of layout.leaves) {
      const isPointer = leaf.layout.opcode === Op.TypePointer;
      const cell = isPointer ? environment.addressOf(Math.max(0, values[from]), values[from + 1] >>> 0) : values[from];
      this.storeNumber(lane, offset + leaf.offset, leaf.layout.scalar, cell, doubts[from], access);
      from += leaf.layout.cells;
    }
  }

  loadNumber(lane: Lane, at: number, scalar: Scalar, slot: number, access: Access): void {
    const size = scalar.width >> 3;
    if (at < 0 || at + size > this.bytes.length) undefinedBehaviour('a read out of bounds');
    this.races?.read(lane, at, access);
    lane.values[slot] = scalar.read(this.view, at);
    lane.doubts[slot] = this.isWritable ? doubtAt(this, at, size) : 0;
  }

  storeNumber(lane: Lane, at: number, scalar: Scalar, cell: number, doubt: number, access: Access): void {
    const size = scalar.width >> 3;
    if (!this.races) undefinedBehaviour('a write to read-only memory');
    if (at < 0 || at + size > this.bytes.length) undefinedBehaviour('a write out of bounds');
    this.races.write(lane, at, access, scalar.read(this.view, at) !== cell);
    scalar.write(this.view, at, cell);
    for (let byte = at; byte < at + size; byte++) this.doubts[byte] = doubt;
  }
}
