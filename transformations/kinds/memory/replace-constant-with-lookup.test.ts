import { test } from 'vitest';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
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

testGuards(replaceConstantWithLookup, {
  given:
    '%5 = OpConstant %int 0; %6 = OpConstantNull %array2_int; %Function_array2_int; %Function_int; %11 = OpSNegate %int %5',
  message: { ...message, use: useAt(5, at(11, Op.SNegate), 0), tableId: 6, indexId: '%int_1' },
  refusals: {
    'use-cannot-change': [
      { use: useAt(5, at(11, Op.Not), 0) },
      ['%11 = OpAccessChain %Function_int %var_Function_pair %5', { use: useAt(5, at(11, Op.AccessChain), 1) }],
    ],
    'wrong-place': [
      '%6 = OpConstantNull %int2',
      '%6 = OpConstantNull %array2_uint',
      { indexId: '%spec' },
      { indexId: '%long_4294967296' },
      { indexId: '%float_0' },
    ],
    'value-unknown': [
      '%5 = OpCopyObject %int %int_0',
      '%6 = OpUndef %array2_int',
      'irrelevant %6',
      'irrelevant %int_1',
    ],
    'storage-class-not-allowed': [{ storageClass: StorageClass.Workgroup }],
    'breaks-function-control': [
      [
        '%main = OpFunction %void Const %void_fn; %Private_array2_int; %Private_int',
        { storageClass: StorageClass.Private },
      ],
    ],
    'no-pointer-type': ['-%Function_int'],
  },
});

testLaws(replaceConstantWithLookup);
