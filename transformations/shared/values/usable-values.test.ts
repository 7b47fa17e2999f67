import { expect, test } from 'vitest';
import { contextOf } from '../../../test-support/fixture.ts';
import { sketch } from '../../../test-support/sketch.ts';
import { isConditionBefore } from './usable-values.ts';

test('a condition is an available boolean', () => {
  const { module } = contextOf(sketch(['%11 = OpUndef %bool', '%12 = OpUndef %int', '%13 = OpUndef %bool']));
  expect([11, 12, 13].map((id) => isConditionBefore(module, id, module.definition(13)))).toEqual([true, false, false]);
});
