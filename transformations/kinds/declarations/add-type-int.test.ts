import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeInt } from './add-type-int.ts';

const given = fixture({
  header: `OpCapability Int64Atomics`,
  globals: `
  + %50 = OpTypeInt 64 1`,
});
const message = { freshId: 50, width: 64, isSigned: true };

test('an implied capability allows the width', () => {
  expectRewrite(addTypeInt, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['width-not-allowed', { width: 16 }],
  ['already-declared', { width: 32 }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeInt, { ...message, ...change }, given, reason));

test('a kernel gets a signed type only where spirv-val overlooks it, and only in a replay', () => {
  const kernel = fixture({
    module:
      'OpCapability Addresses OpCapability Linkage OpCapability Kernel OpCapability Int64 OpMemoryModel Physical64 OpenCL',
  });
  expectHazard(addTypeInt, message, kernel, 'signed-type-in-kernel');
  expectRefusal(addTypeInt, { ...message, width: 32 }, kernel, 'signed-type-in-kernel');
});

testLaws(addTypeInt);
