import { requireReference } from '../../case/reference.ts';
import { InputError } from '../../files/input-error.ts';
import { checkOutputPath } from '../../files/output-guard.ts';
import { readParsed } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { type Execution, executeOnAll, parseExecutor } from '../../judge/executors.ts';
import { pictureOf } from '../../judge/pictures.ts';
import { defineCommand, EXIT_BUG_FOUND, EXIT_DONE } from '../command.ts';
import {
  durationFlag,
  jsonFlag,
  listFlag,
  outputFlags,
  shaderPositional,
  textFlag,
  validationFlags,
  validationOf,
} from '../flags.ts';
import { openShader } from '../inputs.ts';
import { inform, print, printJson } from '../messages.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

function verdictOf({ on, failure, difference }: Execution, first: string | undefined): string {
  if (failure) return `${on}: ${failure.kind}: ${failure.log}`;
  return difference ? `${on} disagrees with ${first}: ${difference.message}` : `${on} agrees with ${first}`;
}

export default defineCommand({
  options: (parser) =>
    parser.positional('shader', shaderPositional).options({
      on: listFlag('interpreter (the default), vulkan or vulkan:ICD.json; repeat it to compare them'),
      inputs: textFlag('A file of inputs, in place of NAME.inputs.json beside the shader'),
      png: textFlag('Save the picture: the first colour output or storage image'),
      overwrite: outputFlags.overwrite,
      timeout: durationFlag('timeout', 'How long a driver may take (default 30s)'),
      ...jsonFlag,
      ...validationFlags,
    }),

  async run(parsed) {
    const { inputs, png } = parsed;
    const executors = (parsed.on ?? ['interpreter']).map(parseExecutor);
    const opened = openShader(parsed.shader, validationOf(parsed));
    const shader = inputs === undefined ? opened : { ...opened, overrides: readParsed(inputs, overridesFromJson) };
    const oracle = requireReference(shader);
    if (png !== undefined) {
      checkOutputPath(png, { mayReplaceInput: parsed.overwrite });
      if (!pictureOf(oracle, oracle.expected))
        throw new InputError(`${shader.path}: --png needs a colour output or a storage image`);
    }

    const executions = await executeOnAll(executors, shader, oracle, parsed.timeout ?? DEFAULT_TIMEOUT_MS);
    const first = executions.find(({ outputs }) => outputs);
    const agree = executions.every(({ failure, difference }) => !failure && !difference);
    if (png !== undefined && first?.outputs) writeAtomically(png, pictureOf(oracle, first.outputs) as Uint8Array);
    if (parsed.json) {
      const results = executions.map(({ outputs, ...rest }) => ({
        ...rest,
        outputs: outputs && oracle.describe(outputs),
      }));
      printJson({ shader: shader.path, stage: oracle.interface.stage, agree, results });
    } else {
      for (const { on, device } of executions) if (device) inform(`${on}: ${device}`);
      if (first?.outputs) print(oracle.describe(first.outputs).trimEnd());
      for (const execution of executions) if (execution !== first) print(verdictOf(execution, first?.on));
    }
    return agree ? EXIT_DONE : EXIT_BUG_FOUND;
  },
});
