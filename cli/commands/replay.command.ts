import { readBatchList } from '../../case/batch-list.ts';
import { writeBatch } from '../../case/batch-output.ts';
import { ModuleOutput, type Written } from '../../case/module-output.ts';
import { derivedFrom } from '../../case/origin.ts';
import { InputError, unlessBadInput } from '../../files/input-error.ts';
import { tuneEngineForBatches } from '../../process/engine-tuning.ts';
import { type Remark, replay } from '../../replay/replayer.ts';
import { defineCommand, EXIT_BAD_INPUT, EXIT_DONE } from '../command.ts';
import {
  anySeedFlag,
  integerFlag,
  jsonFlag,
  outputFlags,
  SHADER_FORMS,
  textFlag,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { type OpenedShader, openSequence, openShader } from '../inputs.ts';
import { counted, inform, printJson, warn } from '../messages.ts';
import { validateEachStep } from '../step-validation.ts';

interface Settings {
  readonly range?: number | undefined;
  readonly validate?: boolean | undefined;
  readonly strict?: boolean | undefined;
  readonly verbose?: boolean | undefined;
  readonly anySeed?: boolean | undefined;
}

interface Report {
  readonly entries: number;
  readonly applied: number;
  readonly skipped: readonly Remark[];
  readonly hazards: readonly Remark[];
}

const spell = ({ index, kind, reason }: Remark): string => `entry ${index} (${kind}): ${reason}`;

function replayFile(shader: OpenedShader, path: string, settings: Settings): { report: Report; written: Written } {
  const { sequence, start } = openSequence(path, shader, settings.anySeed);
  const { entries } = sequence;
  const afterStep = settings.validate ? validateEachStep(entries, shader.validation) : undefined;
  const { words, applied, skipped, hazards } = replay(start.seed, entries, { range: settings.range, afterStep });
  for (const remark of skipped) {
    if (remark.kind === 'unknown') warn(`${path}: skipped entry ${remark.index}: ${remark.reason}`);
    else if (settings.verbose) inform(`${path}: skipped ${spell(remark)}`);
  }
  if (settings.strict && skipped.length > 0) {
    throw new InputError(
      `${path}: ${counted(skipped.length, 'entry', 'entries')} skipped, the first being ${spell(skipped[0])}`,
    );
  }
  if (settings.verbose) for (const remark of hazards) warn(`${path}: hazard in ${spell(remark)}`);
  return {
    report: { entries: entries.length, applied: applied.length, skipped, hazards },
    written: { words, sequence: derivedFrom(sequence, { ...start, steps: applied }), from: start },
  };
}

function summarise(reports: readonly Report[], { verbose }: Settings): void {
  const total = (count: (report: Report) => number): number => reports.reduce((sum, report) => sum + count(report), 0);
  const [skipped, hazards] = [total((report) => report.skipped.length), total((report) => report.hazards.length)];
  if (hazards > 0 && !verbose) {
    warn(
      `${counted(hazards, 'step has', 'steps have')} a hazard and may change meaning or break Vulkan's rules; --verbose says which`,
    );
  }
  const applied = `applied ${total((report) => report.applied)} of ${counted(
    total((report) => report.entries),
    'entry',
    'entries',
  )}`;
  inform(`${applied}, skipped ${skipped}${skipped > 0 && !verbose ? '; --verbose says why' : ''}`);
}

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', { type: 'string', describe: SHADER_FORMS })
      .positional('sequence', { type: 'string', describe: 'A sequence, binary or JSON' })
      .options({
        ...outputFlags,
        batch: textFlag('A JSON array of {"seed", "case"} paths, relative to it'),
        out: textFlag('The folder for --batch'),
        range: integerFlag('range', 'Only the first N entries; -N means all but the last N', Number.MIN_SAFE_INTEGER),
        validate: { type: 'boolean', describe: 'Run spirv-val after each step' },
        strict: { type: 'boolean', describe: 'Treat a skipped entry as an error' },
        verbose: { type: 'boolean', describe: 'Say why each entry was skipped, and name each hazard' },
        ...anySeedFlag,
        ...jsonFlag,
        ...validationFlags,
      }),

  run(flags) {
    const { shader, sequence, output, batch, out } = flags;
    const validation = validationOf(flags);
    const open = (path: string): OpenedShader => openShader(path, validation, { isForSequence: true });
    if (
      shader !== undefined &&
      sequence !== undefined &&
      output !== undefined &&
      batch === undefined &&
      out === undefined
    ) {
      const { report, written } = replayFile(open(shader), sequence, flags);
      new ModuleOutput(output, flags).write(written);
      summarise([report], flags);
      if (flags.json) printJson(report);
      return EXIT_DONE;
    }
    if (batch === undefined || out === undefined || shader !== undefined || output !== undefined) {
      throw new InputError('give SHADER SEQUENCE -o OUT.spv, or --batch LIST.json --out DIR');
    }
    tuneEngineForBatches();
    const cases = readBatchList(batch);
    // First, as starting spirv-val costs the more the larger this process has grown.
    const seeds = new Map(
      [...new Set(cases.map(({ seed }) => seed))].map((path) => [path, unlessBadInput(() => open(path))]),
    );
    const results: (Report | { error: string })[] = [];
    const make = (index: number): Written | undefined => {
      const paths = cases[index];
      try {
        const seed = seeds.get(paths.seed) ?? open(paths.seed);
        const { report, written } = replayFile(seed, paths.case, flags);
        results[index] = report;
        return written;
      } catch (error) {
        // One bad case does not cost the others their results.
        if (!(error instanceof InputError)) throw error;
        inform(`spvmorph: case ${index}: ${error.message}`);
        results[index] = { error: error.message };
        return undefined;
      }
    };
    writeBatch({
      folder: out,
      count: cases.length,
      stemOf: String,
      pattern: /^\d+$/,
      make,
      overwrite: flags.overwrite,
    });
    const reports = results.filter((result) => 'entries' in result);
    summarise(reports, flags);
    if (flags.json) printJson(results);
    return reports.length === results.length ? EXIT_DONE : EXIT_BAD_INPUT;
  },
});
