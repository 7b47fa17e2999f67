import { createHash } from 'node:crypto';
import type { FileContent } from '../files/write.ts';

const hashes = new WeakMap<Uint32Array, string>();

export function sha256Of(content: FileContent): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The SHA-256 of a module, which must not change afterwards. */
export function hashOf(words: Uint32Array): string {
  const hash = hashes.get(words) ?? sha256Of(words);
  hashes.set(words, hash);
  return hash;
}

/** The start of the SHA-256 of the value's JSON. */
export function digestOf(value: unknown, length = 16): string {
  return sha256Of(JSON.stringify(value)).slice(0, length);
}
