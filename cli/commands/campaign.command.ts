import { runCampaign } from '../../campaign/campaign.ts';
import { configJsonSchema, parseShard, settingsOf } from '../../campaign/config.ts';
import { readKnown } from '../../campaign/findings/known.ts';
import { Pool } from '../../campaign/worker/pool.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import { checkSelection } from '../../fuzz/variants/swarm.ts';
import { checkTargets } from '../../targets/spec.ts';
import { donorsFor, openCorpus } from '../campaign-corpus.ts';
import { DEFAULT_JOBS, machineFlags, withGreedyLists } from '../campaign-flags.ts';
import { ProgressDisplay, printSummary, statusOf } from '../campaign-output.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { durationFlag, generationFlags, integerFlag, jsonFlag, listFlag, textFlag, validationFlags } from '../flags.ts';
import { untilInterrupted } from '../interruption.ts';
import { printJson } from '../messages.ts';

const SHRINK_CALLS = 600;
const REDUCE_CALLS = 600;

function checkedPattern(pattern: string): { pattern: string } {
  try {
    new RegExp(pattern);
    return { pattern };
  } catch (error) {
    throw new InputError(`--signature: ${messageOf(error)}`);
  }
}

export default defineCommand({
  options: (parser) =>
    withGreedyLists(parser)
      .options({
        ...machineFlags,
        out: textFlag('The folder for findings and reports; a campaign that is there resumes'),
        corpus: listFlag('A folder of seed shaders, or one shader; repeatable (default: the built-in corpus)'),
        time: durationFlag('time', 'How long to search, such as 90s or 8h (default: until Ctrl-C)'),
        runs: integerFlag('runs', 'How many variants to try, in all shards together'),
        known: textFlag('A file of known bugs, which do not fail the campaign'),
        shard: textFlag('I/N: do every Nth run, and merge with `report`'),
        guidance: { type: 'boolean', describe: 'Steer by earlier runs; --no-guidance and --shard turn it off' },
        signature: listFlag('A pattern; failures whose log matches it are one bug; repeatable'),
        'shrink-calls': integerFlag('shrink-calls', `The most test calls to shrink one hit (default: ${SHRINK_CALLS})`),
        'reduce-calls': integerFlag(
          'reduce-calls',
          `The most test calls to reduce one module (default: ${REDUCE_CALLS})`,
        ),
        'exit-zero': { type: 'boolean', describe: 'Exit 0 even if there are new bugs' },
        'print-schema': { type: 'boolean', describe: 'Print the JSON schema of the config file' },
        ...jsonFlag,
        ...generationFlags,
        ...validationFlags,
      })
      .example('$0 --target spirv-opt --time 10m --out out', 'A tool on PATH')
      .example('$0 --target "cmd:mycc {in} -o {out}" --runs 1000 --out out', 'Any compiler'),

  async run(flags) {
    if (flags.printSchema) {
      printJson(configJsonSchema());
      return EXIT_DONE;
    }
    const { redis } = flags;
    const settings = settingsOf({ ...flags, signatures: flags.signature?.map(checkedPattern) });
    const { out, targets, length, only, except, portable } = settings;
    if (targets.length === 0) throw new InputError('name a compiler with --target, such as --target spirv-opt');
    if (!out) throw new InputError('name a folder for the results with --out');
    const shard = parseShard(flags.shard ?? '1/1');
    const generation = { length, only, except, portable: portable || undefined };
    checkSelection(generation);
    const known = settings.known === undefined ? [] : readKnown(settings.known);
    const farm = redis === undefined ? undefined : await import('../../campaign/farm/farm-runner.ts');
    if (!farm) await checkTargets(targets);
    const { corpus, skippedFiles } = openCorpus(settings, out);
    const donors = donorsFor(settings);

    const display = new ProgressDisplay();
    const summary = await untilInterrupted((signal) =>
      runCampaign(
        {
          out,
          randomSeed: settings.seed,
          generation,
          corpus,
          donors,
          skippedFiles,
          targets,
          known,
          shard,
          signatures: settings.signatures ?? [],
          shrinkCalls: settings.shrinkCalls ?? SHRINK_CALLS,
          reduceCalls: settings.reduceCalls ?? REDUCE_CALLS,
          guidance: shard.count === 1 && (settings.guidance ?? true),
          budget: { runs: settings.runs, timeMs: settings.time },
          startRunner: (plan, id) =>
            farm?.startFarm(redis as string, plan, id, (message) => display.say(message)) ??
            new Pool(plan, targets, settings.jobs ?? DEFAULT_JOBS),
        },
        { signal, onStatus: (status) => display.show(status) },
      ),
    ).finally(() => display.clear());
    if (flags.json) printJson(summary);
    else printSummary(summary, out);
    return statusOf(summary, flags.exitZero);
  },
});
