import { expect, test } from 'vitest';
import { compileGlsl } from '../test-support/drivers.ts';
import { miscompilation } from './meaning.ts';

const shader = (body: string) =>
  compileGlsl('choice.comp', `layout(binding = 0) buffer B { int x; };\nvoid main() { int u; int dead; ${body} }`);

test('a branch on an undefined value is evidence, unless the module passed through source code', () => {
  const [seed, branching] = [shader('x += 1;'), shader('dead = u > 0 ? x + 1 : x + 2; x += 1;')];
  expect(miscompilation(branching.words, seed)?.signature).toBe('undefined result');
  expect(miscompilation(branching.words, seed, { throughSource: true })).toBeUndefined();
  expect(miscompilation(shader('x += 2;').words, seed, { throughSource: true })?.signature).toBe('wrong result');
});
