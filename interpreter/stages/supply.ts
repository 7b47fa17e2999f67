import type { NumberType } from '../interface.ts';
import { SCALARS } from '../machine/scalars.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';

/** The given input that holds one component of a slot, and that component's index in it. */
export function suppliedBy<T extends { location: number; component: number; type: NumberType }>(
  list: readonly T[],
  countOf: (input: T) => number,
  slot: PlacedSlot,
  cell: number,
): [T, number] | undefined {
  const step = SCALARS[slot.type].width === 64 ? 2 : 1;
  for (const input of list) {
    const index = (slot.component - input.component) / step + cell;
    if (input.location === slot.location && index >= 0 && index < countOf(input)) return [input, index];
  }
  return undefined;
}
