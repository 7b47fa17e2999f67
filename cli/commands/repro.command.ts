import { settingsOf } from '../../campaign/config.ts';
import { listFindings } from '../../campaign/findings/record.ts';
import { readFinding, reproduce, specFor } from '../../campaign/findings/repro.ts';
import { firstLines } from '../../campaign/report/markdown.ts';
import type { Retrial } from '../../judge/retrial.ts';
import { defineCommand, EXIT_BUG_FOUND, EXIT_DONE } from '../command.ts';
import { durationFlag, findingsPositional, integerFlag, jsonFlag, textFlag } from '../flags.ts';
import { counted, inform, print, printJson } from '../messages.ts';

/** What `git bisect run` takes for "skip this commit", and for "stop". */
const EXIT_UNTESTABLE = 125;
const EXIT_BAD_USAGE = 128;

const WORDING: Readonly<Record<Retrial['status'], string>> = {
  fixed: 'fixed',
  'still-there': 'still there',
  changed: 'fails in another way',
  untestable: 'cannot be tested',
};

export default defineCommand({
  badInputStatus: EXIT_BAD_USAGE,

  options: (parser) =>
    parser
      .positional('findings', findingsPositional)
      .options({
        target: textFlag("The compiler to try; by default one of the finding's type, found as a campaign finds it"),
        config: textFlag("Your config file, from which the finding's target is taken by its name"),
        timeout: durationFlag('timeout', "The time limit, in place of the finding's own"),
        retries: integerFlag('retries', 'Try this many more times before calling it fixed (default: by its rate)'),
        'any-failure': { type: 'boolean', describe: 'Exit 1 also if the module now fails in another way' },
        ...jsonFlag,
      })
      .example('git bisect run sh -c "make || exit 125; $0 FINDING --target spirv-opt:./spirv-opt"', ''),

  async run(flags) {
    const { target, config, timeout } = flags;
    const configured = config === undefined ? undefined : settingsOf({ config }).targets;
    // Every mistake in the usage shows before anything is run.
    const findings = flags.findings
      .flatMap((path) => listFindings(path))
      .map(readFinding)
      .map((finding) => ({ finding, spec: specFor(finding, { target, configured, timeout }) }));
    const rows = [];
    for (const { finding, spec } of findings) {
      const { folder, record } = finding;
      const { status, detail, log } = await reproduce(finding, spec, flags.retries);
      rows.push({ id: record.id, folder, signature: record.signature, status, detail });
      if (log && findings.length === 1) inform(firstLines(log, 40));
      if (!flags.json) print(`${WORDING[status]}: ${folder}: ${detail ?? record.signature}`);
    }
    const statuses = rows.map(({ status }) => status);
    const totals = Object.entries(WORDING).map(
      ([wanted, words]) => `${statuses.filter((status) => status === wanted).length} ${words}`,
    );
    if (flags.json) printJson(rows);
    else if (rows.length !== 1) print(`${counted(rows.length, 'finding')}: ${totals.join(', ')}`);
    if (statuses.includes('still-there') || (flags.anyFailure && statuses.includes('changed'))) return EXIT_BUG_FOUND;
    return statuses.includes('untestable') ? EXIT_UNTESTABLE : EXIT_DONE;
  },
});
