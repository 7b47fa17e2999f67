/** One way of making the choices that Vulkan leaves to an implementation. */
export interface Schedule {
  readonly subgroupSize: number;
  /** The order in which invocations and groups start: 0 forwards, 1 backwards, else a shuffle that it seeds. */
  readonly order: number;
  /** In the same terms, the order in which a group's invocations, or its quads, fill its subgroups. */
  readonly seating: number;
  /** Whether other invocations get their turn before each atomic instruction. */
  readonly interleaves: boolean;
  /** Whether invocations that have diverged execute subgroup instructions alone. */
  readonly staysApart: boolean;
  /** The address of the first addressed buffer. */
  readonly firstAddress: number;
  /** Each invocation whose number this divides runs a second time. None does for 0. */
  readonly repeats: number;
  /** Whether an edge crosses every quad, which then runs twice, with two helper invocations each time. */
  readonly splitsQuads: boolean;
  /** Whether helper invocations fill the tiles that reach over the edge of the framebuffer. */
  readonly fillsTiles: boolean;
}

export const PLAIN_SCHEDULE: Schedule = {
  subgroupSize: 8,
  order: 0,
  seating: 0,
  interleaves: false,
  staysApart: false,
  firstAddress: 0x7a5c_3d5c_7a00,
  repeats: 0,
  splitsQuads: false,
  fillsTiles: false,
};

/** What a run has done that another schedule may change. They are bits. */
export enum Trait {
  Atomics = 1,
  Addresses = 2,
  Subgroups = 4,
  Derivatives = 8,
  AsksIfHelper = 16,
  /** It wrote to a place in a buffer or image that it had read. */
  Updates = 32,
  NegativeRemainders = 64,
}

/** What is the same under all of these is taken to be the same under any. */
export interface Schedules {
  readonly always: readonly Schedule[];
  /** Choices that a driver makes, and that a compiler which writes SPIR-V has no say in. */
  readonly onDevices: readonly Schedule[];
}

export function schedulesWith(...changes: Partial<Schedule>[]): Schedule[] {
  return changes.map((change) => ({ ...PLAIN_SCHEDULE, ...change }));
}

/** Those that every stage has. `rareSize` is one more subgroup size to try. */
export function commonSchedules(traits: number, rareSize: number): Schedules {
  const orders = schedulesWith(
    // Every bit of an address above the lowest four differs from the plain one.
    { order: 1, firstAddress: 0x1f_85a3_c2a3_85f0 },
    { subgroupSize: 4, staysApart: true, firstAddress: 0x1234_0000_0000 },
    { subgroupSize: 4, order: 2, interleaves: true },
    { subgroupSize: 16, order: 3, staysApart: true },
    { subgroupSize: 32, interleaves: true },
    { subgroupSize: 64, order: 1, interleaves: true },
    { subgroupSize: rareSize, order: 4 },
  );
  const seatings = schedulesWith({ seating: 1 }, { seating: 2, subgroupSize: 4 }, { seating: 3, subgroupSize: 32 });
  return {
    always: traits & (Trait.Atomics | Trait.Subgroups) ? orders : traits & Trait.Addresses ? orders.slice(0, 2) : [],
    onDevices: traits & Trait.Subgroups ? seatings : [],
  };
}

/** For a stage whose invocations may run more than once. */
export function repeatingSchedules(traits: number): Schedule[] {
  return traits & (Trait.Atomics | Trait.Updates) ? schedulesWith({ repeats: 1 }, { repeats: 3 }) : [];
}

/** For a stage before the rasteriser whose invocations each stand alone. */
export function vertexSchedules(traits: number): Schedules {
  const { always, onDevices } = commonSchedules(traits, 1);
  return { always: [...always, ...repeatingSchedules(traits)], onDevices };
}

/** The numbers below `count`, in one of a schedule's orders. */
export function ordered(count: number, order: number): number[] {
  const all = Array.from({ length: count }, (_, at) => (order === 1 ? count - 1 - at : at));
  for (let at = count - 1, state = order; order > 1 && at > 0; at--) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const other = (state >>> 8) % (at + 1);
    [all[at], all[other]] = [all[other], all[at]];
  }
  return all;
}
