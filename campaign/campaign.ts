// Begins a campaign, or resumes the one in a folder.
import { randomInt, randomUUID } from 'node:crypto';
import { InputError } from '../files/input-error.ts';
import { Secrets } from '../targets/secrets.ts';
import { describeTarget, type TargetSpec } from '../targets/spec.ts';
import { Bookkeeper } from './bookkeeper.ts';
import { type Budget, Coordinator, type Supervision } from './coordinator.ts';
import { type KnownBug, maskKnown } from './findings/known.ts';
import type { Plan } from './plan.ts';
import type { Summary } from './report/summary.ts';
import { RunQueue, type Shard } from './schedule/runs.ts';
import { initialSteering } from './schedule/steering.ts';
import { CampaignFolder } from './state/folder.ts';
import { checkResumable, identityOf } from './state/identity.ts';
import { emptyLedger, enrolTarget, noCases } from './state/ledger.ts';
import { hitFromReleased } from './state/migration.ts';
import type { Progress, State } from './state/state.ts';
import type { Runner } from './tasks.ts';

export interface CampaignOptions extends Omit<Plan, 'randomSeed' | 'targets'> {
  readonly out: string;
  /** By default the folder's own, or else a random one. */
  readonly randomSeed: number | undefined;
  readonly skippedFiles: readonly string[];
  readonly targets: readonly TargetSpec[];
  readonly known: readonly KnownBug[];
  readonly shard: Shard;
  readonly guidance: boolean;
  readonly budget: Budget;
  /** `id` stays the same when the campaign resumes. */
  startRunner(plan: Plan, id: string): Runner | Promise<Runner>;
}

function planOf(options: CampaignOptions, stored: State | undefined): Plan {
  const { generation, corpus, donors, signatures, shrinkCalls, reduceCalls } = options;
  const randomSeed = options.randomSeed ?? stored?.parts[0].seed ?? randomInt(2 ** 31);
  const targets = options.targets.map(({ name, type }) => ({ name, type }));
  return { randomSeed, generation, corpus, donors, targets, signatures, shrinkCalls, reduceCalls };
}

/** The stored state or a new one, under this command's settings. */
function stateFor(options: CampaignOptions, plan: Plan, stored: State | undefined): State & { progress: Progress } {
  const { out, shard, guidance, targets } = options;
  const descriptions = targets.map(describeTarget);
  const identity = identityOf(plan, { shard, guidance, targets: descriptions });
  if (stored) checkResumable(stored, identity, descriptions, out);
  const progress = stored?.progress ?? { id: randomUUID(), steering: undefined, budgetStartMs: 0, issued: 0, open: [] };
  progress.steering = guidance ? (progress.steering ?? initialSteering()) : undefined;
  const ledger = stored?.ledger ?? emptyLedger();
  ledger.skippedFiles = [...options.skippedFiles];
  for (const description of descriptions) enrolTarget(ledger, description);
  return {
    parts: [{ seed: plan.randomSeed, shard, identity }],
    progress,
    complete: stored?.complete ?? false,
    known: maskKnown(options.known, new Secrets(...targets)),
    signatureRules: plan.signatures,
    ledger,
  };
}

/** A campaign that was cut short gets the rest of its time. One that had it all gets it anew, and must earn its result anew. */
function renewBudget({ ledger, progress, complete }: State & { progress: Progress }, { timeMs }: Budget): void {
  if (!complete && ledger.elapsedMs - progress.budgetStartMs < (timeMs ?? Number.POSITIVE_INFINITY)) return;
  progress.budgetStartMs = ledger.elapsedMs;
  for (const tally of ledger.targets) tally.recentCases = noCases();
}

export async function runCampaign(options: CampaignOptions, supervision: Supervision): Promise<Summary> {
  const { out, budget, shard } = options;
  const folder = new CampaignFolder(out);
  try {
    const stored = folder.load();
    const plan = planOf(options, stored);
    const state = stateFor(options, plan, stored);
    const books = new Bookkeeper(folder, state);
    for (const { name } of books.unsettled) {
      const sample = folder.readSample(name);
      if (!sample.hit)
        folder.saveSample(name, { hit: hitFromReleased(sample, plan, state.ledger), files: sample.files });
    }
    if (!new RunQueue(state.progress, shard, budget.runs).isEmpty) renewBudget(state, budget);
    else if (state.complete && books.unsettled.length === 0) {
      books.finish();
      throw new InputError(
        `${out}: nothing was tested, as this campaign has had its ${budget.runs} runs; raise --runs, choose another --out, or use \`spvmorph report\``,
      );
    }
    state.complete = false;
    for (const tally of state.ledger.targets) tally.outage = undefined;
    const runner = await options.startRunner(plan, state.progress.id);
    try {
      return await new Coordinator(books, runner, budget).run(supervision);
    } finally {
      await runner.close();
    }
  } finally {
    folder.close();
  }
}
