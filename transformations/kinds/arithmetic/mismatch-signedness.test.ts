import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { mismatchSignedness } from './mismatch-signedness.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(mismatchSignedness, [
    'OpSDiv %int $int %int_c5',
    'OpShiftRightArithmetic %int $int %uint_c4',
    'OpULessThan %bool2 $int2 $int2',
    'OpSConvert %int $short',
    'OpConvertUToF %float $uint',
    'OpExtInst %int %glsl SAbs $int',
    'OpExtInst %int %glsl FindSMsb $int',
  ]));

testLaws(mismatchSignedness);
