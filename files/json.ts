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
    const [cause] = error.message.replace(/ at position \d+.*/, '').split('\n\n');
    const line = /^> *(\d+)/m.exec(error.rawCodeFrame ?? '')?.[1];
    throw new InputError(`broken JSON: ${cause.replace(/\s+/g, ' ')}${line ? ` on line ${line}` : ''}`);
  }
  if (isTooDeep(value, 0)) throw new InputError(`JSON may be nested at most ${MAX_DEPTH} deep`);
  return value;
}

/** As our own files have it. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
