import { fileURLToPath } from 'node:url';
import type { Seed } from '../case/seed.ts';
import { InputError } from '../files/input-error.ts';
import { wordsOf } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { newestMinorVersionOf, type ValidationOptions } from '../spirv/environment.ts';
import { readModule } from '../spirv/read-module.ts';
import { readShader } from './shader.ts';

/** A seed from whatever a user of the library has: a path, a file URL or a binary module, which is copied. */
export function seedOf(source: string | URL | Uint8Array | Uint32Array, validation: ValidationOptions): Seed {
  if (validation.targetEnv !== undefined) newestMinorVersionOf(validation.targetEnv);
  if (typeof source === 'string') return readShader(source, validation);
  if (source instanceof URL) return readShader(fileURLToPath(source), validation);
  const words = wordsOf(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  const complaint = checkModule(readModule(words), validation);
  if (complaint) throw new InputError(`invalid module: ${complaint}`);
  return { words, facts: [], validation };
}
