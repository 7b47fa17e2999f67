// The files that commands are given, opened and vetted.
import { existsSync } from 'node:fs';
import type { Case } from '../case/case.ts';
import { checkOrigin, inputsOfSequence, isPinned } from '../case/origin.ts';
import { type BareCase, bareCaseOf } from '../case/reference.ts';
import { readSequence } from '../case/sequence-files.ts';
import { listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { InputError, naming } from '../files/input-error.ts';
import { readParsed } from '../files/read.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import type { Sequence } from '../proto/sequence.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { findValidator } from '../spirv/validator/validator.ts';
import { Context } from '../transformations/engine/context.ts';
import { warn } from './messages.ts';

export interface OpenedShader extends Shader {
  /** Its case with no steps. Choosing inputs runs the shader, so that waits until it is asked for. */
  bareCase(): BareCase;
}

/** Where spirv-val is installed, it has the last word. */
export function openShader(path: string, validation: ValidationOptions): OpenedShader {
  const shader = readShader(path, validation, findValidator());
  const ignored = shader.facts.length > 0 ? new Context(shader).ignoredFacts : [];
  for (const index of ignored) warn(`${path}: fact ${index} does not fit this shader and is ignored`);
  let bare: BareCase | undefined;
  const bareCase = (): BareCase => {
    bare ??= bareCaseOf(shader);
    return bare;
  };
  return { ...shader, bareCase };
}

/** A bad file that is named is an error; one among the good ones of a folder is reported and left out. */
export function openShaders(
  paths: readonly string[],
  validation: ValidationOptions,
  list: typeof listShaders = listShaders,
): OpenedShader[] {
  const open = (path: string): OpenedShader => {
    const shader = openShader(path, validation);
    // An inputs file that does not fit shows now, and not in the middle of the work.
    if (shader.overrides) shader.bareCase();
    return shader;
  };
  return paths.flatMap((given) => {
    const files = list(given);
    if (files[0] === given) return open(given);
    const shaders = files.flatMap((file) => {
      try {
        return open(file);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        warn(`skipped ${error.message}`);
        return [];
      }
    });
    if (shaders.length === 0) throw new InputError(`${given}: the folder holds no valid .spv or .spvasm file`);
    return shaders;
  });
}

/** The inputs that were written beside a sequence, as its seed takes them. */
function inputsBeside(sequencePath: string, shader: Shader): readonly string[] {
  const path = sequencePath.replace(/\.transformations(_json)?$/, '.inputs.json');
  if (path === sequencePath || !existsSync(path)) return [];
  return bareCaseOf({ ...shader, overrides: readParsed(path, overridesFromJson) }).inputSets;
}

/** A sequence, and the case that it starts from: its seed, with the inputs on which its steps hold. */
export function openSequence(path: string, shader: OpenedShader, anySeed = false): { sequence: Sequence; start: Case } {
  const sequence = readSequence(path);
  const start = shader.bareCase();
  if (anySeed) return { sequence, start };
  naming(path, () => checkOrigin(sequence, start.seed, shader.path));
  // Another version may choose other inputs for a seed that has no file of them.
  const beside = isPinned(sequence) && !shader.overrides ? inputsBeside(path, shader) : [];
  const inputSets = naming(path, () => inputsOfSequence(sequence, start.inputSets, beside));
  return { sequence, start: { ...start, inputSets } };
}
