import { derivedFrom } from '../../case/origin.ts';
import { variantPaths, writeVariant } from '../../case/sequence-files.ts';
import { replay } from '../../replay/replayer.ts';
import { shrink } from '../../replay/shrink.ts';
import type { Replayable } from '../../replay/workbench.ts';
import { findValidator } from '../../spirv/validator/validator.ts';
import { defineCommand } from '../command.ts';
import {
  anySeedFlag,
  jsonFlag,
  outputFlags,
  sequencePositional,
  shaderPositional,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { openSequence, openShader, refuseToOverwrite } from '../inputs.ts';
import { counted, printJson, warn } from '../messages.ts';
import { minimise, minimisingFlags, TEST_HELP } from '../minimising.ts';
import { validateEachStep } from '../step-validation.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', shaderPositional)
      .positional('sequence', sequencePositional)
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
    const shader = openShader(flags.shader, validationOf(flags));
    const sequence = openSequence(flags.sequence, shader, flags.anySeed);
    const { entries } = sequence;
    if (!flags.overwrite) refuseToOverwrite([flags.shader, flags.sequence], Object.values(variantPaths(flags.output)));
    const afterStep = flags.validate ? validateEachStep(entries, shader.validation) : undefined;
    const { words, skipped, hazards } = replay(shader, entries, { afterStep });
    if (skipped.length > 0)
      warn(`${counted(skipped.length, 'entry does', 'entries do')} not apply; \`replay --verbose\` says why`);
    if (hazards.length > 0)
      warn(`${counted(hazards.length, 'step has', 'steps have')} a hazard and may change meaning`);
    // A second line of defence: a test that takes an invalid module for the bug must never be shown one.
    const validate = findValidator({ inProcess: true });
    const guard = validate?.(words, shader.validation) === undefined ? validate : undefined;

    const { result, calls, status } = await minimise<Replayable>(
      {
        input: flags.sequence,
        test,
        search: (isInteresting, options) =>
          shrink(
            shader,
            entries,
            async (candidate, signal) =>
              !guard?.(candidate.words, shader.validation) && isInteresting(candidate, signal),
            options,
          ),
        save: (best) => writeVariant(flags.output, best.words, derivedFrom(sequence, shader.words, best.steps)),
        sizeOf: ({ steps }) => counted(steps.length, 'entry', 'entries'),
      },
      flags,
    );
    const { outcome, flaky, steps } = result;
    if (steps.length === 0)
      warn(`${flags.shader}: the bare seed is already interesting; check the test, or try \`spvmorph reduce\``);
    if (flags.json)
      printJson({ outcome, before: entries.length, entries: steps.length, calls, flaky, output: flags.output });
    return status;
  },
});
