// Happens-before between invocations, after Vulkan's memory model. A release hands on what its invocation knows of
// others' accesses. An atomic or a control barrier carries that, and an acquire learns it.
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';
import type { Lane } from './lane.ts';
import { Trait } from './schedule.ts';

/** How far apart two invocations are, or may be. */
export enum Reach {
  Invocation,
  Subgroup,
  Workgroup,
  Device,
}

export enum MemoryClass {
  Buffer,
  Workgroup,
  Image,
  Output,
}

const CLASS_BITS = [
  MemorySemantics.UniformMemory,
  MemorySemantics.WorkgroupMemory,
  MemorySemantics.ImageMemory,
  MemorySemantics.OutputMemory,
];

/** Each class of memory has four channels, by whether accesses leave it to the barriers to do these two things. */
export const NEEDS_AVAILABILITY = 1;
export const NEEDS_VISIBILITY = 2;
const CHANNELS = 4 * CLASS_BITS.length;

export function channelOf(memory: MemoryClass, needs: number): number {
  return 4 * memory + needs;
}

export function reachOf(scope: Scope): Reach {
  if (scope === Scope.Invocation) return Reach.Invocation;
  return scope === Scope.Subgroup ? Reach.Subgroup : scope === Scope.Workgroup ? Reach.Workgroup : Reach.Device;
}

/** One half of a barrier's or an atomic's memory semantics. */
export interface Fence {
  readonly reach: Reach;
  readonly classes: readonly MemoryClass[];
  readonly channels: readonly number[];
}

export interface Semantics {
  readonly release: Fence | undefined;
  readonly acquire: Fence | undefined;
}

/** `tracksAvailability` is for Vulkan's own model, in which that is not implied. */
export function semanticsOf(scope: Scope, bits: number, tracksAvailability: boolean): Semantics {
  const both = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
  const classes = [...CLASS_BITS.keys()].filter((memory) => bits & CLASS_BITS[memory]);
  const fence = (order: number, flush: number, need: number): Fence | undefined => {
    if (!(bits & (order | both))) return undefined;
    const served = tracksAvailability ? [0, 1, 2, 3].filter((needs) => bits & flush || !(needs & need)) : [0];
    const channels = classes.flatMap((memory) => served.map((needs) => channelOf(memory, needs)));
    return { reach: reachOf(scope), classes, channels };
  };
  return {
    release: fence(MemorySemantics.Release, MemorySemantics.MakeAvailable, NEEDS_AVAILABILITY),
    acquire: fence(MemorySemantics.Acquire, MemorySemantics.MakeVisible, NEEDS_VISIBILITY),
  };
}

/** By seat, the time before which that invocation's accesses are ordered. It is never changed, and so can be shared. */
type View = ReadonlyMap<number, number>;

/** Views, by `keyOf`. */
export type Mailbox = Map<number, View>;

interface Release {
  readonly view: View | undefined;
  readonly seat: number;
  readonly time: number;
  readonly classes: readonly MemoryClass[];
}

/** Stands for a control barrier where the class of an atomic's memory would. */
const BARRIER = CLASS_BITS.length;

/** What one invocation has to do with the others. */
export class Knowledge {
  /** By channel. */
  readonly views: (View | undefined)[] = [];
  /** Its latest release barriers, by `keyOf`. */
  readonly released: Map<number, Release> = new Map();
  /** What has reached it and waits for an acquire barrier, by what carried it. */
  readonly received: (Mailbox | undefined)[] = [];
}

function knowledgeOf(lane: Lane): Knowledge {
  lane.knowledge ??= new Knowledge();
  return lane.knowledge;
}

/** Names the subgroup, workgroup or device that a seat is in. */
function instanceOf({ environment: { groupSize, schedule } }: Lane, seat: number, reach: Reach): number {
  if (reach === Reach.Device) return 0;
  const place = seat % groupSize;
  return seat - (reach === Reach.Workgroup ? place : place % schedule.subgroupSize);
}

export function isWithin(lane: Lane, seat: number, reach: Reach): boolean {
  if (reach === Reach.Invocation) return seat === lane.seat;
  return instanceOf(lane, seat, reach) === instanceOf(lane, lane.seat, reach);
}

/** A release and an acquire have a key in common just where each is in the other's scope. */
function keyOf(lane: Lane, reach: Reach, channel: number): number {
  return (4 * instanceOf(lane, lane.seat, reach) + reach) * CHANNELS + channel;
}

const unions = new WeakMap<View, WeakMap<View, View>>();

function absorb(into: Map<number, number>, view: View): void {
  for (const [seat, time] of view) if (time > (into.get(seat) ?? 0)) into.set(seat, time);
}

/** Remembered, as after a barrier a whole workgroup asks for the same one. */
function union(a: View | undefined, b: View): View {
  if (!a || a === b) return b;
  const known = unions.get(b) ?? new WeakMap<View, View>();
  unions.set(b, known);
  let both = known.get(a);
  if (!both) {
    const made = new Map(b);
    absorb(made, a);
    both = made;
    known.set(a, both);
  }
  return both;
}

function release(lane: Lane, { reach, channels, classes }: Fence, into: Map<number, Release>): void {
  const { environment, seat } = lane;
  const time = ++environment.clock;
  if (reach === Reach.Subgroup) environment.traits |= Trait.Subgroups;
  for (const channel of channels) {
    const made = { view: lane.knowledge?.views[channel], seat, time, classes };
    for (let level = Reach.Subgroup; level <= reach; level++) into.set(keyOf(lane, level, channel), made);
  }
}

function acquire(lane: Lane, { reach, channels }: Fence, from: Mailbox | undefined): void {
  if (!from) return;
  const { views } = knowledgeOf(lane);
  if (reach === Reach.Subgroup) lane.environment.traits |= Trait.Subgroups;
  for (const channel of channels) {
    for (let level = Reach.Subgroup; level <= reach; level++) {
      const view = from.get(keyOf(lane, level, channel));
      if (view) views[channel] = union(views[channel], view);
    }
  }
}

function receive(lane: Lane, carrier: number, from: Mailbox): void {
  const { received } = knowledgeOf(lane);
  const inbox = received[carrier] ?? new Map();
  received[carrier] = inbox;
  for (let channel = 0; channel < CHANNELS; channel++) {
    for (let level = Reach.Subgroup; level <= Reach.Device; level++) {
      const key = keyOf(lane, level, channel);
      const view = from.get(key);
      if (view) inbox.set(key, union(inbox.get(key), view));
    }
  }
}

export function releaseBarrier(lane: Lane, fence: Fence): void {
  release(lane, fence, knowledgeOf(lane).released);
}

export function acquireBarrier(lane: Lane, fence: Fence): void {
  const { received } = knowledgeOf(lane);
  for (const carrier of [BARRIER, ...fence.classes]) acquire(lane, fence, received[carrier]);
}

/** Hands what each has released to all the others. */
export function meet(lanes: readonly Lane[]): void {
  const gathered = new Map<number, { view: Map<number, number>; sources: Set<View> }>();
  for (const lane of lanes) {
    for (const [key, { view, seat, time }] of knowledgeOf(lane).released) {
      const entry = gathered.get(key) ?? { view: new Map(), sources: new Set() };
      gathered.set(key, entry);
      entry.view.set(seat, time);
      if (view) entry.sources.add(view);
    }
  }
  const mailbox: Mailbox = new Map();
  for (const [key, { view, sources }] of gathered) {
    for (const source of sources) absorb(view, source);
    mailbox.set(key, view);
  }
  for (const lane of lanes) receive(lane, BARRIER, mailbox);
}

/** After an atomic read of a place that holds this mailbox. */
export function readAtomically(lane: Lane, memory: MemoryClass, mailbox: Mailbox, fence: Fence | undefined): void {
  receive(lane, memory, mailbox);
  if (fence) acquire(lane, fence, mailbox);
}

/** Answers the place's mailbox after an atomic write. `earlier` is its old one, if the write carries that on. */
export function writeAtomically(
  lane: Lane,
  memory: MemoryClass,
  earlier: Mailbox | undefined,
  fence: Fence | undefined,
): Mailbox | undefined {
  if (!fence && !lane.knowledge?.released.size) return earlier;
  const { environment } = lane;
  const releases = new Map([...knowledgeOf(lane).released].filter(([, { classes }]) => classes.includes(memory)));
  if (fence) release(lane, fence, releases);
  if (releases.size === 0) return earlier;
  environment.hasHandoffs = true;
  const mailbox: Mailbox = earlier ?? new Map();
  for (const [key, { view, seat, time }] of releases) {
    const made = new Map(mailbox.get(key));
    if (view) absorb(made, view);
    mailbox.set(key, made.set(seat, time));
    // A long chain of releases is costly, and must not get round the budget.
    environment.steps += made.size >> 6;
  }
  return mailbox;
}

export function happensBefore(seat: number, time: number, lane: Lane, channel: number): boolean {
  return time < (lane.knowledge?.views[channel]?.get(seat) ?? 0);
}
