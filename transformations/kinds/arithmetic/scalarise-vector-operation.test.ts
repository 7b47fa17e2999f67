import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { scalariseVectorOperation } from './scalarise-vector-operation.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(scalariseVectorOperation, [
    'OpIMul %int2 $int2 $int2',
    'OpUGreaterThan %bool2 $int2 $int2',
    'OpSelect %float2 $bool2 $float2 $float2',
    'OpExtInst %uint3 %glsl UMin $uint3 $uint3',
    'OpFNegate %float4 $float4',
  ]));

testLaws(scalariseVectorOperation);
