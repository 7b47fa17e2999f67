import { listFindings } from '../../campaign/findings/record.ts';
import { type Retrial, retry } from '../../campaign/findings/repro.ts';
import { firstLines } from '../../campaign/report/markdown.ts';
import { defineCommand, EXIT_BUG_FOUND, EXIT_DONE } from '../command.ts';
import { durationFlag, findingsPositional, integerFlag, jsonFlag, textFlag } from '../flags.ts';
import { counted, inform, printable, printJson } from '../messages.ts';

/** What `git bisect run` takes for "skip this commit". */
const EXIT_UNTESTABLE = 125;

const WORDING: Readonly<Record<Retrial['status'], string>> = {
  'still-there': 'still there',
  fixed: 'fixed',
  changed: 'fails in another way',
  untestable: 'cannot be tested',
};

export default defineCommand({
  options: (parser) =>
    parser
      .positional('findings', findingsPositional)
      .options({
        target: textFlag("Another compiler or build, in place of the finding's own"),
        timeout: durationFlag('timeout', "The time limit, in place of the finding's own"),
        retries: integerFlag('retries', 'For a flaky bug: try this many more times before calling it fixed'),
        'any-failure': { type: 'boolean', describe: 'Exit 1 also if the module now fails in another way' },
        ...jsonFlag,
      })
      .example('git bisect run sh -c "make || exit 125; $0 repro FINDING --target spirv-opt:./spirv-opt"', ''),

  async run(flags) {
    const folders = flags.findings.flatMap(listFindings);
    const retrials: Retrial[] = [];
    for (const folder of folders) {
      const retrial = await retry(folder, flags);
      const { status, detail, log, record } = retrial;
      retrials.push(retrial);
      if (log && folders.length === 1) inform(printable(firstLines(log, 40)));
      if (!flags.json) console.log(printable(`${WORDING[status]}: ${folder}: ${detail ?? record.signature}`));
    }
    const count = (wanted: Retrial['status']): number => retrials.filter(({ status }) => status === wanted).length;
    if (flags.json)
      printJson(
        retrials.map(({ folder, status, detail, record: { id, signature } }) => ({
          id,
          folder,
          signature,
          status,
          detail,
        })),
      );
    else if (folders.length !== 1)
      console.log(
        `${counted(folders.length, 'finding')}: ${count('fixed')} fixed, ${count('still-there')} still there`,
      );
    if (count('still-there') > 0 || (flags.anyFailure && count('changed') > 0)) return EXIT_BUG_FOUND;
    return count('untestable') > 0 ? EXIT_UNTESTABLE : EXIT_DONE;
  },
});
