// The files that commands are given: opened, vetted, and kept safe from being overwritten.
import { statSync } from 'node:fs';
import { checkOrigin } from '../case/origin.ts';
import { readSequence } from '../case/sequence-files.ts';
import { listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { InputError, naming } from '../files/input-error.ts';
import type { Sequence } from '../proto/sequence.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { findValidator } from '../spirv/validator/validator.ts';
import { Context } from '../transformations/engine/context.ts';
import { warn } from './messages.ts';

/** Where spirv-val is installed, it has the last word. */
export function openShader(path: string, validation: ValidationOptions): Shader {
  const shader = readShader(path, validation, findValidator());
  const ignored = shader.facts.length > 0 ? new Context(shader).ignoredFacts : [];
  for (const index of ignored) warn(`${path}: fact ${index} does not fit this shader and is ignored`);
  return shader;
}

/** A bad file that is named is an error; one among the good ones of a folder is reported and left out. */
export function openShaders(
  paths: readonly string[],
  validation: ValidationOptions,
  list: typeof listShaders = listShaders,
): Shader[] {
  return paths.flatMap((given) => {
    const files = list(given);
    if (files[0] === given) return openShader(given, validation);
    const shaders = files.flatMap((file) => {
      try {
        return openShader(file, validation);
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

export function openSequence(path: string, shader: Shader, anySeed = false): Sequence {
  const sequence = readSequence(path);
  if (!anySeed) naming(path, () => checkOrigin(sequence, shader.words, shader.path));
  return sequence;
}

export function refuseToOverwrite(inputs: readonly string[], outputs: readonly string[]): void {
  const identityOf = (path: string): string | undefined => {
    try {
      const { dev, ino } = statSync(path, { bigint: true });
      return `${dev}:${ino}`;
    } catch {
      return undefined;
    }
  };
  const written = new Set(outputs.map(identityOf));
  const lost = inputs.find((path) => identityOf(path) !== undefined && written.has(identityOf(path)));
  if (lost) throw new InputError(`${lost}: the output would overwrite this input; choose another name after -o`);
}
