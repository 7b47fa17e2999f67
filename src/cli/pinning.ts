import { existsSync } from 'node:fs';
import { type Shader, siblingPath } from '../corpus/shader.ts';
import { naming } from '../files/input-error.ts';
import { readText } from '../files/read.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { warn } from './messages.ts';

export interface PinnedShader extends Shader {
  /** The content of the `.inputs.json` that goes beside each variant. */
  readonly inputsJson?: string;
}

/** The shader with its inputs fixed. It gains no facts, so its variants still replay from its own files. */
export function pinned(shader: Shader): PinnedShader {
  const path = siblingPath(shader.path, '.inputs.json');
  const text = existsSync(path) ? readText(path) : undefined;
  const seed =
    text === undefined ? shader : { ...shader, overrides: naming(path, () => overridesFromJson(text, path)) };
  const oracle = prepareOracle(seed);
  if (oracle.kind === 'ready') return { ...seed, inputs: oracle.inputs, inputsJson: oracle.inputsJson() };
  warn(`${shader.path}: its inputs cannot be pinned: ${oracle.message}`);
  return shader;
}
