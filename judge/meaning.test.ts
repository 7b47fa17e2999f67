import { expect, test } from 'vitest';
import { compileGlsl } from '../test-support/drivers.ts';
import { subjectFor } from '../test-support/examining.ts';
import { checkMeaning } from './meaning.ts';

const shader = (body: string) =>
  compileGlsl('choice.comp', `layout(binding = 0) buffer B { int x; };\nvoid main() { int u; int dead; ${body} }`);

test('a branch on an undefined value is evidence, unless the module passed through source code', () => {
  const [seed, branching] = [shader('x += 1;'), shader('dead = u > 0 ? x + 1 : x + 2; x += 1;')];
  const { references } = subjectFor(seed);
  expect(checkMeaning(branching.words, references).signature).toBe('undefined result');
  expect(checkMeaning(branching.words, references, { throughSource: true }).kind).toBe('pass');
  expect(checkMeaning(shader('x += 2;').words, references, { throughSource: true }).signature).toBe('wrong result');
});
