import { runCampaign } from '../../campaign/campaign.ts';
import { configJsonSchema, parseShard, type Settings, settingsOf } from '../../campaign/config.ts';
import { readKnown } from '../../campaign/known.ts';
import { Pool } from '../../campaign/worker/pool.ts';
import { builtInCorpusFolder, listShaders, readShader, type Shader } from '../../corpus/shader.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import { readDonors } from '../../fuzz/donors.ts';
import { checkSelection } from '../../fuzz/swarm.ts';
import { prepareOracle } from '../../interpreter/oracle.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { checkTargets } from '../../targets/spec.ts';
import { requireValidator, withOldestVulkan } from '../../targets/validator.ts';
import { DEFAULT_JOBS, machineFlags, untilInterrupted, withGreedyLists } from '../campaign-flags.ts';
import { ProgressDisplay, printSummary } from '../campaign-output.ts';
import { defineCommand, EXIT_BUG_FOUND, EXIT_DONE } from '../command.ts';
import {
  durationFlag,
  generationFlags,
  integerFlag,
  jsonFlag,
  listFlag,
  textFlag,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { openShaders } from '../inputs.ts';
import { printJson, warn } from '../messages.ts';

const SHRINK_CALLS = 600;
const REDUCE_CALLS = 600;
/** Of a large corpus, only this many shaders, evenly spread, are the default donors. */
const MAX_DONORS = 200;

function hasFittingInputs(shader: Shader): boolean {
  try {
    if (shader.overrides) prepareOracle(shader);
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`skipped ${error.message}`);
    return false;
  }
}

/** Each shader with the environment that it and its variants are held to, and the files that were left out. */
function openCorpus(settings: Settings): { shaders: Shader[]; skippedFiles: string[] } {
  const validation = validationOf(settings);
  const validate = requireValidator('A campaign', { inProcess: true });
  const files = (settings.corpus ?? [builtInCorpusFolder()]).flatMap((path) => listShaders(path));
  // The built-in shaders need no vetting, but some are too new for an old --target-env or an old spirv-val.
  const opened = settings.corpus
    ? openShaders(settings.corpus, validation).filter(hasFittingInputs)
    : files.map((file) => readShader(file)).filter(({ words }) => !validate(words, validation));
  if (opened.length === 0) throw new InputError('no shader of the corpus can be used with these flags');
  const paths = new Set(opened.map(({ path }) => path));
  return {
    shaders: opened.map((shader) => ({ ...shader, validation: withOldestVulkan(validate, shader.words, validation) })),
    skippedFiles: settings.corpus ? files.filter((file) => !paths.has(file)) : [],
  };
}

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
          `The most test calls to reduce one crash (default: ${REDUCE_CALLS})`,
        ),
        'exit-zero': { type: 'boolean', describe: 'Exit 0 even if there are new bugs' },
        'print-schema': { type: 'boolean', describe: 'Print the JSON schema of the config file' },
        ...jsonFlag,
        ...generationFlags,
        ...validationFlags,
      })
      .example('$0 campaign --target spirv-opt --time 10m --out out', 'A tool on PATH')
      .example('$0 campaign --target "cmd:mycc {in} -o {out}" --runs 1000 --out out', 'Any compiler'),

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
    const { shaders, skippedFiles } = openCorpus(settings);
    const donors = settings.donors
      ? readDonors(settings.donors, validationOf(settings)).map(writeModule)
      : shaders.filter((_, at) => at % Math.ceil(shaders.length / MAX_DONORS) === 0).map(({ words }) => words);

    const display = new ProgressDisplay();
    const summary = await untilInterrupted((signal) =>
      runCampaign(
        {
          out,
          seed: settings.seed,
          generation,
          shaders,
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
    return summary.newFindings > 0 && !flags.exitZero ? EXIT_BUG_FOUND : EXIT_DONE;
  },
});
