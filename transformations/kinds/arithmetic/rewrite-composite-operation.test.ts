import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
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

testLaws(rewriteCompositeOperation);
