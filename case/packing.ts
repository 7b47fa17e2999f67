// Cases and files travel between processes, and rest in a campaign's state, as JSON with base 64 inside.
import { bufferOf, type FileContent, type Files } from '../files/write.ts';
import { decodeSequence, encodeSequence } from '../proto/binary-codec.ts';
import { factsFromJson, factsToJson } from '../proto/json-codec.ts';
import { wordsOf } from '../spirv/binary.ts';
import type { Case, InputSet, NamedSeed } from './case.ts';
import { sequenceOf } from './origin.ts';
import { sourcesOf, withSources } from './sources.ts';

/** Contents by file name. */
export type PackedFiles = Readonly<Record<string, string>>;

export interface PackedSeed extends Pick<NamedSeed, 'name' | 'source' | 'validation'> {
  readonly module: string;
  readonly facts: string;
  readonly sources?: PackedFiles | undefined;
}

export interface PackedCase {
  readonly seed: PackedSeed;
  readonly inputSets: readonly InputSet[];
  readonly sequence: string;
}

export function pack(content: FileContent): string {
  return bufferOf(content).toString('base64');
}

export function unpack(text: string): Buffer {
  return Buffer.from(text, 'base64');
}

export function packFiles(files: Files): PackedFiles {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [name, pack(content)]));
}

export function packSeed({ name, source, validation, words, facts }: NamedSeed): PackedSeed {
  const sources = sourcesOf(words);
  const seed = { name, source, validation, module: pack(words), facts: factsToJson(facts) };
  return sources ? { ...seed, sources: packFiles(sources) } : seed;
}

export function unpackSeed({ name, source, validation, module, facts, sources = {} }: PackedSeed): NamedSeed {
  const files = Object.fromEntries(Object.entries(sources).map(([file, content]) => [file, unpack(content)]));
  return { name, source, validation, words: withSources(wordsOf(unpack(module)), files), facts: factsFromJson(facts) };
}

export function packCase(given: Case): PackedCase {
  return { seed: packSeed(given.seed), inputSets: given.inputSets, sequence: pack(encodeSequence(sequenceOf(given))) };
}

export function unpackCase({ seed, inputSets, sequence }: PackedCase): Case {
  const steps = decodeSequence(unpack(sequence)).entries.filter((entry) => entry.kind !== undefined);
  return { seed: unpackSeed(seed), inputSets, steps };
}
