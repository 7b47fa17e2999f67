import { readKnown } from '../../campaign/findings/known.ts';
import { writeReport } from '../../campaign/report/merge.ts';
import { printSummary, statusOf } from '../campaign-output.ts';
import { defineCommand, EXIT_BAD_INPUT, EXIT_DONE } from '../command.ts';
import { jsonFlag, textFlag } from '../flags.ts';
import { inform, printJson } from '../messages.ts';

const MERGED_FOLDER = 'spvmorph-report';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('folders', { type: 'string', array: true, demandOption: true, describe: 'Campaigns or shards' })
      .options({
        out: textFlag(`Where the report goes (default: the one folder, or ${MERGED_FOLDER} for several)`),
        known: textFlag('A file of known bugs, in place of the one that the campaigns ran with'),
        'fail-on-new': {
          type: 'boolean',
          describe: 'Exit 1 if there are new bugs, and 2 if a target or a shard went untested',
        },
        overwrite: { type: 'boolean', describe: 'Replace a report of other campaigns' },
        ...jsonFlag,
      }),

  run({ folders, out = folders.length === 1 ? folders[0] : MERGED_FOLDER, known, failOnNew, overwrite, json }) {
    const summary = writeReport(folders, out, { known: known === undefined ? undefined : readKnown(known), overwrite });
    if (json) printJson(summary);
    else printSummary(summary, out);
    if (!failOnNew) return EXIT_DONE;
    const status = statusOf(summary);
    if (status !== EXIT_DONE || summary.gaps.length === 0) return status;
    inform(`spvmorph: ${summary.gaps.join(', and ')}`);
    return EXIT_BAD_INPUT;
  },
});
