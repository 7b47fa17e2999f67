import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeFunction } from './add-type-function.ts';

const given = fixture({
  globals: `
  + %50 = OpTypeFunction %void %int %int_ptr`,
});
const message = { freshId: 50, returnTypeId: given.id('void'), argumentTypeId: [given.id('int'), given.id('int_ptr')] };

test('it is declared last', () => {
  expectRewrite(addTypeFunction, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-data-type', { returnTypeId: given.id('void_fn') }],
  ['void-parameter', { argumentTypeId: [given.id('void')] }],
  ['too-many-parameters', { argumentTypeId: new Array(256).fill(given.id('int')) }],
  ['already-declared', { argumentTypeId: [] }],
  ['not-a-data-type', { returnTypeId: given.id('int_0') }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeFunction, { ...message, ...change }, given, reason));

testLaws(addTypeFunction);
