import { randomInt } from 'node:crypto';
import { writeBatch } from '../../case/batch-output.ts';
import { ModuleOutput, type Written } from '../../case/module-output.ts';
import { sequenceOf } from '../../case/origin.ts';
import { readDonors } from '../../corpus/donors.ts';
import { InputError } from '../../files/input-error.ts';
import { CaseArbitrary, type CaseOptions } from '../../fuzz/arbitrary.ts';
import { sampleAt } from '../../fuzz/random.ts';
import { onlySeed } from '../../fuzz/sources.ts';
import { STRATEGIES } from '../../fuzz/variants/generate.ts';
import { checkSelection, needsPinnedInputs } from '../../fuzz/variants/swarm.ts';
import { tuneEngineForBatches } from '../../process/engine-tuning.ts';
import { replay } from '../../replay/replayer.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { requireValidator, withOldestVulkan } from '../../spirv/validator/validator.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import {
  choiceFlag,
  generationFlags,
  integerFlag,
  jsonFlag,
  outputFlags,
  SHADER_FORMS,
  textFlag,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { openShader, openShaders } from '../inputs.ts';
import { counted, inform, printJson, warn } from '../messages.ts';
import { validateEachStep } from '../step-validation.ts';

const group = 'Generation:';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shaders', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: `${SHADER_FORMS}; several, or folders of them`,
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
        strategy: { ...choiceFlag('How the next kind is chosen', STRATEGIES), group },
        'fuzzing-target': { ...choiceFlag('wgsl keeps to what translators to WGSL take', ['spir-v', 'wgsl']), group },
        ...validationFlags,
      })
      .example('$0 in.spv -o out.spv', 'One variant')
      .example('$0 shaders --count 100 --out variants', 'Many'),

  async run(flags) {
    const { output, out, count = 1 } = flags;
    const isSingle =
      output !== undefined && out === undefined && flags.count === undefined && flags.shaders.length === 1;
    if (!isSingle && (out === undefined || output !== undefined)) {
      throw new InputError('give one shader and -o OUT.spv, or shaders and --count N --out DIR');
    }
    if (!isSingle) tuneEngineForBatches();
    const validation = validationOf(flags);
    const validate = flags.validate ? requireValidator('--validate', { inProcess: true }) : undefined;
    const shaders = isSingle ? [openShader(flags.shaders[0], validation)] : openShaders(flags.shaders, validation);
    const pinInputs = flags.pinInputs || needsPinnedInputs(flags);
    const donors = readDonors(flags.donors, validation, { report: warn }).map(({ module }) => module);
    // An empty list of donors is how spirv-fuzz is told to add no function.
    const except = donors.length > 0 || flags.only ? flags.except : [...(flags.except ?? []), 'add_function' as const];
    const options: CaseOptions = { ...flags, except, donors, pinInputs, wgsl: flags.fuzzingTarget === 'wgsl' };
    checkSelection(options);
    const seed = flags.seed ?? randomInt(2 ** 31);
    if (flags.seed === undefined) inform(`seed: ${seed}`);

    let entries = 0;
    const make = (index: number): Written => {
      const shader = shaders[index % shaders.length];
      const start = shader.bareCase();
      if (pinInputs && start.whyNotRun && index < shaders.length)
        warn(`${shader.path}: its inputs cannot be pinned: ${start.whyNotRun}`);
      const drawn = sampleAt(new CaseArbitrary([onlySeed(start)], options), seed, index);
      const { steps } = drawn;
      if (validate)
        replay(start.seed, steps, {
          afterStep: validateEachStep(steps, withOldestVulkan(validate, shader.words, validation)),
        });
      entries += steps.length;
      return { words: moduleOf(drawn), sequence: sequenceOf(drawn), from: start };
    };
    if (out === undefined) {
      new ModuleOutput(output as string, flags).write(make(0));
    } else {
      const stemOf = (index: number): string => `${shaders[index % shaders.length].name}-${index}`;
      writeBatch({ folder: out, count, stemOf, pattern: /-\d+$/, make, overwrite: flags.overwrite });
    }
    if (flags.json) printJson({ seed, variants: count, entries, output: output ?? out });
    else inform(`${output ?? out}: ${counted(count, 'variant')}, ${counted(entries, 'entry', 'entries')}`);
    return EXIT_DONE;
  },
});
