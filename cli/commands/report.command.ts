import { readKnown } from '../../campaign/findings/known.ts';
import { writeReport } from '../../campaign/report/merge.ts';
import { printSummary } from '../campaign-output.ts';
import { defineCommand, EXIT_BUG_FOUND, EXIT_DONE } from '../command.ts';
import { jsonFlag, textFlag } from '../flags.ts';
import { printJson } from '../messages.ts';

const MERGED_FOLDER = 'spvmorph-report';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('folders', { type: 'string', array: true, demandOption: true, describe: 'Campaigns or shards' })
      .options({
        out: textFlag(`Where the report goes (default: the one folder, or ${MERGED_FOLDER} for several)`),
        known: textFlag('A file of known bugs, in place of the one that the campaigns ran with'),
        'fail-on-new': { type: 'boolean', describe: 'Exit 1 if there are new bugs' },
        ...jsonFlag,
      }),

  run({ folders, out = folders.length === 1 ? folders[0] : MERGED_FOLDER, known, failOnNew, json }) {
    const summary = writeReport(folders, out, known === undefined ? undefined : readKnown(known));
    if (json) printJson(summary);
    else printSummary(summary, out);
    return failOnNew && summary.newFindings > 0 ? EXIT_BUG_FOUND : EXIT_DONE;
  },
});
