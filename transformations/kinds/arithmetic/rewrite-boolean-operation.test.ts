import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { rewriteBooleanOperation } from './rewrite-boolean-operation.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(rewriteBooleanOperation, [
    'OpLogicalAnd %bool2 $bool2 $bool2',
    'OpLogicalOr %bool2 $bool2 $bool2',
    'OpLogicalEqual %bool2 $bool2 $bool2',
    'OpLogicalNotEqual %bool2 $bool2 $bool2',
    'OpLogicalNot %bool $bool',
    'OpAny %bool $bool2',
    'OpAll %bool $bool2',
    'OpSelect %record $bool $record $record',
    'OpSLessThan %bool $int $uint',
    'OpUGreaterThanEqual %bool $int $int',
    'OpSGreaterThan %bool $short $short',
    'OpIEqual %bool $int $uint',
    'OpFUnordLessThanEqual %bool $float $float',
  ]));

testLaws(rewriteBooleanOperation);
