import type { ImageInput, SamplerInput } from '../inputs.ts';
import type { Stage } from '../interface.ts';
import type { Layouts } from './layouts.ts';
import type { ByteRegion, Region } from './regions.ts';

/** One way of making the choices that Vulkan leaves to an implementation. */
export interface Schedule {
  readonly subgroupSize: number;
  /** The order in which invocations and groups start: 0 forwards, 1 backwards, else a shuffle that it seeds. */
  readonly order: number;
  /** Whether other invocations get their turn before each atomic instruction. */
  readonly interleaves: boolean;
  /** Whether invocations that have diverged execute subgroup instructions alone. */
  readonly staysApart: boolean;
  /** Added to the high word of every buffer's address. */
  readonly addressShift: number;
}

export const PLAIN_SCHEDULE: Schedule = {
  subgroupSize: 8,
  order: 0,
  interleaves: false,
  staysApart: false,
  addressShift: 0,
};

/** Others than the plain one. What is the same under all of them is taken to be the same under any. */
export function schedulesFor(stage: Stage): Schedule[] {
  const changes: Partial<Schedule>[] = [
    { order: 1, addressShift: 1 },
    { subgroupSize: 4, staysApart: true, addressShift: 0x5a5a },
    { subgroupSize: 4, order: 2, interleaves: true },
    { subgroupSize: 16, order: 3, staysApart: true },
    { subgroupSize: 32, interleaves: true },
    { subgroupSize: 64, order: 1, interleaves: true },
    { subgroupSize: stage === 'vertex' ? 1 : 128, order: 4 },
  ];
  return changes.map((change) => ({ ...PLAIN_SCHEDULE, ...change }));
}

/** What the first cell of a pointer holds, unless it is the index of a region. */
export enum Place {
  Unbound = -2,
  OutOfBounds = -1,
  Null = 0,
  /** The invocation's own cells. */
  Own = 1,
  Workgroup = 2,
}

export interface BoundImage {
  readonly input: ImageInput;
  readonly region: ByteRegion;
  /** The index of `region`. */
  readonly place: number;
}

/** What the invocations of one run share. */
export class Environment {
  readonly regions: (Region | undefined)[] = [undefined, undefined, undefined];
  /** An image or sampler value is an index here. 0 stands for one that the inputs lack. */
  readonly images: (BoundImage | undefined)[] = [undefined];
  readonly samplers: (SamplerInput | undefined)[] = [undefined];
  /** The invocations that another implementation may send down another path, or have write elsewhere. */
  readonly strayed: Set<number> = new Set();
  /** By cell, how much a varying changes from one pixel to the next. */
  readonly slopes: Map<number, readonly [number, number]> = new Map();
  /** Those of the HelperInvocation built-in. */
  readonly helperCells: number[] = [];
  /** The invocations in a workgroup, or in the subgroup that stands for one outside compute. */
  groupSize = 1;
  /** Counts barriers. */
  clock = 0;
  steps = 0;
  /** Whether the run has done anything that another schedule may change. */
  heedsSchedule = false;

  constructor(
    readonly layouts: Layouts,
    readonly schedule: Schedule,
    readonly tracksRounding: boolean,
  ) {}

  addressOf(place: number, offset: number): number {
    return place === Place.Null ? offset : (place + this.schedule.addressShift) * 2 ** 32 + offset;
  }

  placeOf(address: number): number {
    if (address === 0) return Place.Null;
    const place = Math.floor(address / 2 ** 32) - this.schedule.addressShift;
    return place > Place.Workgroup && place < this.regions.length ? place : Place.OutOfBounds;
  }
}
