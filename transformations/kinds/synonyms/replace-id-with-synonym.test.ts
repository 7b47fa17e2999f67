import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, contextOf, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { replaceIdWithSynonym } from './replace-id-with-synonym.ts';

const equal = (a, b) => ({ dataSynonymFact: { data1: datum(a), data2: datum(b) } });
const given = fixture({
  stage: 'GLCompute',
  globals: `
    %5 = OpConstant %uint 2
    %6 = OpTypeStruct %int %int %int
    %7 = OpTypePointer Function %6`,
  facts: [equal(5, 11), equal(5, 12), equal(5, 15)],
  body: `
    %10 = OpLabel
     %9 = OpVariable %7 Function
    %11 = OpCopyObject %uint %5
    %12 = OpIAdd %int %int_1 %int_1
  - %13 = OpIMul %uint %5 %5
  + %13 = OpIMul %uint %5 %12
    %14 = OpUDiv %uint %13 %5
    %15 = OpCopyObject %uint %11
    %16 = OpAccessChain %int_ptr %9 %5
          OpControlBarrier %5 %5 %uint_0
          OpReturn`,
});
const message = { idUseDescriptor: useAt(5, at(13, Op.IMul), 1), synonymousId: 12 };

test('a signed synonym replaces an operand that ignores sign', () =>
  expectRewrite(replaceIdWithSynonym, message, given));

test('a synonym that is not certain is a hazard', () => {
  const context = contextOf(given);
  context.facts.synonyms.add(datum(5), datum(given.id('uint_1')), false);
  expect(replaceIdWithSynonym.check(context, { ...message, synonymousId: given.id('uint_1') }).hazard).toBe(
    'synonym-not-certain',
  );
  expect(replaceIdWithSynonym.check(context, message).hazard).toBeUndefined();
});

test.each([
  ['not-synonyms', { synonymousId: 14 }],
  ['no-such-use', { idUseDescriptor: useAt(5, at(14, Op.UDiv), 0) }],
  ['synonym-not-available', { synonymousId: 15 }],
  ['wrong-type', { idUseDescriptor: useAt(5, at(14, Op.UDiv), 1) }],
  ['operand-cannot-change', { idUseDescriptor: useAt(5, at(16, Op.AccessChain), 1) }],
  ['operand-must-be-constant', { idUseDescriptor: useAt(5, at(16, Op.ControlBarrier), 0), synonymousId: 11 }],
])('refuses: %s', (reason, change) => expectRefusal(replaceIdWithSynonym, { ...message, ...change }, given, reason));

const using = (opcode: Op, slot: number, synonymousId: unknown = 6) => ({
  idUseDescriptor: useAt(5, at(11, opcode), slot),
  synonymousId,
});
const SAMPLED = '= OpSampledImage %sampled %undef_texture %undef_sampler';

testGuards(replaceIdWithSynonym, {
  given: '%5 = OpConstant %int 1; %6 = OpConstant %int 1; synonyms %5 %6; ...; %11 = OpSNegate %int %5',
  message: using(Op.SNegate, 0),
  refusals: {
    'wrong-type': [
      ['%6 = OpConstant %uint 1; %11 = OpAtomicIAdd %int %var_Workgroup_int %int_1 %int_0 %5', using(Op.AtomicIAdd, 3)],
    ],
    // Replacing an id by itself is held to these rules alone.
    'operand-cannot-change': [
      [
        `stage Kernel; %5 = OpConstant %uint 1; %6 = OpConstant %uint 1;
         %11 = OpPtrAccessChain %Workgroup_uint %var_Workgroup_struct_uint2 %uint_1 %uint_0 %5`,
        using(Op.PtrAccessChain, 3),
      ],
      ['%11 = OpAccessChain %Private_float %var_Private_pair %5', using(Op.AccessChain, 1, 5)],
      ['%11 = OpAtomicLoad %int %var_Workgroup_int %5 %int_0', using(Op.AtomicLoad, 1)],
      [
        '%5 = OpConstant %int 0; %6 = OpConstant %int 0; %11 = OpImageTexelPointer %Image_int %var_UniformConstant_image %null_int2 %5',
        using(Op.ImageTexelPointer, 2, 5),
      ],
      [
        '%5 = OpVariable %Private_int Private; %6 = OpCopyObject %Private_int %5; %11 = OpFunctionCall %void %takes_Private_int %5',
        using(Op.FunctionCall, 1, 5),
      ],
    ],
    'parts-sampled-image-from-use': [
      [
        `%6 ${SAMPLED}; %5 = OpUndef %sampled; OpBranch %20 %20 = OpLabel; %11 = OpImage %texture %5`,
        using(Op.Image, 0),
      ],
    ],
    'negative-constant-index': [
      [
        '%5 = OpSNegate %int %int_1; %6 = OpConstant %int -1; %11 = OpAccessChain %Private_int %var_Private_int2 %5',
        using(Op.AccessChain, 1),
      ],
    ],
  },
  hazards: {
    'operand-not-known-to-be-replaceable': [
      ['OpMemoryBarrier %5 %int_264', { idUseDescriptor: useAt(5, at(10, Op.MemoryBarrier), 0) }],
    ],
  },
});

testLaws(replaceIdWithSynonym);
