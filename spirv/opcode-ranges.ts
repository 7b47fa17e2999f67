import type { Op } from './enums.generated.ts';
import { flatMapped, times } from './lists.ts';

/** Both ends included. */
export type OpcodeRange = readonly [first: Op, last: Op];

export function opcodesFrom(first: Op, last: Op): Op[] {
  return times(last - first + 1, (at) => first + at);
}

export function opcodesIn(...ranges: OpcodeRange[]): ReadonlySet<Op> {
  return new Set(flatMapped(ranges, ([first, last]) => opcodesFrom(first, last)));
}
