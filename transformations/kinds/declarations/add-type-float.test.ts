import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeFloat } from './add-type-float.ts';

const given = fixture({
  header: `OpCapability Float64`,
  globals: `
  + %50 = OpTypeFloat 64`,
});
const message = { freshId: 50, width: 64 };

test('it is declared last', () => {
  expectRewrite(addTypeFloat, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['width-not-allowed', { width: 16 }],
  ['already-declared', { width: 32 }],
  ['width-not-allowed', { width: 24 }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeFloat, { ...message, ...change }, given, reason));

testLaws(addTypeFloat);
