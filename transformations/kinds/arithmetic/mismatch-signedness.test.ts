import { test } from 'vitest';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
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

testGuards(mismatchSignedness, {
  given: '%11 = OpIAdd %uint %uint_1 %uint_1',
  message: { resultId: 11, form: 'casts', parameter: [], freshIds: [50, 51, 52, 53, 54] },
  refusals: {
    'form-does-not-suit': [
      '%11 = OpSConvert %short %int_1',
      'stage Kernel',
      'OpDecorate %11 RelaxedPrecision',
      '%11 = OpUDiv %uint %uint_1 %uint_1',
      '%11 = OpExtInst %float %glsl Ldexp %float_1 %int_1',
      '%11 = OpExtInst %uint %glsl PackHalf2x16 %null_float2',
      'version 1.6; %5 = OpExtInstImport "NonSemantic.Other"; %11 = OpExtInst %uint %5 5 %uint_1',
    ],
  },
});

testLaws(mismatchSignedness);
