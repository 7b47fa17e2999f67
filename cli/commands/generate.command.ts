import { randomInt } from 'node:crypto';
import { writeBatch } from '../../case/batch-output.ts';
import type { Written } from '../../case/module-output.ts';
import { ProgramArbitrary } from '../../fuzz/programs/arbitrary.ts';
import { PROGRAM_STAGES } from '../../fuzz/programs/policy.ts';
import { programSource } from '../../fuzz/programs/source.ts';
import { sampleAt } from '../../fuzz/random.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { choiceFlag, generationFlags, integerFlag, jsonFlag, outputFlags, textFlag } from '../flags.ts';
import { counted, inform, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .options({
        count: integerFlag('count', 'How many programs to write; 1 by default'),
        out: textFlag('The folder for program-<index>.spv and program-<index>.inputs.json'),
        overwrite: outputFlags.overwrite,
        ...jsonFlag,
        seed: generationFlags.seed,
        stage: { ...choiceFlag('Only programs of this stage', PROGRAM_STAGES), group: 'Generation:' },
        'target-env': {
          ...textFlag('The environment that programs are valid for; by default each has its own Vulkan version'),
          group: 'Generation:',
        },
      })
      .demandOption('out')
      .example('$0 --count 100 --out programs', 'A hundred programs of all stages'),

  run({ count = 1, out, overwrite, json, stage, targetEnv, seed: given }) {
    const programs = new ProgramArbitrary(programSource({ stage, targetEnv }));
    const seed = given ?? randomInt(2 ** 31);
    if (given === undefined) inform(`seed: ${seed}`);
    const make = (index: number): Written => {
      const from = sampleAt(programs, seed, index);
      return { words: from.seed.words, from };
    };
    writeBatch({
      folder: out,
      count,
      stemOf: (index) => `program-${index}`,
      pattern: /^program-\d+$/,
      lacksSequences: true,
      make,
      overwrite,
    });
    if (json) printJson({ seed, programs: count, output: out });
    else inform(`${out}: ${counted(count, 'program')}`);
    return EXIT_DONE;
  },
});
