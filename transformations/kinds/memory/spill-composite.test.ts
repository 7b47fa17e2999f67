import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { spillComposite } from './spill-composite.ts';

const withLines = (lines: string) =>
  fixture({
    globals: `
    %vector = OpTypeVector %int 2
    %vector_ptr = OpTypePointer Function %vector
    %ones = OpConstantComposite %vector %int_1 %int_1
    %floats = OpTypeVector %float 2
    %zeros = OpConstantNull %floats`,
    body: `
    %10 = OpLabel
  + %50 = OpVariable %vector_ptr Function
    %11 = OpCopyObject %int %int_0
    %13 = OpCompositeExtract %float %zeros 0
  + OpStore %50 %ones
    ${lines}
    OpReturn`,
  });
const given = withLines(`
  - %12 = OpCompositeExtract %int %ones 1
  + %51 = OpAccessChain %int_ptr %50 %int_1
  + %12 = OpLoad %int %51`);
const message = { instructionId: 12, variableFreshId: 50, chainFreshId: 51 };

test('an extraction loads the element', () => {
  expectRewrite(spillComposite, message, given);
});

test('an insertion stores the element and loads the whole', () => {
  expectRewrite(
    spillComposite,
    message,
    withLines(`
  - %12 = OpVectorInsertDynamic %vector %ones %int_2 %11
  + %51 = OpAccessChain %int_ptr %50 %11
  + OpStore %51 %int_2
  + %12 = OpLoad %vector %50`),
  );
});

test.each([
  ['id-in-use', { chainFreshId: 50 }],
  ['not-an-element-operation', { instructionId: 11 }],
  ['no-pointer-type', { instructionId: 13 }],
])('refuses: %s', (reason, change) => expectRefusal(spillComposite, { ...message, ...change }, given, reason));

testGuards(spillComposite, {
  given: '%Function_int2; %Function_int; %int_1; %12 = OpCompositeExtract %int %null_int2 1',
  message,
  refusals: {
    'not-an-element-operation': [
      { instructionId: 77 },
      '%12 = OpCompositeExtract %int %null_strided 1',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %12 NonUniform',
    ],
    'no-index-constant': ['-%int_1'],
  },
});

testLaws(spillComposite);
