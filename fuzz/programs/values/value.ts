import type { Id } from '../../../spirv/instruction.ts';
import type { Type } from '../module/types.ts';
import { type Cells, HOLE, unknownCells } from './cells.ts';

/**
 * One occasion on which code may run. Points form a tree: below the root come the input sets, then their invocations,
 * and then a level for each loop's iterations and each function's calls. Code is written for a superset of the points
 * at which it really runs, so what is safe at all of them is safe.
 */
export interface Point {
  readonly depth: number;
  readonly parent: Point | undefined;
}

export const ROOT: Point = { depth: 0, parent: undefined };
export const SET_DEPTH = 1;
export const INVOCATION_DEPTH = 2;

export const childOf = (parent: Point): Point => ({ depth: parent.depth + 1, parent });

export function ancestorOf(point: Point, depth: number): Point {
  let at = point;
  while (at.depth > depth) at = at.parent as Point;
  return at;
}

export function ancestorsOf(points: readonly Point[], depth: number): Point[] {
  const ancestors = new Set<Point>();
  for (const point of points) ancestors.add(ancestorOf(point, depth));
  return [...ancestors];
}

/** What a value holds at points of one depth. Elsewhere it is unknown. */
export type Knowledge = ReadonlyMap<Point, Cells>;

export const NO_KNOWLEDGE: Knowledge = new Map();

/** `fragile` is for what rests on a negative remainder, which some devices leave undefined. It is only ever output. */
export type Nature = 'constant' | 'specialised' | 'computed' | 'fragile';

/** A value is a draft until its id is asked for. Only then is it written, so a draft that is turned down costs nothing. */
export class Value {
  readonly depth: number;
  /** Its cells at some point. Holes are in the same places at all of them. */
  readonly sample: Cells;

  constructor(
    readonly type: Type,
    readonly knowledge: Knowledge,
    private place: Id | (() => Id),
    readonly nature: Nature = 'computed',
  ) {
    this.depth = knowledge.keys().next().value?.depth ?? 0;
    this.sample = knowledge.values().next().value ?? unknownCells(type);
  }

  get id(): Id {
    if (typeof this.place === 'function') this.place = this.place();
    return this.place;
  }

  get isGlobal(): boolean {
    return this.nature === 'constant' || this.nature === 'specialised';
  }

  get hasHoles(): boolean {
    return this.sample.includes(HOLE);
  }

  at(point: Point): Cells {
    return this.knowledge.get(ancestorOf(point, this.depth)) ?? unknownCells(this.type);
  }

  /** Writes it here, if it is still a draft. */
  written(): this {
    this.place = this.id;
    return this;
  }
}

export const opaque = (type: Type, id: Id): Value => new Value(type, NO_KNOWLEDGE, id);
