import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { overwriteAfterLoad } from './overwrite-after-load.ts';

const given = fixture({
  body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function %int_1
    %12 = OpVariable %int_ptr Function
    %13 = OpLoad %int %11
  + OpStore %11 %int_2
    %14 = OpIAdd %int %13 %13
    OpStore %12 %14
  + OpStore %11 %13
    %15 = OpLoad %int %11 Volatile
    OpReturn`,
});
const message = { loadId: 13, fillerId: given.id('int_2'), restoreBefore: at(15, Op.Load) };

test('arithmetic and accesses to other variables may lie between', () => {
  expectRewrite(overwriteAfterLoad, message, given);
});

test.each([
  ['not-a-load-of-own-memory', { loadId: 15 }],
  ['wrong-filler', { fillerId: 14 }],
  ['memory-is-used-between', { restoreBefore: at(15, Op.Return) }],
])('refuses: %s', (reason, change) => expectRefusal(overwriteAfterLoad, { ...message, ...change }, given, reason));

testGuards(overwriteAfterLoad, {
  given: '%11 = OpVariable %Function_int Function; %12 = OpUndef %int; %13 = OpLoad %int %11',
  message: { loadId: 13, fillerId: '%int_2', restoreBefore: END },
  accepted: ['%14 = OpSDiv %int %13 %13'],
  refusals: {
    'not-a-load-of-own-memory': [
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
      { loadId: 77 },
      '%13 = OpCopyObject %Function_int %11',
      '%11 = OpVariable %Output_int Output',
      ['%11 = OpVariable %Function_strided Function; %13 = OpLoad %strided %11', { fillerId: '%null_strided' }],
      'irrelevant %13',
      'OpDecorate %13 RelaxedPrecision',
      '%12 = OpUndef %int OpReturn %20 = OpLabel',
      '%11 = OpVariable %Private_int Private; OpDecorate %11 Volatile',
    ],
    'wrong-filler': [{ fillerId: '%uint_2' }, { fillerId: '%gives_int' }],
    'memory-is-used-between': [
      { restoreBefore: at(77, Op.Return) },
      '%14 = OpFunctionCall %void %takes_Function_int %11',
      'OpCopyMemory %var_Private_int %11',
      '%5 = OpFunctionParameter %Function_int; OpStore %5 %int_1',
      '%11 = OpFunctionParameter %Private_int; OpStore %var_Private_int %int_1',
      'OpNop;'.repeat(16),
      ['OpSelectionMerge %30 None OpSwitch %int_1 %30 %30 = OpLabel', { restoreBefore: at(13, Op.Switch) }],
    ],
  },
});

testLaws(overwriteAfterLoad);
