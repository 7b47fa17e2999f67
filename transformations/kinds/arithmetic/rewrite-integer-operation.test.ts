import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { expectRewritesKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { rewriteIntegerOperation } from './rewrite-integer-operation.ts';

test('every form keeps every bit', () =>
  expectRewritesKeepMeaning(rewriteIntegerOperation, [
    'OpIAdd %int $int $uint',
    'OpISub %int $int $uint',
    'OpIMul %int $int $uint',
    'OpBitwiseAnd %int $int $uint',
    'OpBitwiseOr %int $int $uint',
    'OpBitwiseXor %int $int $uint',
    'OpSNegate %int2 $int2',
    'OpNot %ulong $ulong',
    'OpShiftLeftLogical %ulong $ulong %uint_c4',
    'OpShiftRightArithmetic %uint $int %int_c5',
    'OpUMod %uint $uint %uint_c4',
  ]));

const given = fixture({
  annotations: 'OpDecorate %11 RelaxedPrecision\nOpDecorate %12 NoSignedWrap',
  version: '1.4',
  body: `
    %10 = OpLabel
  - %11 = OpIAdd %int %int_1 %int_2
  + %51 = OpSNegate %int %int_2
  + %52 = OpISub %int %int_1 %51
  + %11 = OpCopyObject %int %52
    %12 = OpIAdd %int %11 %11
          OpReturn`,
});
const message = { resultId: 11, form: 'sum-as-difference', parameter: [], freshIds: [50, 51, 52] };

test('a relaxed result is narrowed only at the end', () => expectRewrite(rewriteIntegerOperation, message, given));

test.each([
  ['decorated', { resultId: 12 }],
  ['form-does-not-suit', { form: 'or-by-de-morgan' }],
  ['id-in-use', { freshIds: [50, 51, 51] }],
])('refuses: %s', (reason, change) => expectRefusal(rewriteIntegerOperation, { ...message, ...change }, given, reason));

testLaws(rewriteIntegerOperation);
