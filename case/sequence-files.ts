import { InputError, naming } from '../files/input-error.ts';
import { decodeText, readBytes } from '../files/read.ts';
import { decodeSequence } from '../proto/binary-codec.ts';
import { sequenceFromJson } from '../proto/json-codec.ts';
import type { Sequence } from '../proto/sequence.ts';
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
