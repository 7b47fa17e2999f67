import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { writeModule } from '../../spirv/write-module.ts';
import type { Attempt } from '../search.ts';
import { isSmaller, measure, type Reduced } from './size.ts';
import { type Cut, type Pass, Surgery } from './surgery.ts';

/** Where a search stands. It is never changed, so an attempt can keep the one to go on from. */
interface Position {
  /** The pass after the one that `groups` came from. */
  readonly nextPass: number;
  readonly groups: readonly (readonly Cut[])[];
  /** How many cuts of this pass have been made, and how many have lost the bug on their own. */
  readonly made: number;
  readonly failed: number;
  /** Whether this round through the passes tries again the cuts that lost the bug in a larger module. */
  readonly isThorough: boolean;
  readonly hasImproved: boolean;
}

interface LostCut {
  readonly pass: Pass;
  readonly cut: Cut;
  /** The module's size at the time. */
  readonly instructions: number;
}

const START: Position = { nextPass: 0, groups: [], made: 0, failed: 0, isThorough: false, hasImproved: false };
/** A group that is less likely than this to keep the bug is halved without a call. */
const WORTH_A_CALL = 0.3;
/** A failed cut gets another chance once the module has shrunk to this share of its size. */
const RETRY_BELOW = 0.75;

/**
 * Goes round the passes. All the cuts of a pass are tried at once, and a group that loses the bug is halved.
 * A cut that loses it alone is left out until a round brings nothing; it ends when a thorough round brings nothing too.
 */
export class Schedule {
  private readonly lostCuts: LostCut[] = [];

  /** `module` is always the best so far. Candidates are made in it and undone. */
  constructor(
    private readonly module: Module,
    private best: Reduced,
    private readonly passes: readonly Pass[],
    private readonly isValid: (words: Uint32Array) => boolean,
  ) {}

  *attempts(start: Position = START): Generator<Attempt<Reduced>> {
    for (let at = this.advance(start); at; at = this.advance(at)) {
      const [group, ...groups] = at.groups;
      const { cuts, candidate } = this.validPartOf(group);
      at = { ...at, groups };
      if (!candidate) continue;
      const survivalRate = 1 - at.failed / (at.made + at.failed + 2);
      if (cuts.length === 1 || survivalRate ** cuts.length >= WORTH_A_CALL) {
        const resumed = { ...at, made: at.made + cuts.length, hasImproved: true };
        const lostCount = this.lostCuts.length;
        const next = (): Iterable<Attempt<Reduced>> => {
          // With several jobs we have run ahead, and taken later attempts for lost ones.
          this.lostCuts.length = lostCount;
          this.make(cuts);
          this.best = candidate;
          return this.attempts(resumed);
        };
        yield { candidate, next };
      }
      const half = cuts.length >> 1;
      if (half > 0) at = { ...at, groups: [cuts.slice(0, half), cuts.slice(half), ...groups] };
      else {
        this.lostCuts.push({ pass: this.passes[at.nextPass - 1], cut: cuts[0], instructions: this.best.instructions });
        at = { ...at, failed: at.failed + 1 };
      }
    }
  }

  /** The first position from here that has a group to try. */
  private advance(start: Position): Position | undefined {
    let at = start;
    while (at.groups.length === 0) {
      if (at.nextPass < this.passes.length) {
        const groups = this.groupsOf(this.passes[at.nextPass], at.isThorough);
        at = { ...at, nextPass: at.nextPass + 1, groups, made: 0, failed: 0 };
      } else if (at.hasImproved || !at.isThorough) at = { ...START, isThorough: !at.hasImproved };
      else return undefined;
    }
    return at;
  }

  private groupsOf(pass: Pass, isThorough: boolean): Cut[][] {
    const sizes = new Map<Instruction, Map<number | undefined, number>>();
    for (const { cut, instructions } of this.lostCuts.filter((lost) => lost.pass === pass)) {
      sizes.set(
        cut.subject,
        (sizes.get(cut.subject) ?? new Map<number | undefined, number>()).set(cut.part, instructions),
      );
    }
    const untried: Cut[] = [];
    const retried: Cut[][] = [];
    for (const cut of pass(this.module)) {
      const failedAt = sizes.get(cut.subject)?.get(cut.part);
      if (failedAt === undefined) untried.push(cut);
      else if (isThorough && this.best.instructions <= RETRY_BELOW * failedAt) retried.push([cut]);
    }
    return untried.length > 0 ? [untried, ...retried] : retried;
  }

  /** Drops the cuts that do nothing or break the module, so that the rest still cost one call together. */
  private validPartOf(group: readonly Cut[]): { cuts: readonly Cut[]; candidate: Reduced | undefined } {
    let cuts: readonly Cut[] = [];
    let candidate: Reduced | undefined;
    const pending = [group];
    for (let part = pending.pop(); part; part = pending.pop()) {
      const tried = [...cuts, ...part];
      const { made, result } = this.module.journal.trial(() => {
        const made = this.make(tried);
        return { made, result: made.length > cuts.length ? measure(writeModule(this.module)) : undefined };
      });
      if (!result) continue;
      if (isSmaller(result, this.best) && this.isValid(result.words)) [cuts, candidate] = [made, result];
      else if (part.length > 1) pending.push(part.slice(part.length >> 1), part.slice(0, part.length >> 1));
    }
    return { cuts, candidate };
  }

  /** Answers the cuts that did something. */
  private make(cuts: readonly Cut[]): Cut[] {
    const surgery = new Surgery(this.module);
    const made = cuts.filter((cut) => cut.subject.list !== undefined && cut.make(surgery) !== false);
    surgery.finish();
    return made;
  }
}
