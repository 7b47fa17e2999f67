import { readFileSync, statSync } from 'node:fs';
import { InputError, messageOf, naming } from './input-error.ts';
import { fileError } from './system-error.ts';

const MAX_FILE_MIB = 256;

export function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`);
    return readFileSync(path);
  } catch (error) {
    throw fileError(path, 'read', error);
  }
}

/** UTF-8, or UTF-16 as Windows tools write it. A byte order mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const little = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const big = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  return new TextDecoder(little ? 'utf-16le' : big ? 'utf-16be' : 'utf-8').decode(bytes);
}

export function readText(path: string): string {
  return decodeText(readBytes(path));
}

/** Reads a text file with `parse`, whose complaints get the file's name. */
export function readParsed<T>(path: string, parse: (text: string, path: string) => T): T {
  const text = readText(path);
  return naming(path, () => parse(text, path));
}

export function parseJson(text: string): unknown {
  if (text.trim() === '') throw new InputError('the file is empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineOf = (position: string): number => text.slice(0, Number(position)).split('\n').length;
    const cause = messageOf(error).replace(/at position (\d+).*/, (_, position) => `on line ${lineOf(position)}`);
    throw new InputError(`broken JSON: ${cause.replace(/\s+/g, ' ')}`);
  }
}
