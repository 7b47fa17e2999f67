import { configJsonSchema, parseShard, settingsOf } from '../../campaign/config.ts';
import { checkSelection } from '../../fuzz/variants/swarm.ts';
import { programsFor, seedsFor } from '../campaign-corpus.ts';
import { judgingFlags, machineFlags, passesOf, signaturesOf, withGreedyLists } from '../campaign-flags.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { durationFlag, generationFlags, integerFlag, jsonFlag, listFlag, textFlag, validationFlags } from '../flags.ts';
import { printJson } from '../messages.ts';
import { runFromCommandLine } from '../running-campaigns.ts';

export default defineCommand({
  options: (parser) =>
    withGreedyLists(parser)
      .options({
        ...machineFlags,
        out: textFlag('The folder for findings and reports; a campaign that is there resumes'),
        corpus: listFlag('A folder of seed shaders, one shader, or builtin; repeatable (default: builtin)'),
        generate: { type: 'boolean', describe: 'Also test generated programs (default: on, unless --corpus is given)' },
        time: durationFlag('time', 'How long to search, such as 90s or 8h (default: until Ctrl-C)'),
        runs: integerFlag('runs', 'How many cases to try, in all shards together'),
        shard: textFlag('I/N: do every Nth run, and merge with `report`'),
        guidance: { type: 'boolean', describe: 'Steer by earlier runs; --no-guidance and --shard turn it off' },
        coverage: { type: 'boolean', describe: 'Steer by the edges of a target that was built with afl-clang-fast' },
        passes: textFlag('Aim spirv-opt at these passes, comma-separated and without their dashes'),
        ...judgingFlags,
        'print-schema': { type: 'boolean', describe: 'Print the JSON schema of the config file' },
        ...jsonFlag,
        ...generationFlags,
        ...validationFlags,
      })
      .example('$0 --target spirv-opt --time 10m --out out', 'A tool on PATH')
      .example('$0 --target "cmd:mycc {in} -o {out}" --runs 1000 --out out', 'Any compiler'),

  run(flags) {
    if (flags.printSchema) {
      printJson(configJsonSchema());
      return EXIT_DONE;
    }
    const settings = settingsOf({ ...flags, passes: passesOf(flags.passes), signatures: signaturesOf(flags) });
    const { length, only, except, portable } = settings;
    const shard = parseShard(flags.shard ?? '1/1');
    const generation = { length, only, except, portable: portable || undefined };
    checkSelection(generation);
    return runFromCommandLine(
      settings,
      flags,
      (out) => ({
        ...seedsFor(settings, out),
        ...programsFor(settings),
        generation,
        shard,
        guidance: shard.count === 1 && (settings.guidance ?? true),
        budget: { runs: settings.runs, timeMs: settings.time },
      }),
      { passes: settings.passes, coverage: settings.coverage },
    );
  },
});
