// Memory that invocations share.
import type { Terms } from '../floats/terms.ts';
import { undefinedBehaviour } from './halt.ts';
import { fillCells, type Lane, type Registers } from './lane.ts';
import type { Layout } from './layouts.ts';
import type { MemoryClass } from './ordering.ts';
import { type Access, RaceDetector } from './races.ts';
import { hardened, OPEN, type Scalar, SIGN_OF_ZERO, UNDEFINED, viewOf } from './scalars.ts';

/** Moves a whole value between `offset` and the lane's cells from `slot` on. */
export interface Region {
  /** Missing where nothing can be written. */
  readonly races: RaceDetector | undefined;
  load(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void;
  store(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void;
  /** Leaves a range open for the rest of the run, as another implementation may write anything there. */
  spoil(start: number, end: number): void;
}

/** For a load that has no value. A compiler may have speculated it, and then only using the value is a fault. */
export function failLoad(lane: Lane, slot: number, cells: number, what: string): void {
  if (!lane.environment.settings.allowsSpeculation) undefinedBehaviour(what);
  fillCells(lane, slot, cells, UNDEFINED);
}

/** The places in a region that stay open. */
class Spoilage {
  readonly marks: Uint8Array;
  private readonly ranges = new Set<string>();

  constructor(private readonly doubts: Float32Array | Float64Array) {
    this.marks = new Uint8Array(doubts.length);
  }

  add(start: number, end: number): void {
    if (this.ranges.has(`${start} ${end}`)) return;
    this.ranges.add(`${start} ${end}`);
    this.marks.fill(1, Math.max(0, start), end);
    this.doubts.fill(OPEN, Math.max(0, start), end);
  }
}

/** The variables of one workgroup, laid out as values are. */
export class CellRegion implements Region, Registers {
  readonly values: Float64Array;
  readonly doubts: Float64Array;
  readonly terms: (Terms | undefined)[] = [];
  readonly races: RaceDetector;
  private spoilage: Spoilage | undefined = undefined;

  constructor(initial: Registers, memory: MemoryClass) {
    this.values = initial.values.slice();
    this.doubts = initial.doubts.slice();
    this.races = new RaceDetector(memory);
  }

  load(lane: Lane, offset: number, { cells }: Layout, slot: number, access: Access): void {
    if (offset < 0 || offset + cells > this.values.length) {
      failLoad(lane, slot, cells, 'a read out of bounds');
      return;
    }
    for (let at = 0; at < cells; at++) {
      lane.values[slot + at] = this.values[offset + at];
      lane.doubts[slot + at] = this.races.read(lane, offset + at, 1, access) ? this.doubts[offset + at] : UNDEFINED;
      if (lane.terms) lane.terms[slot + at] = this.terms[offset + at];
    }
  }

  store(lane: Lane, offset: number, { cells }: Layout, slot: number, access: Access): void {
    if (offset < 0 || offset + cells > this.values.length) undefinedBehaviour('a write out of bounds');
    for (let at = 0; at < cells; at++) {
      const to = offset + at;
      this.races.write(lane, to, 1, access, this.values[to] !== lane.values[slot + at]);
      this.values[to] = lane.values[slot + at];
      this.doubts[to] = this.spoilage?.marks[to] ? OPEN : lane.doubts[slot + at];
      if (lane.terms) this.terms[to] = lane.terms[slot + at];
    }
  }

  spoil(start: number, end: number): void {
    this.spoilage ??= new Spoilage(this.doubts);
    this.spoilage.add(start, end);
  }
}

/** Bytes, each with the doubt of the number that it is part of. */
export interface Content {
  readonly bytes: Uint8Array;
  readonly doubts: Float32Array;
  /** For each byte of a float that the run stored, that float's width, plus `LOOSE_BITS` where that applies. */
  readonly floats?: Uint8Array | undefined;
  /** Whether another implementation may give more bytes or fewer. */
  readonly isLengthOpen?: boolean;
}

/** Marks a zero, whose sign need not be kept, and what is not finite. */
const LOOSE_BITS = 1;

/** The doubt of the number at `offset`. A float's own bound says nothing of its bits read as another type. */
export function doubtAt({ doubts, floats }: Content, offset: number, { width, isFloat }: Scalar): number {
  let doubt = 0;
  for (let at = offset; at < offset + (width >> 3); at++) {
    const stored = floats?.[at] ?? 0;
    const isRecast = stored !== 0 && !(isFloat && (stored & ~LOOSE_BITS) === width);
    doubt = Math.max(doubt, isRecast ? hardened(doubts[at] + (stored & LOOSE_BITS)) : doubts[at]);
  }
  return doubt;
}

/** A doubt as `Content` holds it. A tiny one must not vanish there. */
export function storedDoubt(doubt: number): number {
  return doubt === 0 || doubt === SIGN_OF_ZERO ? doubt : Math.max(doubt * (1 + 2 ** -22), 2 * SIGN_OF_ZERO);
}

/** A buffer, an image, or the blocks of a workgroup. */
export class ByteRegion implements Region, Content {
  readonly bytes: Uint8Array;
  readonly doubts: Float32Array;
  readonly view: DataView;
  readonly races: RaceDetector | undefined;
  floats: Uint8Array | undefined = undefined;
  /** A compiler may forward a stored float to a load, and go on regrouping. */
  private terms: Map<number, Terms | undefined> | undefined = undefined;
  private spoilage: Spoilage | undefined = undefined;

  /** With no class of memory it is read-only. */
  constructor(initial: Uint8Array, memory: MemoryClass | undefined) {
    this.races = memory === undefined ? undefined : new RaceDetector(memory);
    this.bytes = this.races ? new Uint8Array(initial) : initial;
    this.doubts = new Float32Array(this.races ? initial.length : 0);
    this.view = viewOf(this.bytes);
  }

  load(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void {
    const { values, doubts, environment } = lane;
    const { layouts, floatControls } = environment.program;
    let to = slot;
    for (const leaf of layout.leaves) {
      const { scalar } = leaf.layout;
      this.loadNumber(lane, offset + leaf.offset, scalar, to, access);
      doubts[to] = scalar.isFloat
        ? doubts[to] + floatControls.doubtOfInput(values[to], scalar.width)
        : hardened(doubts[to]);
      if (leaf.layout.isPointer) {
        environment.pointAt(lane, to, values[to]);
        values[to + 2] = layouts.behind(leaf.layout.type).index;
        doubts[to + 1] = doubts[to + 2] = 0;
      }
      to += leaf.layout.cells;
    }
  }

  store(lane: Lane, offset: number, layout: Layout, slot: number, access: Access): void {
    const { values, doubts, terms, environment } = lane;
    let from = slot;
    for (const leaf of layout.leaves) {
      const cell = leaf.layout.isPointer ? environment.addressOf(values[from], values[from + 1]) : values[from];
      this.storeNumber(lane, offset + leaf.offset, leaf.layout.scalar, cell, doubts[from], access);
      if (terms?.[from]) {
        this.terms ??= new Map();
        this.terms.set(offset + leaf.offset, terms[from]);
      }
      from += leaf.layout.cells;
    }
  }

  loadNumber(lane: Lane, at: number, scalar: Scalar, slot: number, access: Access): void {
    const size = scalar.width >> 3;
    if (at < 0 || at + size > this.bytes.length) {
      failLoad(lane, slot, 1, 'a read out of bounds');
      return;
    }
    lane.values[slot] = scalar.read(this.view, at, lane.environment.program.wide);
    if (!this.races) lane.doubts[slot] = 0;
    else lane.doubts[slot] = this.races.read(lane, at, size, access) ? doubtAt(this, at, scalar) : UNDEFINED;
    if (lane.terms) lane.terms[slot] = this.terms?.get(at);
  }

  storeNumber(lane: Lane, at: number, scalar: Scalar, cell: number, doubt: number, access: Access): void {
    const size = scalar.width >> 3;
    const { wide, tracksRounding } = lane.environment.program;
    if (!this.races) undefinedBehaviour('a write to read-only memory');
    if (at < 0 || at + size > this.bytes.length) undefinedBehaviour('a write out of bounds');
    this.races.write(lane, at, size, access, scalar.read(this.view, at, wide) !== cell);
    scalar.write(this.view, at, cell, wide);
    const stored = storedDoubt(doubt);
    for (let byte = at; byte < at + size; byte++) this.doubts[byte] = this.spoilage?.marks[byte] ? OPEN : stored;
    if (!tracksRounding) return;
    if (scalar.isFloat) this.floats ??= new Uint8Array(this.bytes.length);
    const looseness = cell === 0 || !Number.isFinite(cell) ? LOOSE_BITS : 0;
    this.floats?.fill(scalar.isFloat ? scalar.width + looseness : 0, at, at + size);
    this.terms?.delete(at);
  }

  spoil(start: number, end: number): void {
    if (!this.races) return;
    this.spoilage ??= new Spoilage(this.doubts);
    this.spoilage.add(start, end);
  }
}
