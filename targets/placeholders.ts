import { entryPointOf } from './entry-point.ts';
import type { Job } from './target.ts';

/** After a dollar sign, all but `{in}` and `{out}` are left alone, as variables of a shell in the command. */
const PLACEHOLDER = /\{(in|out|(?<!\$\{)(?:out\.\w+|inputs|outputs|seed|stage|entry))\}/g;

export interface Paths {
  readonly input: string;
  readonly output: string;
  readonly inputs: string;
  readonly seed: string;
}

/** Their names, without the braces. */
export function placeholdersIn(words: readonly string[]): Set<string> {
  return new Set(words.flatMap((word) => [...word.matchAll(PLACEHOLDER)].map(([, name]) => name)));
}

export function filledIn(words: readonly string[], job: Job, { input, output, inputs, seed }: Paths): string[] {
  const valueFor = (_: string, name: string): string => {
    if (name === 'stage') return entryPointOf(job).stage;
    if (name === 'entry') return entryPointOf(job).name;
    return { in: input, inputs, seed }[name] ?? output;
  };
  return words.map((word) => word.replace(PLACEHOLDER, valueFor));
}
