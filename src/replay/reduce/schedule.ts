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
  /** Whether this round through the passes tries again, one by one, the cuts that lost the bug before. */
  readonly isThorough: boolean;
  readonly hasImproved: boolean;
}

const START: Position = { nextPass: 0, groups: [], isThorough: false, hasImproved: false };

/**
 * Goes round the passes. All the cuts of a pass are tried at once, and a group that loses the bug is halved.
 * A cut that loses it alone is left out until a round brings nothing; it ends when a round with those brings nothing too.
 */
export class Schedule {
  private readonly failures: { readonly pass: Pass; readonly cut: Cut }[] = [];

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
      const resumed = { ...at, hasImproved: true };
      const failureCount = this.failures.length;
      yield {
        candidate,
        next: () => {
          // With several jobs we have run ahead, and taken later attempts for failures.
          this.failures.length = failureCount;
          this.make(cuts);
          this.best = candidate;
          return this.attempts(resumed);
        },
      };
      const half = cuts.length >> 1;
      if (half > 0) at = { ...at, groups: [cuts.slice(0, half), cuts.slice(half), ...groups] };
      else this.failures.push({ pass: this.passes[at.nextPass - 1], cut: cuts[0] });
    }
  }

  /** The first position from here that has a group to try. */
  private advance(start: Position): Position | undefined {
    let at = start;
    while (at.groups.length === 0) {
      if (at.nextPass < this.passes.length) {
        at = { ...at, nextPass: at.nextPass + 1, groups: this.groupsOf(this.passes[at.nextPass], at) };
      } else if (at.hasImproved || !at.isThorough) at = { ...START, isThorough: !at.hasImproved };
      else return undefined;
    }
    return at;
  }

  private groupsOf(pass: Pass, { isThorough }: Position): Cut[][] {
    const failed = new Map<Instruction, Set<number | undefined>>();
    for (const { cut } of this.failures.filter((failure) => failure.pass === pass)) {
      failed.set(cut.subject, (failed.get(cut.subject) ?? new Set<number | undefined>()).add(cut.part));
    }
    const hasFailed = ({ subject, part }: Cut): boolean => failed.get(subject)?.has(part) === true;
    const cuts = pass(this.module);
    const retried = isThorough ? cuts.filter(hasFailed).map((cut) => [cut]) : [];
    return [cuts.filter((cut) => !hasFailed(cut)), ...retried].filter((group) => group.length > 0);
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
