import type { ImageInput, SamplerInput } from '../inputs.ts';
import type { Registers } from './lane.ts';
import type { Program } from './program.ts';
import type { ByteRegion, Region } from './regions.ts';
import { PLAIN_SCHEDULE, type Schedule } from './schedule.ts';
import type { Invocations } from './stage.ts';

/** What the first cell of a pointer holds, unless it is the index of a later region. */
export enum Place {
  Unbound = -2,
  OutOfBounds = -1,
  /** No memory. The offset of such a pointer is its address, which is 0 unless it was made up. */
  Null = 0,
  /** The invocation's own cells. */
  Own = 1,
  Workgroup = 2,
  /** Workgroup variables with an explicit layout, which all share their bytes. */
  WorkgroupBlocks = 3,
  /** The outputs of a stage whose invocations share them. */
  Outputs = 4,
  FirstAddressed = 5,
}

export interface BoundImage {
  readonly input: ImageInput;
  readonly region: ByteRegion;
  /** The index of `region`. */
  readonly place: number;
}

export interface RunSettings {
  /** In instructions executed, by all invocations together. */
  readonly budget: number;
  readonly schedule?: Schedule;
  /** Whether a bad division, vector index or load only gives an undefined value. */
  readonly allowsSpeculation?: boolean;
}

const ADDRESS_SPACING = 2 ** 32;

/** What the invocations of one run share. */
export class Environment {
  readonly schedule: Schedule;
  /** The constants and global variables, as every invocation finds them. */
  readonly globals: Registers;
  readonly regions: (Region | undefined)[] = new Array(Place.FirstAddressed).fill(undefined);
  /** An image or sampler value is an index here. 0 stands for one that the inputs lack. */
  readonly images: (BoundImage | undefined)[] = [undefined];
  readonly samplers: (SamplerInput | undefined)[] = [undefined];
  /** The invocations that another implementation may send down another path, or have write elsewhere. */
  readonly strayed: Set<number> = new Set();
  /** Those of them that may then be missing from a derivative or subgroup instruction, or join one. */
  readonly unreliable: Set<number> = new Set();
  /** Set in a stage where a subgroup may hold invocations that no schedule puts together. */
  hasOpenSubgroups = false;
  /** By cell, how much a varying changes from one pixel to the next. */
  readonly slopes: Map<number, readonly [number, number]> = new Map();
  /** Those of the HelperInvocation built-in. */
  readonly helperCells: number[] = [];
  invocations: Invocations | undefined = undefined;
  addressedCount = 0;
  /** The invocations in a workgroup, or in the subgroup that stands for one outside compute. */
  groupSize = 1;
  /** Counts releases. */
  clock = 0;
  /** Whether an atomic has carried a release. */
  hasHandoffs = false;
  /** Whether a write raced with an earlier load, which was let pass as it may have been speculated. */
  hasRacyLoads = false;
  steps = 0;
  /** The bits of `Trait`. */
  traits: number;

  constructor(
    readonly program: Program,
    readonly settings: RunSettings,
  ) {
    this.schedule = settings.schedule ?? PLAIN_SCHEDULE;
    this.traits = program.traits;
    this.globals = program.copyGlobals();
  }

  /** As the cell of a 64-bit integer. */
  addressOf(place: number, offset: number): number {
    if (place < Place.FirstAddressed) return offset;
    return this.schedule.firstAddress + (place - Place.FirstAddressed) * ADDRESS_SPACING + offset;
  }

  /** Sets the place and offset of a pointer. Only addressed buffers have addresses. */
  pointAt({ values }: Registers, pointer: number, address: number): void {
    const index = Math.round((address - this.schedule.firstAddress) / ADDRESS_SPACING);
    const place = index >= 0 && index < this.addressedCount ? Place.FirstAddressed + index : Place.Null;
    values[pointer] = place;
    values[pointer + 1] = address - this.addressOf(place, 0);
  }
}
