import type { Op } from './enums.generated.ts';

/** Both ends included. */
export type OpcodeRange = readonly [first: Op, last: Op];

export function opcodesFrom(first: Op, last: Op): Op[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export function opcodesIn(...ranges: OpcodeRange[]): ReadonlySet<Op> {
  return new Set(ranges.flatMap(([first, last]) => opcodesFrom(first, last)));
}
