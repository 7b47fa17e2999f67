import type { Seed } from '../case/seed.ts';
import { type Entry, isPortable, type Step } from '../proto/sequence.ts';
import { spendIdsOnTrialCopy } from '../spirv/debug/line-ids.ts';
import { MAX_ID_BOUND } from '../spirv/instruction.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import { refuse, type Verdict } from '../transformations/engine/contract.ts';
import { findTransformation } from '../transformations/registry.ts';

/** Why an entry was skipped, or what its hazard is. */
export interface Remark {
  /** The entry's position in the sequence, from 0. */
  readonly index: number;
  /** `unknown` for an entry that this version cannot read. */
  readonly kind: string;
  readonly reason: string;
}

export interface Replayed {
  readonly words: Uint32Array;
  readonly applied: readonly Step[];
  readonly skipped: readonly Remark[];
  readonly hazards: readonly Remark[];
}

export interface ReplayOptions {
  /** Considers the first N entries, or with -N all but the last N. */
  readonly range?: number | undefined;
  /** Called after each entry that applied. */
  readonly afterStep?: ((context: Context, index: number) => void) | undefined;
}

/** The first id above the seed's and above all that the entries set aside, applied or not. */
export function firstOverflowId(seedBound: number, entries: readonly Entry[]): number {
  let first = seedBound;
  for (const entry of entries) {
    if (entry.kind === undefined) continue;
    for (const id of findTransformation(entry.kind)?.freshIds(entry.message) ?? []) if (id >= first) first = id + 1;
  }
  return Math.min(first, MAX_ID_BOUND);
}

export function checkEntry(context: Context, entry: Entry): Verdict<unknown> {
  if (entry.kind === undefined) return refuse(`unknown kind (${entry.label})`);
  return findTransformation(entry.kind)?.check(context, entry.message) ?? refuse('unknown kind');
}

export function applyStep(context: Context, step: Step, plan: unknown): void {
  findTransformation(step.kind)?.apply(context, plan, step.message);
  context.noteApplied(step);
}

/** In a module with debug information, even an entry that spirv-fuzz refuses may have cost ids by then. */
export function skipEntry({ edit }: Context, { kind }: Entry, refusal: string | undefined): void {
  if (kind === 'add_spec_constant_op' || (kind === 'add_function' && refusal !== 'id-in-use'))
    spendIdsOnTrialCopy(edit);
}

/** Applies each entry that is applicable when its turn comes, hazardous ones too, and skips the others. */
export function replay(
  seed: Seed,
  entries: readonly Entry[],
  { range = entries.length, afterStep }: ReplayOptions = {},
): Replayed {
  const context = new Context(seed);
  context.overflow.startAt(firstOverflowId(context.module.bound, entries));
  const end = range >= 0 ? Math.min(range, entries.length) : entries.length + range;
  const applied: Step[] = [];
  const skipped: Remark[] = [];
  const hazards: Remark[] = [];
  for (let index = 0; index < end; index++) {
    const entry = entries[index];
    const { refusal, hazard, plan } = checkEntry(context, entry);
    if (refusal !== undefined || entry.kind === undefined) {
      skipEntry(context, entry, refusal);
      skipped.push({ index, kind: entry.kind ?? 'unknown', reason: refusal ?? '' });
      continue;
    }
    if (hazard !== undefined) hazards.push({ index, kind: entry.kind, reason: hazard });
    applyStep(context, entry, plan);
    applied.push(entry);
    afterStep?.(context, index);
  }
  // spirv-fuzz tidies the module even if it skips every entry.
  if (applied.length === 0 && end > 0 && entries.every((entry) => entry.kind !== undefined && isPortable(entry)))
    context.edit.markEdited();
  return { words: writeModule(context.module), applied, skipped, hazards };
}
