import type { Block } from '../../spirv/block.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Real, Terms } from '../floats/terms.ts';
import type { Detour } from './detours.ts';
import type { Environment } from './environment.ts';
import type { Knowledge } from './ordering.ts';

/** Cells with their doubts. */
export interface Registers {
  readonly values: Float64Array;
  readonly doubts: Float64Array;
  /** Where rounding is tracked, the expression that each float is. */
  readonly terms?: (Terms | undefined)[] | undefined;
}

/** One instruction, compiled. */
export type Operation = (lane: Lane) => void;

/** An instruction that invocations execute together. `run` gets those of one quad, subgroup or workgroup that do. */
export interface Collective {
  /** `turn` needs no company: it only lets other invocations go first. */
  readonly scope: 'turn' | 'quad' | 'subgroup' | 'workgroup';
  /** What messages call it, unless it is a barrier. */
  readonly meeting?: string;
  /** Whether this time it needs no company after all. */
  goesAlone?(lane: Lane): boolean;
  run(lanes: readonly Lane[]): void;
}

/** The part of a block up to its next call, collective instruction or terminator. */
export interface Segment {
  readonly block: Block;
  /** Its place among the segments of the block. */
  readonly ordinal: number;
  readonly operations: Operation[];
  /** One for each operation, and then the one that ends the segment. */
  readonly instructions: Instruction[];
  collective: Collective | undefined;
  /** Answers where to go on, or undefined when the invocation ends. */
  exit: (lane: Lane) => Segment | undefined;
}

/** One invocation. SPIR-V has no recursion, so every id has fixed cells, as has every variable that is its own. */
export class Lane implements Registers {
  readonly values: Float64Array;
  readonly doubts: Float64Array;
  readonly terms: (Terms | undefined)[] | undefined;
  /** Its number in the whole run, and in its group. */
  index = 0;
  localIndex = 0;
  /** The same in the order in which invocations fill subgroups. */
  seat = 0;
  localSeat = 0;
  /** Where it waits. */
  segment: Segment | undefined = undefined;
  /** Where each call in progress returns to. */
  readonly returns: Segment[] = [];
  /** Killed or demoted: it writes nothing from now on. */
  isDiscarded = false;
  /** Discarded from the start, as its pixel belongs to another primitive. */
  isHelper = false;
  /** Whether another implementation may discard it where this one does not, or the reverse. */
  isLost = false;
  detour: Detour | undefined = undefined;
  knowledge: Knowledge | undefined = undefined;

  constructor(
    cells: number,
    public environment: Environment,
  ) {
    const buffer = new ArrayBuffer(16 * cells);
    this.values = new Float64Array(buffer, 0, cells);
    this.doubts = new Float64Array(buffer, 8 * cells, cells);
    this.terms = environment.program.tracksRounding ? new Array(cells).fill(undefined) : undefined;
  }
}

export function realAt({ values, doubts, terms }: Registers, slot: number): Real {
  return { value: values[slot], doubt: doubts[slot], terms: terms?.[slot] };
}

export function setReal({ values, doubts, terms }: Registers, slot: number, real: Real): void {
  values[slot] = real.value;
  doubts[slot] = real.doubt;
  if (terms) terms[slot] = real.terms;
}

export function copyCells({ values, doubts, terms }: Registers, from: number, to: number, count: number): void {
  for (let at = 0; at < count; at++) {
    values[to + at] = values[from + at];
    doubts[to + at] = doubts[from + at];
    if (terms) terms[to + at] = terms[from + at];
  }
}

export function fillCells({ values, doubts, terms }: Registers, to: number, count: number, doubt: number): void {
  for (let at = to; at < to + count; at++) {
    values[at] = 0;
    doubts[at] = doubt;
    if (terms) terms[at] = undefined;
  }
}

export function doubtOfCells({ doubts }: Registers, from: number, count: number): number {
  let doubt = 0;
  for (let at = from; at < from + count; at++) doubt += doubts[at];
  return doubt;
}
