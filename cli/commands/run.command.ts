import { InputError } from '../../files/input-error.ts';
import { checkOutputPath } from '../../files/output-guard.ts';
import { readParsed } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { prepareOracle } from '../../interpreter/oracle.ts';
import { type Execution, executeOnAll, executeUnjudged, parseExecutor } from '../../judge/executors.ts';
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
import { inform, print, printJson, warn } from '../messages.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

function verdictOf({ on, failure, difference }: Execution, first: string | undefined): string {
  if (failure) return `${on}: ${failure.kind}: ${failure.log}`;
  return difference ? `${on} disagrees with ${first}: ${difference.message}` : `${on} agrees with ${first}`;
}

/** The lines of a later execution that hold a number which is not compared, and which the first does not have. */
function ownLinesOf({ on, text = '' }: Execution, first: Execution | undefined): string[] {
  const known = new Set(linesOf(first?.text ?? '').map((line) => line.replaceAll('?', '')));
  const own = linesOf(text).filter((line) => line.includes('?') && !known.has(line.replaceAll('?', '')));
  return own.length === 0
    ? []
    : [`${on} also gives, where numbers are not compared:`, ...own.map((line) => `  ${line}`)];
}

/** Each with the name of its output in front. */
function linesOf(text: string): string[] {
  return text.split(/^(?=\S)/m).flatMap((output) => {
    const [name, ...lines] = output.trimEnd().split('\n');
    return lines.map((line) => `${name}, ${line.trim()}`);
  });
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
    const oracle = prepareOracle(shader);
    const { workload } = oracle;
    if (png !== undefined) {
      checkOutputPath(png, { mayReplaceInput: parsed.overwrite });
      if (workload && !pictureOf(workload, new Map()))
        throw new InputError(`${shader.path}: --png needs a colour output or a storage image`);
    }

    const timeMs = parsed.timeout ?? DEFAULT_TIMEOUT_MS;
    const executions =
      oracle.kind === 'ready'
        ? await executeOnAll(executors, shader, oracle, timeMs)
        : await executeUnjudged(executors, shader, oracle, timeMs);
    const objection = oracle.kind === 'ready' ? undefined : oracle.message;
    const first = executions.find(({ outputs }) => outputs);
    const agree = executions.every(({ failure, difference }) => !failure && !difference);
    if (png !== undefined && workload && first?.outputs)
      writeAtomically(png, pictureOf(workload, first.outputs) as Uint8Array);
    if (parsed.json) {
      const results = executions.map(({ text, ...rest }) => ({ ...rest, outputs: text }));
      printJson({
        shader: shader.path,
        stage: workload?.interface.stage,
        agree: objection ? null : agree,
        objection,
        results,
      });
    } else {
      for (const { on, device } of executions) if (device) inform(`${on}: ${device}`);
      if (first?.text !== undefined) print(first.text.trimEnd());
      for (const execution of executions.filter((other) => other !== first))
        for (const line of [...(objection ? [] : [verdictOf(execution, first?.on)]), ...ownLinesOf(execution, first)])
          print(line);
    }
    if (objection && executors.length > 1)
      throw new InputError(`${shader.path}: cannot compare its outputs: ${objection}`);
    if (objection)
      warn(`${shader.path}: nothing is expected of these outputs, as the interpreter cannot run it: ${objection}`);
    return agree ? EXIT_DONE : EXIT_BUG_FOUND;
  },
});
