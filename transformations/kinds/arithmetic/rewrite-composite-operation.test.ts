import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { rewriteCompositeOperation } from './rewrite-composite-operation.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(rewriteCompositeOperation, [
    'OpCompositeConstruct %float4 $float $float2 $float',
    'OpCompositeConstruct %record $int2 $float',
    'OpCompositeExtract %float $matrix 2 1',
    'OpCompositeExtract %uint $uint3 2',
    'OpCompositeInsert %record $int $record 0 1',
    'OpCompositeInsert %float4 $float $float4 3',
    'OpVectorShuffle %float2 $float4 $float2 5 2',
  ]));

testGuards(rewriteCompositeOperation, {
  given: '%11 = OpCompositeExtract %int %null_struct_int2 0 1',
  message: { resultId: 11, form: 'extract-in-steps', parameter: [], freshIds: [50, 51, 52, 53, 54] },
  refusals: {
    'form-does-not-suit': [
      { resultId: 77 },
      { form: 'toString' },
      '%11 = OpCompositeExtract %int %undef_block_int2 0 1',
      '%11 = OpCompositeExtract %int %null_int2 1',
      ['%11 = OpCompositeConstruct %block_int %int_1', { form: 'construct-by-inserts' }],
      [`%11 = OpCompositeConstruct %array9_int ${'%int_1 '.repeat(9)}`, { form: 'construct-by-inserts' }],
      ['%11 = OpCompositeInsert %array9_int %int_1 %null_array9_int 0', { form: 'insert-by-construct' }],
    ],
  },
});

testLaws(rewriteCompositeOperation);
