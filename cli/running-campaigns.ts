// What `campaign` and `check` do alike, once each has said what is to be tested.
import { type CampaignOptions, runCampaign } from '../campaign/campaign.ts';
import type { Settings } from '../campaign/config.ts';
import { readEarlier } from '../campaign/findings/earlier.ts';
import { readKnown } from '../campaign/findings/known.ts';
import type { Plan } from '../campaign/plan.ts';
import { checkAims } from '../campaign/preflight.ts';
import { Pool } from '../campaign/worker/pool.ts';
import { InputError } from '../files/input-error.ts';
import { checkTargets, describeTarget } from '../targets/spec.ts';
import { DEFAULT_JOBS, REDUCE_CALLS, SHRINK_CALLS } from './campaign-flags.ts';
import { ProgressDisplay, printSummary, statusOf } from './campaign-output.ts';
import { EXIT_BAD_INPUT, EXIT_DONE } from './command.ts';
import { untilInterrupted } from './interruption.ts';
import { printJson } from './messages.ts';

interface Flags {
  readonly redis?: string | undefined;
  readonly json?: boolean | undefined;
  readonly exitZero?: boolean | undefined;
}

/** Answers the exit status. `workOf` is asked only when the rest of the usage has proved good. */
export async function runFromCommandLine(
  settings: Settings,
  { redis, json, exitZero }: Flags,
  workOf: (out: string) => Partial<CampaignOptions> & Pick<CampaignOptions, 'budget'>,
  aims: Pick<Plan, 'passes' | 'coverage'> = {},
): Promise<number> {
  const { out, targets, baseline, previous } = settings;
  if (targets.length === 0) throw new InputError('name a compiler with --target, such as --target spirv-opt');
  if (!out) throw new InputError('name a folder for the results with --out');
  if (baseline && !targets.some(({ type }) => type === baseline.type))
    throw new InputError(
      `the baseline is of type ${baseline.type}, and no target is; name another build of the same tool`,
    );
  const known = settings.known === undefined ? [] : readKnown(settings.known);
  const earlier = previous === undefined ? undefined : readEarlier(previous, out, targets.map(describeTarget));
  const farm = redis === undefined ? undefined : await import('../campaign/farm/farm-runner.ts');
  const specs = baseline ? [...targets, baseline] : targets;
  if (!farm) await checkTargets(specs);
  if (!farm) await checkAims(targets, aims);
  const display = new ProgressDisplay();
  const options: CampaignOptions = {
    out,
    randomSeed: settings.seed,
    generation: {},
    corpus: [],
    donors: [],
    skippedFiles: [],
    targets,
    baseline,
    known,
    previous,
    earlier,
    ...aims,
    shard: { index: 0, count: 1 },
    signatures: settings.signatures ?? [],
    shrinkCalls: settings.shrinkCalls ?? SHRINK_CALLS,
    reduceCalls: settings.reduceCalls ?? REDUCE_CALLS,
    guidance: false,
    startRunner: (plan, id) =>
      farm?.startFarm(redis as string, plan, id, (message) => display.say(message)) ??
      new Pool(plan, specs, settings.jobs ?? DEFAULT_JOBS),
    ...workOf(out),
  };
  const summary = await untilInterrupted((signal) =>
    runCampaign(options, { signal, onStatus: (status) => display.show(status) }),
  ).finally(() => display.clear());
  if (json) printJson(summary);
  else printSummary(summary, out);
  const status = statusOf(summary, exitZero);
  // An archive with a case that cannot be read has not passed, and neither has a check that was cut short.
  return status === EXIT_DONE && options.cases && summary.gaps.length > 0 ? EXIT_BAD_INPUT : status;
}
