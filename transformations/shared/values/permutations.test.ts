import { expect, test } from 'vitest';
import { isPermutation } from './permutations.ts';

test.each([
  [[1, 0], true],
  [[0], false],
  [[1, 1], false],
])('%j permutes two things: %s', (indexes, expected) => expect(isPermutation(indexes, 2)).toBe(expected));
