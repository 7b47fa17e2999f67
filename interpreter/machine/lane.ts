import type { Block } from '../../spirv/block.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Environment } from './environment.ts';
import { undefinedBehaviour } from './halt.ts';

/** Cells with their doubts. */
export interface Registers {
  readonly values: Float64Array;
  readonly doubts: Float64Array;
}

/** One instruction, compiled. */
export type Operation = (lane: Lane) => void;

/** An instruction that invocations execute together. `run` gets those of one quad, subgroup or workgroup that do. */
export interface Collective {
  /** `turn` needs no company: it only lets other invocations go first. */
  readonly scope: 'turn' | 'quad' | 'subgroup' | 'workgroup';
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
  /** Its number in the whole run, and in its group. */
  index = 0;
  localIndex = 0;
  /** Where it waits. */
  segment: Segment | undefined = undefined;
  /** Where each call in progress returns to. */
  readonly returns: Segment[] = [];
  /** Killed or demoted: it writes nothing from now on. */
  isDiscarded = false;
  /** The clock at its last barrier of each scope. */
  workgroupSync = 0;
  subgroupSync = 0;

  constructor(
    cells: number,
    readonly environment: Environment,
  ) {
    const buffer = new ArrayBuffer(16 * cells);
    this.values = new Float64Array(buffer, 0, cells);
    this.doubts = new Float64Array(buffer, 8 * cells, cells);
  }

  /** Called where a doubtful value decides what runs or what is written. */
  dependOn(doubt: number, role: string): void {
    if (Number.isNaN(doubt)) undefinedBehaviour(`${role} is undefined`);
    if (this.environment.tracksRounding) this.environment.strayed.add(this.index);
  }
}

export function copyCells({ values, doubts }: Registers, from: number, to: number, count: number): void {
  for (let at = 0; at < count; at++) {
    values[to + at] = values[from + at];
    doubts[to + at] = doubts[from + at];
  }
}

export function fillCells({ values, doubts }: Registers, to: number, count: number, doubt: number): void {
  for (let at = to; at < to + count; at++) {
    values[at] = 0;
    doubts[at] = doubt;
  }
}

export function doubtOfCells({ doubts }: Registers, from: number, count: number): number {
  let doubt = 0;
  for (let at = from; at < from + count; at++) doubt += doubts[at];
  return doubt;
}
