import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { naming } from './input-error.ts';
import { noteInput } from './output-guard.ts';
import { fileError } from './system-error.ts';

const MAX_FILE_MIB = 256;

/** As a path, this stands for standard input or standard output. */
export const STANDARD_STREAM = '-';

let standardInput: Uint8Array | undefined;

export function readBytes(path: string): Uint8Array {
  try {
    if (path === STANDARD_STREAM) {
      standardInput ??= readFileSync(0);
      return standardInput;
    }
    if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`);
    noteInput(path);
    return readFileSync(path);
  } catch (error) {
    throw fileError(path, 'read', error);
  }
}

/** UTF-8, unless a byte order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readText(path: string): string {
  return decodeText(readBytes(path));
}

/** Reads a text file with `parse`, whose complaints get the file's name. */
export function readParsed<T>(path: string, parse: (text: string, path: string) => T): T {
  const text = readText(path);
  return naming(path, () => parse(text, path));
}
