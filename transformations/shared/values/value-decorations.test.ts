import { expect, test } from 'vitest';
import { contextOf } from '../../../test-support/fixture.ts';
import { sketch } from '../../../test-support/sketch.ts';
import { hasOperationDecoration } from './value-decorations.ts';

test.each([
  ['FPRoundingMode RTZ', true],
  ['RelaxedPrecision', false],
])('%s belongs to the operation: %s', (decoration, expected) => {
  const { module } = contextOf(sketch(['%11 = OpFConvert %half %float_1', `OpDecorate %11 ${decoration}`]));
  expect(hasOperationDecoration(module, 11)).toBe(expected);
});
