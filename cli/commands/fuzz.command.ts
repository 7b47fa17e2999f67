import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { withOrigin } from '../../case/origin.ts';
import { variantPaths, writeVariant } from '../../case/sequence-files.ts';
import { readDonors } from '../../corpus/donors.ts';
import { siblingPath } from '../../corpus/shader.ts';
import { InputError } from '../../files/input-error.ts';
import { makeFolder, writeAtomically } from '../../files/write.ts';
import { randomFor } from '../../fuzz/random.ts';
import { type GenerationOptions, generate, STRATEGIES } from '../../fuzz/variants/generate.ts';
import { checkSelection } from '../../fuzz/variants/swarm.ts';
import { replay } from '../../replay/replayer.ts';
import { requireValidator, withOldestVulkan } from '../../spirv/validator/validator.ts';
import { findTransformation } from '../../transformations/registry.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import {
  generationFlags,
  integerFlag,
  jsonFlag,
  outputFlags,
  textFlag,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { openShader, openShaders, refuseToOverwrite } from '../inputs.ts';
import { counted, inform, printJson } from '../messages.ts';
import type { PinnedShader } from '../pinning.ts';
import { validateEachStep } from '../step-validation.ts';

const group = 'Generation:';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shaders', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: '.spv or .spvasm files, or folders of them',
      })
      .options({
        ...outputFlags,
        count: integerFlag('count', 'How many variants to make, going round the shaders'),
        out: textFlag('The folder for --count'),
        validate: { type: 'boolean', describe: 'Run spirv-val after each step' },
        ...jsonFlag,
        ...generationFlags,
        'pin-inputs': {
          type: 'boolean',
          describe: 'Also use steps that hold only on the inputs written to OUT.inputs.json',
          group,
        },
        'all-kinds': { type: 'boolean', describe: 'Use every kind in every variant, not a random subset', group },
        strategy: { choices: STRATEGIES, describe: 'How the next kind is chosen', group },
        'fuzzing-target': {
          choices: ['spir-v', 'wgsl'] as const,
          describe: 'wgsl keeps to what translators to WGSL take',
          group,
        },
        ...validationFlags,
      })
      .example('$0 fuzz in.spv -o out.spv', 'One variant')
      .example('$0 fuzz shaders --count 100 --out variants', 'Many'),

  async run(flags) {
    const { output, out, count = 1 } = flags;
    const isSingle =
      output !== undefined && out === undefined && flags.count === undefined && flags.shaders.length === 1;
    if (!isSingle && (out === undefined || output !== undefined)) {
      throw new InputError('give one shader and -o OUT.spv, or shaders and --count N --out DIR');
    }
    const validation = validationOf(flags);
    const validate = flags.validate ? requireValidator('--validate', { inProcess: true }) : undefined;
    const opened = isSingle ? [openShader(flags.shaders[0], validation)] : openShaders(flags.shaders, validation);
    const pins = flags.pinInputs || flags.only?.some((kind) => findTransformation(kind)?.needsPinnedInputs);
    const shaders: PinnedShader[] = pins ? opened.map((await import('../pinning.ts')).pinned) : opened;
    const donors = readDonors(flags.donors, validation);
    // An empty list of donors is how spirv-fuzz is told to add no function.
    const except = donors.length > 0 || flags.only ? flags.except : [...(flags.except ?? []), 'add_function' as const];
    const options: GenerationOptions = { ...flags, except, donors, wgsl: flags.fuzzingTarget === 'wgsl' };
    checkSelection(options);
    if (isSingle && !flags.overwrite) refuseToOverwrite(flags.shaders, Object.values(variantPaths(output)));
    if (out !== undefined) makeFolder(out);
    const seed = flags.seed ?? randomInt(2 ** 31);
    if (flags.seed === undefined) inform(`seed: ${seed}`);

    let entries = 0;
    for (let index = 0; index < count; index++) {
      const shader = shaders[index % shaders.length];
      const { words, steps } = generate(shader, randomFor(seed, index), options);
      if (validate)
        replay(shader, steps, {
          afterStep: validateEachStep(steps, withOldestVulkan(validate, shader.words, validation)),
        });
      const path = output ?? join(out as string, `${shader.name}-${index}.spv`);
      writeVariant(path, words, withOrigin(shader.words, steps), { json: isSingle });
      if (shader.inputsJson) writeAtomically(siblingPath(path, '.inputs.json'), shader.inputsJson);
      entries += steps.length;
    }
    if (flags.json) printJson({ seed, variants: count, entries, output: output ?? out });
    else inform(`${output ?? out}: ${counted(count, 'variant')}, ${counted(entries, 'entry', 'entries')}`);
    return EXIT_DONE;
  },
});
