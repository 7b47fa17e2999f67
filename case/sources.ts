// The files that a seed was compiled from. They go with its words, so a module that is made from it has none.
import type { Files } from '../files/write.ts';

export const SOURCE_PREFIX = 'source-';

const sources = new WeakMap<Uint32Array, Files>();

/** `files` are by the names that they get in a finding. */
export function withSources(words: Uint32Array, files: Files): Uint32Array {
  if (Object.keys(files).length > 0) sources.set(words, files);
  return words;
}

export function sourcesOf(words: Uint32Array): Files | undefined {
  return sources.get(words);
}
