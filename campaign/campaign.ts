// Begins a campaign, or resumes the one in a folder.
import { randomInt, randomUUID } from 'node:crypto';
import { InputError } from '../files/input-error.ts';
import { Secrets } from '../targets/secrets.ts';
import { describeTarget, type TargetSpec } from '../targets/spec.ts';
import { Bookkeeper } from './bookkeeper.ts';
import { type Budget, Coordinator, type Supervision } from './coordinator.ts';
import type { EarlierFinding } from './findings/earlier.ts';
import { FindingFolders } from './findings/finding-folders.ts';
import { findingsOf } from './findings/findings.ts';
import { type KnownBug, maskKnown } from './findings/known.ts';
import type { Plan } from './plan.ts';
import type { Summary } from './report/summary.ts';
import { RunQueue, type Shard } from './schedule/runs.ts';
import { initialSteering } from './schedule/steering.ts';
import { CampaignFolder } from './state/folder.ts';
import { checkResumable, identityOf } from './state/identity.ts';
import { KeptCases } from './state/kept.ts';
import { emptyLedger, enrolTarget, noCases } from './state/ledger.ts';
import { hitFromReleased } from './state/migration.ts';
import type { Progress, State } from './state/state.ts';
import type { Runner } from './tasks.ts';

export interface CampaignOptions extends Omit<Plan, 'randomSeed' | 'targets' | 'baseline'> {
  readonly out: string;
  /** By default the folder's own, or else a random one. */
  readonly randomSeed: number | undefined;
  readonly skippedFiles: readonly string[];
  readonly targets: readonly TargetSpec[];
  readonly baseline?: TargetSpec | undefined;
  /** The folder of `--previous`, and its findings. */
  readonly previous?: string | undefined;
  readonly earlier?: readonly EarlierFinding[] | undefined;
  /** What the reports should say of the given cases, and why some could not be read. */
  readonly notes?: readonly string[];
  readonly unread?: readonly string[];
  readonly known: readonly KnownBug[];
  readonly shard: Shard;
  readonly guidance: boolean;
  readonly budget: Budget;
  /** `id` stays the same when the campaign resumes. */
  startRunner(plan: Plan, id: string): Runner | Promise<Runner>;
}

function planOf(options: CampaignOptions, stored: State | undefined): Plan {
  const { generation, corpus, programs, cases, donors, passes, coverage, signatures, shrinkCalls, reduceCalls } =
    options;
  const randomSeed = options.randomSeed ?? stored?.parts[0].seed ?? (cases ? 0 : randomInt(2 ** 31));
  const targets = options.targets.map(({ name, type, dialect }) => ({ name, type, dialect }));
  return {
    randomSeed,
    generation,
    corpus,
    programs,
    cases,
    donors,
    passes,
    coverage,
    targets,
    baseline: options.baseline?.type,
    signatures,
    shrinkCalls,
    reduceCalls,
  };
}

/** The stored state or a new one, under this command's settings. */
function stateFor(options: CampaignOptions, plan: Plan, found: State | undefined): State & { progress: Progress } {
  const { out, shard, guidance, targets } = options;
  const descriptions = targets.map(describeTarget);
  const baseline = options.baseline?.name;
  const identity = identityOf(plan, { shard, guidance, targets: descriptions, baseline });
  if (found) checkResumable(found, identity, descriptions, out);
  // Checking the same cases again asks how they fare now.
  const stored = plan.cases && found?.complete ? undefined : found;
  const progress = stored?.progress ?? { id: randomUUID(), steering: undefined, budgetStartMs: 0, issued: 0, open: [] };
  progress.steering = guidance ? (progress.steering ?? initialSteering()) : undefined;
  const ledger = stored?.ledger ?? emptyLedger();
  ledger.skippedFiles = [...options.skippedFiles];
  if (!stored) ledger.notes.push(...(options.notes ?? []));
  ledger.unread = options.unread && [...options.unread];
  for (const description of descriptions) enrolTarget(ledger, description);
  return {
    parts: [{ seed: plan.randomSeed, shard, identity }],
    progress,
    complete: stored?.complete ?? false,
    known: maskKnown(options.known, new Secrets(...targets, ...(options.baseline ? [options.baseline] : []))),
    signatureRules: plan.signatures,
    earlier: stored?.earlier ?? (options.earlier && []),
    baseline,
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
    if (stored && stored.ledger !== state.ledger)
      new FindingFolders(folder).withdraw(findingsOf(stored).map(({ record }) => record.id));
    const kept = plan.coverage ? new KeptCases(folder) : undefined;
    if (options.previous !== undefined && state.ledger.runs === 0) kept?.inherit(options.previous);
    const books = new Bookkeeper(folder, state, options.earlier, kept);
    for (const {
      sample: { name },
    } of books.unsettled) {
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
