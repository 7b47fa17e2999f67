// Shaders and inputs in the forms that a user of the library has them.
import { fileURLToPath } from 'node:url';
import { readParsed } from '../files/read.ts';
import { type InputOverrides, overridesFromJson } from '../interpreter/inputs-json.ts';
import { wordsOf } from '../spirv/binary.ts';
import { newestMinorVersionOf, type ValidationOptions } from '../spirv/environment.ts';
import { readShader, type Shader, vetModule } from './shader.ts';

/** A binary module, or the path of a module, GLSL, HLSL, an AmberScript or a shader job, with any side files beside it. */
export type ShaderSource = string | URL | Uint8Array | Uint32Array;

const pathOf = (place: string | URL): string => (typeof place === 'string' ? place : fileURLToPath(place));

/** A binary module is copied. */
export function shaderFrom(source: ShaderSource, validation: ValidationOptions): Shader {
  if (validation.targetEnv !== undefined) newestMinorVersionOf(validation.targetEnv);
  if (typeof source === 'string' || source instanceof URL) return readShader(pathOf(source), validation);
  const words = wordsOf(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  vetModule(words, validation);
  return { path: 'the shader', name: 'the shader', words, facts: [], validation };
}

export function overridesFrom(inputs: object | string | URL): InputOverrides {
  if (typeof inputs === 'string' || inputs instanceof URL) return readParsed(pathOf(inputs), overridesFromJson);
  return overridesFromJson(JSON.stringify({ version: 1, ...inputs }));
}
