import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addConstantScalar } from './add-constant-scalar.ts';

const given = fixture({
  header: `
    OpCapability StorageBuffer16BitAccess
    OpCapability Int8`,
  globals: `
    %half = OpTypeFloat 16
    %byte = OpTypeInt 8 1
  + %50 = OpConstant %byte -1`,
});
const message = { freshId: 50, typeId: given.id('byte'), word: [0xffffffff], isIrrelevant: true };

test('it may be irrelevant', () => {
  expect(expectRewrite(addConstantScalar, message, given).facts.isIrrelevant(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-numeric-type', { typeId: given.id('bool') }],
  ['wrong-word-count', { word: [0, 0] }],
  ['stray-high-bits', { word: [0xff] }],
  ['storage-only-type', { typeId: given.id('half'), word: [0] }],
])('refuses: %s', (reason, change) => expectRefusal(addConstantScalar, { ...message, ...change }, given, reason));

testLaws(addConstantScalar);
