import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Case } from '../../case/case.ts';
import { ModuleOutput } from '../../case/module-output.ts';
import { vetModule } from '../../corpus/shader.ts';
import { wordsOfShaderFile } from '../../corpus/shader-formats.ts';
import { isFolder } from '../../files/folders.ts';
import { InputError, unlessBadInput } from '../../files/input-error.ts';
import { statOf } from '../../files/output-guard.ts';
import { reduce, rulesForReducing } from '../../replay/reduce/reduce.ts';
import { measure, type Reduced } from '../../replay/reduce/size.ts';
import { defineCommand } from '../command.ts';
import { jsonFlag, outputFlags, SHADER_FORMS, validationFlags, validationOf } from '../flags.ts';
import { openShader } from '../inputs.ts';
import { printJson, warn } from '../messages.ts';
import { type Minimisation, minimiseWithTest, minimisingFlags, Progress, TEST_HELP } from '../minimising.ts';
import { noteCommand } from '../user-test.ts';

/** OpFunction, OpLabel, OpReturn and OpFunctionEnd. */
const EMPTY_FUNCTION = 4;

/** The valid module that an earlier run left in the output. */
function earlierResult(
  path: string,
  { validate, validation }: ReturnType<typeof rulesForReducing>,
): Reduced | undefined {
  if (!statOf(path)?.isFile()) return undefined;
  return unlessBadInput(() => {
    const words = wordsOfShaderFile(readFileSync(path), extname(path));
    vetModule(words, validation, validate);
    return measure(words);
  });
}

export default defineCommand({
  options: (parser) =>
    parser
      .positional('module', {
        type: 'string',
        demandOption: true,
        describe: `${SHADER_FORMS}; or a finding's folder`,
      })
      .options({ ...outputFlags, ...minimisingFlags, ...jsonFlag, ...validationFlags })
      .demandOption('output')
      .epilogue(TEST_HELP),

  async run(flags, test) {
    const isFinding = isFolder(flags.module);
    if (test.length > 0 && (flags.target ?? flags.config) !== undefined)
      throw new InputError('give --target or -- TEST, not both');
    const onTarget = isFinding || flags.target || flags.config ? await import('../minimising-on-target.ts') : undefined;
    const finding = isFinding ? onTarget?.readFinding(flags.module) : undefined;
    const spec = test.length === 0 ? onTarget?.chooseTarget(flags, finding) : undefined;
    const input = finding ? join(flags.module, 'variant.spv') : flags.module;
    const shader = openShader(input, { ...finding?.record.validation, ...validationOf(flags) });
    const rules = rulesForReducing(shader.words, shader.validation);
    if (!rules.validate)
      warn('spirv-val is not on PATH, so less is deleted and candidates may break rules that only it knows');

    noteCommand(test);
    const output = new ModuleOutput(flags.output, flags);
    const before = measure(shader.words).instructions;
    const earlier = earlierResult(flags.output, rules);
    /** For a wrong result, the inputs on which the reduced module shows it. */
    let from: Case | undefined;
    const job: Minimisation<Reduced> = {
      input,
      output,
      earlier: earlier && earlier.instructions < before ? earlier : undefined,
      writtenOf: ({ words }) => ({ words, from }),
      sizeOf: ({ instructions }) => instructions,
      unit: ['instruction'],
    };
    output.check({ words: shader.words });

    const { result, status } = await (onTarget && spec
      ? onTarget.withMinimiser(
          { spec, given: finding?.case ?? shader.bareCase(), finding, name: input },
          async (minimiser) => {
            const progress = new Progress(job);
            await progress.keepEarlierIf(({ words }) => minimiser.holdsFor(minimiser.candidateOf(words)));
            await minimiser.shrink({ maxCalls: 0 });
            const onProgress = ({ best, improved }: { best: Reduced; improved: boolean }): void => {
              const candidate = improved ? minimiser.candidateOf(best.words) : from;
              from = candidate?.inputSets.length ? candidate : undefined;
              progress.show(best, improved, minimiser.calls);
            };
            const reduced = await minimiser.reduce({ maxCalls: flags.stepLimit, onProgress });
            if (reduced.outcome === 'not-interesting')
              throw new InputError(`${input}: the failure has stopped showing`);
            return progress.finish({ ...reduced, calls: minimiser.calls });
          },
        )
      : minimiseWithTest(
          job,
          test,
          (isInteresting, options) =>
            reduce(shader.words, (words, signal) => isInteresting(measure(words), signal), { ...options, ...rules }),
          flags,
        ));
    const { outcome, flaky, calls, instructions, codeInstructions } = result;
    if (codeInstructions <= EMPTY_FUNCTION) warn('a module with no code is already interesting; check the test');
    if (flags.json) printJson({ outcome, before, instructions, calls, flaky, output: flags.output });
    return status;
  },
});
