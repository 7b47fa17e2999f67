import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { passThroughTwinType } from './pass-through-twin-type.ts';

const withLines = (version: string, lines: string) =>
  fixture({
    version,
    globals: `
    %box = OpTypeStruct %int
    %twin = OpTypeStruct %int
    %other = OpTypeStruct %uint
    %5 = OpConstantNull %box`,
    body: `
    %10 = OpLabel
  - %11 = OpCopyObject %box %5
    ${lines}
    OpBranch %20
    %20 = OpLabel
    %21 = OpPhi %box %5 %10
    OpReturn`,
  });
const given = withLines(
  '1.3',
  `
  + %51 = OpCompositeExtract %int %5 0
  + %50 = OpCompositeConstruct %twin %51
  + %53 = OpCompositeExtract %int %50 0
  + %52 = OpCompositeConstruct %box %53
  + %11 = OpCopyObject %box %52`,
);
const message = { use: useAt(5, at(11, Op.CopyObject), 0), twinTypeId: given.id('twin'), freshIds: [50, 51, 52, 53] };

test('element by element', () => {
  expectRewrite(passThroughTwinType, message, given);
});

test('with OpCopyLogical from SPIR-V 1.4 on', () => {
  expectRewrite(
    passThroughTwinType,
    message,
    withLines(
      '1.4',
      `
  + %50 = OpCopyLogical %twin %5
  + %51 = OpCopyLogical %box %50
  + %11 = OpCopyObject %box %51`,
    ),
  );
});

test.each([
  ['id-in-use', { freshIds: [50, 51] }],
  ['use-cannot-change', { use: useAt(5, at(21, Op.Phi), 0) }],
  ['not-a-twin', { twinTypeId: given.id('other') }],
])('refuses: %s', (reason, change) => expectRefusal(passThroughTwinType, { ...message, ...change }, given, reason));

testGuards(passThroughTwinType, {
  given:
    '%type = OpTypeArray %int %uint_2; %twin = OpTypeArray %int %uint_2; %5 = OpUndef %type; %11 = OpCopyObject %type %5',
  message: { ...message, twinTypeId: '%twin', freshIds: Array.from({ length: 40 }, (_, at) => 50 + at) },
  accepted: ['%twin = OpTypeArray %int %int_2'],
  refusals: {
    'use-cannot-change': [
      { use: useAt(5, at(11, Op.Load), 0) },
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %5 NonUniform',
    ],
    'not-a-twin': [
      { twinTypeId: '%type' },
      '%type = OpTypeVector %int 2',
      '%type = OpTypeStruct %int; %twin = OpTypeRuntimeArray %int',
      '%type = OpTypeStruct; %twin = OpTypeStruct',
      '%type = OpTypeArray %int %uint_17; %twin = OpTypeArray %int %uint_17',
      '%type = OpTypeArray %strided %uint_2; %twin = OpTypeArray %strided %uint_2',
      '%twin = OpTypeArray %uint %uint_2',
      '%twin = OpTypeArray %int %uint_3',
      'OpDecorate %twin ArrayStride 4',
      '%type = OpTypeStruct %int; %twin = OpTypeStruct %int; OpDecorate %type GLSLShared',
    ],
    'id-in-use': [{ freshIds: [50, 51, 52, 53, 54, 11] }],
  },
});

testLaws(passThroughTwinType);
