import parse, { JSONError } from 'parse-json';
import { InputError } from './input-error.ts';

/** Whatever reads the value walks it by recursion. */
const MAX_DEPTH = 100;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

export function parseJson(text: string): unknown {
  if (text.trim() === '') throw new InputError('the file is empty');
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    if (!(error instanceof JSONError)) throw error;
    throw new InputError(`broken JSON: ${error.message.split('\n\n')[0].replace(/\s+/g, ' ')}`);
  }
  if (isTooDeep(value, 0)) throw new InputError(`JSON may be nested at most ${MAX_DEPTH} deep`);
  return value;
}

/** As our own files have it. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
