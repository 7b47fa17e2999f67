import { addKnown } from '../../campaign/findings/known.ts';
import { listFindings, readRecord } from '../../campaign/findings/record.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { findingsPositional, jsonFlag, textFlag } from '../flags.ts';
import { print, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    parser.positional('findings', findingsPositional).options({
      known: { ...textFlag('The file of known bugs; it is created if need be'), demandOption: true },
      note: textFlag('A remark to keep with them'),
      link: textFlag('Their address in a bug tracker'),
      ...jsonFlag,
    }),

  run({ findings, known, note, link, json }) {
    const records = findings.flatMap((path) => listFindings(path)).map(readRecord);
    const added = addKnown(known, records, { note, link });
    const rows = records.map(({ id, signature }, at) => ({ id, signature, added: added[at] }));
    if (json) printJson(rows);
    else for (const row of rows) print(`${row.added ? 'added' : 'already known'}: ${row.signature}`);
    return EXIT_DONE;
  },
});
