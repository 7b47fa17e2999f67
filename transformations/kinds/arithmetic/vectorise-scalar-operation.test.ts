import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { vectoriseScalarOperation } from './vectorise-scalar-operation.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(vectoriseScalarOperation, [
    'OpISub %int $int $uint',
    'OpUDiv %uint $uint %uint_c4',
    'OpFOrdLessThan %bool $float $float',
    'OpSelect %short $bool $short $short',
    'OpExtInst %int %glsl SMax $int $int',
  ]));

testLaws(vectoriseScalarOperation);
