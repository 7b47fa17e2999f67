import { test } from 'vitest';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithLookup } from './replace-constant-with-lookup.ts';

const given = fixture({
  globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %table = OpConstantComposite %array %int_0 %int_2`,
  body: `
    %10 = OpLabel
  + %50 = OpVariable %array_ptr Function %table
    %9 = OpVariable %int_ptr Function %int_2
  + %51 = OpAccessChain %int_ptr %50 %int_1
  + %52 = OpLoad %int %51
  - %11 = OpSNegate %int %int_2
  + %11 = OpSNegate %int %52
    OpReturn`,
});
const message = {
  use: useAt(given.id('int_2'), at(11, Op.SNegate), 0),
  tableId: given.id('table'),
  indexId: given.id('int_1'),
  storageClass: StorageClass.Function,
  variableFreshId: 50,
  chainFreshId: 51,
  loadFreshId: 52,
};

test('the table is the initialiser of a new variable', () => {
  expectRewrite(replaceConstantWithLookup, message, given);
});

test.each([
  ['id-in-use', { loadFreshId: 50 }],
  ['use-cannot-change', { use: useAt(given.id('int_2'), at(9, Op.Variable), 1) }],
  ['wrong-place', { indexId: given.id('int_2') }],
  ['values-differ', { indexId: given.id('int_0') }],
  ['no-pointer-type', { storageClass: StorageClass.Private }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceConstantWithLookup, { ...message, ...change }, given, reason),
);

testLaws(replaceConstantWithLookup);
