import { undefinedBehaviour } from './halt.ts';
import type { Lane } from './lane.ts';
import {
  channelOf,
  happensBefore,
  isWithin,
  type Mailbox,
  MemoryClass,
  NEEDS_AVAILABILITY,
  NEEDS_VISIBILITY,
  Reach,
} from './ordering.ts';
import { Trait } from './schedule.ts';

/** How an instruction touches memory. */
export interface Access {
  readonly isAtomic: boolean;
  /** The scope of an atomic. For any other access, the invocations with which it can be ordered at all. */
  readonly reach: Reach;
  /** Whether a write is made available, or a read sees what is available, with no help from a barrier. */
  readonly isCoherent: boolean;
}

export const COHERENT: Access = { isAtomic: false, reach: Reach.Device, isCoherent: true };

/** One invocation's latest access of one kind to one place. */
interface Visit {
  readonly seat: number;
  readonly time: number;
  readonly access: Access;
  readonly earlier: Visit | undefined;
}

enum Kind {
  Read,
  Write,
  AtomicRead,
  AtomicWrite,
}

/** By `Kind`. */
type History = (Visit | undefined)[];

function noted(visit: Visit | undefined, lane: Lane, access: Access): Visit {
  const { seat, environment } = lane;
  const time = environment.clock;
  if (!visit) return { seat, time, access, earlier: undefined };
  if (visit.seat === seat && visit.access.reach >= access.reach && visit.access.isCoherent >= access.isCoherent)
    return { seat, time, access, earlier: visit.earlier };
  // An earlier group that handed nothing on is unordered with all that follows, so one of its visits tells enough.
  if (!environment.hasHandoffs && !isWithin(lane, visit.seat, Reach.Workgroup)) return visit;
  return { seat, time, access, earlier: visit };
}

/** Finds accesses to one region that conflict, and of which neither happens before the other. */
export class RaceDetector {
  /** What the atomics on each place carry. */
  readonly mailboxes: Map<number, Mailbox | undefined> = new Map();
  private histories = new Map<number, History>();
  /** The size of the smallest access so far. Each history is of so large a place. */
  private grain = 0;
  private readonly outlivesGroup: boolean;

  constructor(readonly memory: MemoryClass) {
    this.outlivesGroup = memory === MemoryClass.Buffer || memory === MemoryClass.Image;
  }

  /** Where each place that has been read or written starts. */
  get places(): number[] {
    return [...this.histories.keys()];
  }

  /** Answers false for a load that races, but may have been speculated. */
  read(lane: Lane, start: number, size: number, access: Access): boolean {
    this.refine(size);
    for (let at = start; at < start + size; at += this.grain) {
      const history = this.historyOf(at);
      const writer = this.rivalIn(history, Kind.Write, lane, access, true);
      // Atomics of too narrow a scope show as a race under the schedule in which the write comes second.
      const rival =
        writer ?? (access.isAtomic ? undefined : this.rivalIn(history, Kind.AtomicWrite, lane, access, true));
      if (rival && !access.isAtomic && lane.environment.settings.allowsSpeculation) return false;
      if (rival) race(lane, `reads what is ${writer ? 'written' : 'atomically changed'} by`, rival);
      const kind = access.isAtomic ? Kind.AtomicRead : Kind.Read;
      history[kind] = noted(history[kind], lane, access);
    }
    return true;
  }

  /** Many shaders have every invocation store the same value in one place, which is let pass. */
  write(lane: Lane, start: number, size: number, access: Access, changes: boolean): void {
    const { environment } = lane;
    this.refine(size);
    for (let at = start; at < start + size; at += this.grain) {
      const history = this.historyOf(at);
      if (history[Kind.Read] && this.outlivesGroup) environment.traits |= Trait.Updates;
      const reader = this.rivalIn(history, Kind.Read, lane, access, false);
      if (reader && environment.settings.allowsSpeculation) environment.hasRacyLoads = true;
      else if (reader) race(lane, 'writes what is read by', reader);
      const writer = changes && this.rivalIn(history, Kind.Write, lane, access, false);
      if (writer) race(lane, 'writes what is written by', writer);
      const matters = changes || !access.isAtomic;
      const changer = matters && this.rivalIn(history, Kind.AtomicWrite, lane, access, false);
      if (changer) race(lane, 'writes what is atomically changed by', changer);
      const watcher = matters && this.rivalIn(history, Kind.AtomicRead, lane, access, false);
      if (watcher) race(lane, 'writes what is atomically read by', watcher);
      // Whatever is ordered after a plain write is ordered after all that the write was checked against.
      if (!access.isAtomic) history[Kind.Read] = history[Kind.AtomicRead] = history[Kind.AtomicWrite] = undefined;
      const kind = access.isAtomic ? Kind.AtomicWrite : Kind.Write;
      history[kind] = noted(changes && !access.isAtomic ? undefined : history[kind], lane, access);
    }
    if (!access.isAtomic) this.mailboxes.delete(start);
  }

  /** A visit of this kind that the access is not ordered after. */
  private rivalIn(history: History, kind: Kind, lane: Lane, access: Access, isRead: boolean): Visit | undefined {
    const latest = history[kind];
    if (!latest) return undefined;
    const areAtomic = access.isAtomic && latest.access.isAtomic;
    // Atomics are many, and those of one place seldom differ in scope.
    const scope = Math.min(access.reach, latest.access.reach);
    if (areAtomic && scope >= Reach.Workgroup && isWithin(lane, latest.seat, scope)) return undefined;
    for (let visit: Visit | undefined = latest; visit; visit = visit.earlier) {
      const { seat, time, access: other } = visit;
      if (seat === lane.seat) continue;
      if (areAtomic && isWithin(lane, seat, Math.min(access.reach, other.reach))) continue;
      const reach = Math.min(
        access.isAtomic ? Reach.Device : access.reach,
        other.isAtomic ? Reach.Device : other.reach,
      );
      const needs =
        (kind === Kind.Write && !other.isCoherent ? NEEDS_AVAILABILITY : 0) |
        (isRead && !access.isCoherent ? NEEDS_VISIBILITY : 0);
      if (!isWithin(lane, seat, reach) || !happensBefore(seat, time, lane, channelOf(this.memory, needs))) return visit;
    }
    return undefined;
  }

  private refine(size: number): void {
    if (this.grain !== 0 && size >= this.grain) return;
    const finer = new Map<number, History>();
    for (const [start, history] of this.histories)
      for (let at = start; at < start + this.grain; at += size) finer.set(at, [...history]);
    this.histories = finer;
    this.grain = size;
  }

  private historyOf(at: number): History {
    let history = this.histories.get(at);
    if (!history) {
      history = [undefined, undefined, undefined, undefined];
      this.histories.set(at, history);
    }
    return history;
  }
}

function race(lane: Lane, deed: string, { seat }: Visit): never {
  return undefinedBehaviour(`a data race: invocation ${lane.seat} ${deed} invocation ${seat}`);
}
