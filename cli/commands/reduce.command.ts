import { writeAtomically } from '../../files/write.ts';
import { mayCrashValidator, reduce } from '../../replay/reduce/reduce.ts';
import { measure, type Reduced } from '../../replay/reduce/size.ts';
import { findValidator, withOldestVulkan } from '../../spirv/validator/validator.ts';
import { defineCommand } from '../command.ts';
import { jsonFlag, outputFlags, shaderPositional, validationFlags, validationOf } from '../flags.ts';
import { openShader, refuseToOverwrite } from '../inputs.ts';
import { counted, printJson, warn } from '../messages.ts';
import { minimise, minimisingFlags, TEST_HELP } from '../minimising.ts';

/** OpFunction, OpLabel, OpReturn and OpFunctionEnd. */
const EMPTY_FUNCTION = 4;

export default defineCommand({
  options: (parser) =>
    parser
      .positional('module', shaderPositional)
      .options({ ...outputFlags, ...minimisingFlags, ...jsonFlag, ...validationFlags })
      .demandOption('output')
      .epilogue(TEST_HELP),

  async run(flags, test) {
    const shader = openShader(flags.module, validationOf(flags));
    if (!flags.overwrite) refuseToOverwrite([flags.module], [flags.output]);
    const validate = findValidator({ inProcess: !mayCrashValidator(shader.words) });
    if (!validate)
      warn('spirv-val is not on PATH, so less is deleted and candidates may break rules that only it knows');
    const validation = validate ? withOldestVulkan(validate, shader.words, shader.validation) : shader.validation;

    const { result, calls, status } = await minimise<Reduced>(
      {
        input: flags.module,
        test,
        search: (isInteresting, options) =>
          reduce(shader.words, (words, signal) => isInteresting(measure(words), signal), {
            ...options,
            validate,
            validation,
          }),
        save: ({ words }) => writeAtomically(flags.output, words),
        sizeOf: ({ instructions }) => counted(instructions, 'instruction'),
      },
      flags,
    );
    const { outcome, flaky, instructions, codeInstructions } = result;
    if (codeInstructions <= EMPTY_FUNCTION) warn('a module with no code is already interesting; check the test');
    const before = measure(shader.words).instructions;
    if (flags.json) printJson({ outcome, before, instructions, calls, flaky, output: flags.output });
    return status;
  },
});
