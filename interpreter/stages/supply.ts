import type { Inputs } from '../inputs.ts';
import type { NumberType, StageSlot } from '../interface.ts';
import type { Lane } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { cellOfNumber, flushingDoubt, SCALARS } from '../machine/scalars.ts';
import type { Invocations } from '../machine/stage.ts';

/** The given input that holds one component of a slot, and that component's index in it. */
export function suppliedBy<T extends { location: number; component: number; type: NumberType }>(
  list: readonly T[],
  countOf: (input: T) => number,
  slot: StageSlot,
  cell: number,
): [T, number] | undefined {
  const step = SCALARS[slot.type].width === 64 ? 2 : 1;
  for (const input of list) {
    const index = (slot.component - input.component) / step + cell;
    if (input.location === slot.location && index >= 0 && index < countOf(input)) return [input, index];
  }
  return undefined;
}

/** For each vertex, patch or payload, one component of a slot. */
export function columnFor({ attributes, namedInputs }: Inputs, slot: StageSlot, at: number): number[] | undefined {
  if (slot.location < 0) {
    // A wide vector of a payload is split into slots of one name.
    const named = namedInputs.find(({ name }) => name === slot.name);
    const index = at + slot.component / 2;
    return named && index < named.values[0].length ? named.values.map((components) => components[index]) : undefined;
  }
  const [input, index = 0] = suppliedBy(attributes, ({ values }) => values[0].length, slot, at) ?? [];
  return input?.values.map((components) => components[index]);
}

/** Fills inputs from attributes and named inputs. `primitiveOf` answers which vertex, patch or primitive a lane gets. */
export function supplier(
  program: Program,
  inputs: Inputs,
  primitiveOf: (lane: Lane) => number,
): NonNullable<Invocations['input']> {
  return (slot, at) => {
    const scalar = SCALARS[slot.type];
    const cells = columnFor(inputs, slot, at)?.map((value) => cellOfNumber(value, scalar, program.wide));
    if (!cells) return undefined;
    const size = slot.arrayLength > 0 ? inputs.primitiveSize : 1;
    // The rest of a longer array stays undefined.
    const filled = Math.min(size, slot.arrayLength || 1);
    return (lane) => {
      for (let vertex = 0, to = slot.cell + at; vertex < filled; vertex++, to += slot.stride) {
        lane.values[to] = cells[(primitiveOf(lane) * size + vertex) % cells.length];
        lane.doubts[to] = scalar.isFloat ? flushingDoubt(lane.values[to], scalar.width) : 0;
      }
    };
  };
}
