import { extname } from 'node:path';
import { InputError, naming } from '../files/input-error.ts';
import { decodeText, readBytes } from '../files/read.ts';
import { type FileContent, writeAtomically } from '../files/write.ts';
import { decodeSequence, encodeSequence } from '../proto/binary-codec.ts';
import { sequenceFromJson, sequenceToJson } from '../proto/json-codec.ts';
import type { Sequence, StepSequence } from '../proto/sequence.ts';
import { hasSpirvMagic } from '../spirv/binary.ts';

/** Binary or JSON, by content. No bytes at all are the empty sequence, which is how spirv-fuzz writes it. */
export function parseSequence(bytes: Uint8Array): Sequence {
  if (hasSpirvMagic(bytes)) throw new InputError('this is a SPIR-V module, not a sequence of transformations');
  // The tag of an entry is a line feed and its length may be a brace, so binary can start like JSON.
  const mayBeJson = /^\s*[{[]/.test(decodeText(bytes.subarray(0, 256)));
  try {
    return decodeSequence(bytes);
  } catch (error) {
    if (!mayBeJson) throw error;
  }
  return sequenceFromJson(decodeText(bytes));
}

export function readSequence(path: string): Sequence {
  const bytes = readBytes(path);
  return naming(path, () => parseSequence(bytes));
}

/** The files of a variant: its module, and beside it the sequence in binary and in JSON. */
export function variantPaths(modulePath: string): { module: string; binary: string; json: string } {
  const stem = modulePath.slice(0, modulePath.length - extname(modulePath).length);
  return { module: modulePath, binary: `${stem}.transformations`, json: `${stem}.transformations_json` };
}

export function writeVariant(
  modulePath: string,
  words: Uint32Array,
  sequence: StepSequence,
  { json = true } = {},
): void {
  const paths = variantPaths(modulePath);
  const files: [string, FileContent][] = [
    [paths.module, words],
    [paths.binary, encodeSequence(sequence)],
  ];
  if (json) files.push([paths.json, sequenceToJson(sequence)]);
  for (const [path, content] of files) writeAtomically(path, content);
}
