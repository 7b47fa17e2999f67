import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { retypePointer } from './retype-pointer.ts';

const given = fixture({
  globals: `
    %twin_ptr = OpTypePointer Function %int
    %private_ptr = OpTypePointer Private %int`,
  body: `
    %10 = OpLabel
  - %11 = OpVariable %int_ptr Function
  + %11 = OpVariable %twin_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpCopyObject %int_ptr %12
    OpCopyMemory %11 %13
    OpReturn`,
});
const message = { pointerId: 11, pointerTypeId: given.id('twin_ptr') };

test('accesses stay as they are', () => {
  expectRewrite(retypePointer, message, given);
});

test.each([
  ['pointer-cannot-be-retyped', { pointerId: 12 }],
  ['not-a-twin', { pointerTypeId: given.id('private_ptr') }],
])('refuses: %s', (reason, change) => expectRefusal(retypePointer, { ...message, ...change }, given, reason));

testGuards(retypePointer, {
  given: '%11 = OpVariable %Function_int Function; %twin = OpTypePointer Function %int',
  message: { ...message, pointerTypeId: '%twin' },
  refusals: {
    'pointer-cannot-be-retyped': [
      { pointerId: 77 },
      '%11 = OpCopyObject %Function_int %var_Function_int',
      'OpDecorate %Function_int ArrayStride 4',
    ],
    'not-a-twin': [{ pointerTypeId: '%Function_int' }, { pointerTypeId: 77 }, 'OpDecorate %twin ArrayStride 4'],
  },
});

testLaws(retypePointer);
