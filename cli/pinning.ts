import type { Shader } from '../corpus/shader.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { warn } from './messages.ts';

export interface PinnedShader extends Shader {
  /** The content of the `.inputs.json` that goes beside each variant. */
  readonly inputsJson?: string;
}

/** The shader with its inputs fixed. It gains no facts, so its variants still replay from its own files. */
export function pinned(shader: Shader): PinnedShader {
  const oracle = prepareOracle(shader);
  if (oracle.kind === 'ready') return { ...shader, inputs: oracle.inputs, inputsJson: oracle.inputsJson() };
  warn(`${shader.path}: its inputs cannot be pinned: ${oracle.message}`);
  return shader;
}
