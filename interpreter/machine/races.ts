import { undefinedBehaviour } from './halt.ts';
import type { Lane } from './lane.ts';

export enum Access {
  Plain,
  Atomic,
}

const NOBODY = -1;

/** The last two invocations that touched a place in one way, with no barrier between them. */
class Visitors {
  private first = NOBODY;
  private firstClock = 0;
  private second = NOBODY;
  private secondClock = 0;

  note(lane: Lane): void {
    if (happensBefore(this.first, this.firstClock, lane)) {
      this.first = lane.index;
      this.firstClock = lane.environment.clock;
    } else {
      this.second = lane.index;
      this.secondClock = lane.environment.clock;
    }
  }

  expectBefore(lane: Lane, deed: string): void {
    let other = this.first;
    if (happensBefore(other, this.firstClock, lane)) {
      other = this.second;
      if (happensBefore(other, this.secondClock, lane)) return;
    }
    undefinedBehaviour(`a data race: invocation ${lane.index} ${deed} invocation ${other}`);
  }
}

function happensBefore(other: number, clock: number, lane: Lane): boolean {
  if (other === NOBODY || other === lane.index) return true;
  const { groupSize, schedule } = lane.environment;
  const local = other - (lane.index - lane.localIndex);
  if (local < 0 || local >= groupSize) return false;
  if (clock < lane.workgroupSync) return true;
  return clock < lane.subgroupSync && (local ^ lane.localIndex) < schedule.subgroupSize;
}

interface History {
  readonly readers: Visitors;
  readonly writers: Visitors;
  atomics: Visitors | undefined;
}

/** Finds accesses to one region that conflict and that no control barrier orders. */
export class RaceDetector {
  private readonly histories = new Map<number, History>();

  read(lane: Lane, at: number, access: Access): void {
    const history = this.historyOf(at);
    history.writers.expectBefore(lane, 'reads what is written by');
    if (access === Access.Atomic) return;
    history.atomics?.expectBefore(lane, 'reads what is atomically changed by');
    history.readers.note(lane);
  }

  /** Many shaders have every invocation store the same value in one place, which is let pass. */
  write(lane: Lane, at: number, access: Access, changes: boolean): void {
    const history = this.historyOf(at);
    history.readers.expectBefore(lane, 'writes what is read by');
    if (changes) history.writers.expectBefore(lane, 'writes what is written by');
    if (access === Access.Atomic) {
      history.atomics ??= new Visitors();
      history.atomics.note(lane);
    } else {
      history.atomics?.expectBefore(lane, 'writes what is atomically changed by');
      history.writers.note(lane);
    }
  }

  private historyOf(at: number): History {
    let history = this.histories.get(at);
    if (!history) {
      history = { readers: new Visitors(), writers: new Visitors(), atomics: undefined };
      this.histories.set(at, history);
    }
    return history;
  }
}
