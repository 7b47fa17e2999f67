import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { makeVectorOperationDynamic } from './make-vector-operation-dynamic.ts';

const given = fixture({
  globals: `
    %2 = OpTypeVector %float 2
    %5 = OpConstantNull %2
    %6 = OpConstant %int 1
    %7 = OpConstant %int 0`,
  body: `
    %10 = OpLabel
  - %11 = OpCompositeInsert %2 %float_1 %5 1
  + %11 = OpVectorInsertDynamic %2 %5 %float_1 %6
    %12 = OpCopyObject %int %6
          OpReturn`,
});
const message = { instructionResultId: 11, constantIndexId: 6 };

test('an insert becomes dynamic', () => expectRewrite(makeVectorOperationDynamic, message, given));

test.each([
  ['not-a-vector-operation', { instructionResultId: 12 }],
  ['not-an-integer', { constantIndexId: 5 }],
  ['operand-not-available', { constantIndexId: 12 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(makeVectorOperationDynamic, { ...message, ...change }, given, reason),
);

test.each([['index-may-differ', { constantIndexId: 7 }]])('is a hazard: %s', (reason, change) =>
  expectHazard(makeVectorOperationDynamic, { ...message, ...change }, given, reason),
);

testGuards(makeVectorOperationDynamic, {
  given: '...; %11 = OpCompositeExtract %int %null_int2 1',
  message: { ...message, constantIndexId: '%int_1' },
  refusals: {
    'not-a-vector-operation': [{ instructionResultId: 77 }, '%11 = OpCompositeExtract %int %null_array2_int 1'],
    'not-an-integer': [
      { constantIndexId: 77 },
      [
        '%5 = OpAccessChain %StorageBuffer_short %var_StorageBuffer_block_short %int_0; %6 = OpLoad %short %5',
        { constantIndexId: 6 },
      ],
    ],
    'operand-not-available': [{ constantIndexId: 11 }, { constantIndexId: '%gives_int' }],
  },
  hazards: { 'index-may-differ': ['irrelevant %int_1'] },
});

testLaws(makeVectorOperationDynamic);
