import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceAddSubMulWithCarryingExtended } from './replace-add-sub-mul-with-carrying-extended.ts';

const given = fixture({
  annotations: 'OpDecorate %11 RelaxedPrecision',
  globals: '%2 = OpTypeStruct %int %int',
  body: `
    %10 = OpLabel
  - %11 = OpIMul %int %int_1 %int_2
  + %50 = OpSMulExtended %2 %int_1 %int_2
  + %11 = OpCompositeExtract %int %50 0
    %12 = OpIAdd %int %11 %11
    %13 = OpIAdd %uint %uint_1 %uint_1
          OpReturn`,
});
const message = { structFreshId: 50, resultId: 11, keepDecorations: true };

test('a signed product is the low half of the extended one', () =>
  expectRewrite(replaceAddSubMulWithCarryingExtended, message, given));

test.each([
  ['id-in-use', { structFreshId: 12 }],
  ['no-extended-form', { resultId: 12 }],
  ['type-not-declared', { resultId: 13 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceAddSubMulWithCarryingExtended, { ...message, ...change }, given, reason),
);

test.each([['loses-decorations', { keepDecorations: false }]])('is a hazard: %s', (reason, change) =>
  expectHazard(replaceAddSubMulWithCarryingExtended, { ...message, ...change }, given, reason),
);

testGuards(replaceAddSubMulWithCarryingExtended, {
  given: '%5 = OpTypeStruct %uint %uint; %11 = OpIAdd %uint %uint_1 %uint_1',
  message,
  refusals: {
    'no-extended-form': [{ resultId: 77 }, '%11 = OpUDiv %uint %uint_1 %uint_1', '%11 = OpIAdd %uint %uint_1 %int_1'],
    'decoration-needs-arithmetic': [
      'version 1.4; OpDecorate %11 NoUnsignedWrap',
      'version 1.4; OpDecorate %11 NoSignedWrap',
    ],
  },
  hazards: { 'not-plain-data': ['OpMemberDecorate %5 0 Offset 0 OpMemberDecorate %5 1 Offset 4'] },
});

testLaws(replaceAddSubMulWithCarryingExtended);
