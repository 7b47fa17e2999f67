import { expect, test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addLocalVariable } from './add-local-variable.ts';

const given = fixture({
  annotations: 'OpDecorate %strided ArrayStride 4',
  globals: `
    %strided = OpTypeArray %int %int_2
    %strided_ptr = OpTypePointer Function %strided
    %zeros = OpConstantNull %strided`,
  body: `
    %10 = OpLabel
  + %50 = OpVariable %int_ptr Function %int_1
    %11 = OpVariable %int_ptr Function
    OpReturn`,
});
const message = {
  freshId: 50,
  typeId: given.id('int_ptr'),
  functionId: given.id('main'),
  initializerId: given.id('int_1'),
  valueIsIrrelevant: true,
};

test('the variable goes first, and its content may be irrelevant', () => {
  expect(expectRewrite(addLocalVariable, message, given).facts.irrelevantPointees.has(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['not-a-function-pointer', { typeId: given.id('int') }],
  ['wrong-initialiser', { initializerId: given.id('uint_1') }],
  ['no-such-function', { functionId: 10 }],
])('refuses: %s', (reason, change) => expectRefusal(addLocalVariable, { ...message, ...change }, given, reason));

test('hazard: type-does-not-suit-a-variable', () =>
  expectHazard(
    addLocalVariable,
    { ...message, typeId: given.id('strided_ptr'), initializerId: given.id('zeros') },
    given,
    'type-does-not-suit-a-variable',
  ));

testGuards(addLocalVariable, {
  given: '',
  message: { ...message, typeId: '%Function_int', functionId: '%main', initializerId: '%int_1' },
  refusals: { 'not-a-function-pointer': [{ typeId: '%Private_int' }], 'wrong-initialiser': [{ initializerId: 77 }] },
});

testLaws(addLocalVariable);
