import { join } from 'node:path';
import { ModuleOutput } from '../../case/module-output.ts';
import { derivedFrom } from '../../case/origin.ts';
import { isFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { replay } from '../../replay/replayer.ts';
import { shrink } from '../../replay/shrink.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import type { Replayable } from '../../replay/workbench.ts';
import { findValidator } from '../../spirv/validator/validator.ts';
import { defineCommand } from '../command.ts';
import { anySeedFlag, jsonFlag, outputFlags, SHADER_FORMS, validationFlags, validationOf } from '../flags.ts';
import { openSequence, openShader } from '../inputs.ts';
import { counted, printJson, warn } from '../messages.ts';
import { type Minimisation, minimiseWithTest, minimisingFlags, Progress, TEST_HELP } from '../minimising.ts';
import { validateEachStep } from '../step-validation.ts';
import { noteCommand } from '../user-test.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', {
        type: 'string',
        demandOption: true,
        describe: `${SHADER_FORMS}; or a finding's folder`,
      })
      .positional('sequence', { type: 'string', describe: 'A sequence, binary or JSON' })
      .options({
        ...outputFlags,
        ...minimisingFlags,
        validate: { type: 'boolean', describe: 'Run spirv-val after each step of the input, and on each candidate' },
        ...anySeedFlag,
        ...jsonFlag,
        ...validationFlags,
      })
      .demandOption('output')
      .epilogue(TEST_HELP),

  async run(flags, test) {
    const isFinding = flags.sequence === undefined;
    if (isFinding && !isFolder(flags.shader))
      throw new InputError("give a shader and its sequence, or a finding's folder");
    if (test.length > 0 && (flags.target ?? flags.config) !== undefined)
      throw new InputError('give --target or -- TEST, not both');
    const onTarget = isFinding || flags.target || flags.config ? await import('../minimising-on-target.ts') : undefined;
    const finding = isFinding ? onTarget?.readFinding(flags.shader) : undefined;
    const spec = test.length === 0 ? onTarget?.chooseTarget(flags, finding) : undefined;
    const input = flags.sequence ?? join(flags.shader, 'variant.transformations');
    const validation = { ...finding?.record.validation, ...validationOf(flags) };
    const shader = openShader(finding ? join(flags.shader, 'seed.spv') : flags.shader, validation, {
      isForSequence: true,
    });
    const { sequence, start } = openSequence(input, shader, flags.anySeed);
    const { entries } = sequence;
    const afterStep = flags.validate ? validateEachStep(entries, validation) : undefined;
    const { words, applied, skipped, hazards } = replay(start.seed, entries, { afterStep });
    if (skipped.length > 0)
      warn(`${counted(skipped.length, 'entry does', 'entries do')} not apply; \`replay --verbose\` says why`);
    if (hazards.length > 0)
      warn(`${counted(hazards.length, 'step has', 'steps have')} a hazard and may change meaning`);

    noteCommand(test);
    const output = new ModuleOutput(flags.output, flags);
    const before = output.earlierSequence?.entries;
    const again = before && before.length < applied.length ? replay(start.seed, before) : undefined;
    const job: Minimisation<Replayable> = {
      input,
      output,
      earlier: again?.skipped.length === 0 ? { words: again.words, steps: again.applied } : undefined,
      writtenOf: (best) => ({
        words: best.words,
        sequence: derivedFrom(sequence, { ...start, steps: best.steps }),
        from: start,
      }),
      sizeOf: ({ steps }) => steps.length,
      unit: ['entry', 'entries'],
    };
    output.check(job.writtenOf({ words, steps: applied }), { willChange: true });

    // A second line of defence: a test that takes an invalid module for the bug must never be shown one.
    const validate = findValidator({ inProcess: true });
    const guard = validate?.(words, validation) === undefined ? validate : undefined;
    const { result, status } = await (onTarget && spec
      ? onTarget.withMinimiser(
          { spec, given: { ...start, steps: applied }, finding, name: input },
          async (minimiser) => {
            const progress = new Progress(job);
            await progress.keepEarlierIf((earlier) => minimiser.holdsFor({ ...start, steps: earlier.steps }));
            const onProgress = ({ best, improved }: { best: Replayable; improved: boolean }): void =>
              progress.show(best, improved, minimiser.calls);
            await minimiser.shrink({ maxCalls: flags.stepLimit, onProgress });
            const { best, outcome, calls } = minimiser;
            if (outcome === 'not-interesting') throw new InputError(`${input}: the failure has stopped showing`);
            return progress.finish({ words: moduleOf(best), steps: best.steps, outcome, calls, flaky: false });
          },
        )
      : minimiseWithTest(
          job,
          test,
          (isInteresting, options) =>
            shrink(
              start.seed,
              entries,
              async (next, signal) => !guard?.(next.words, validation) && isInteresting(next, signal),
              options,
            ),
          flags,
        ));
    const { outcome, flaky, steps, calls } = result;
    if (steps.length === 0)
      warn(`${flags.shader}: the bare seed is already interesting; check the test, or try \`spvmorph reduce\``);
    if (flags.json)
      printJson({ outcome, before: entries.length, entries: steps.length, calls, flaky, output: flags.output });
    return status;
  },
});
