import parse from 'parse-duration';
import { InputError } from './input-error.ts';

/** The library passes over whatever it does not understand, which would hide a typing error. */
const WELL_FORMED = /^(\d+(\.\d+)?\s*(ms|min|[smhd])\s*)+$|^\d+(\.\d+)?$/;

/** Milliseconds from `90s`, `1h30m` and the like. A bare number is seconds. */
export function parseDuration(text: string, what: string): number {
  const seconds = WELL_FORMED.test(text.trim()) && parse(text, 's');
  if (!seconds) throw new InputError(`${what} takes a duration such as 500ms, 90s, 10m or 8h, not "${text}"`);
  return 1000 * seconds;
}
