import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceIrrelevantId } from './replace-irrelevant-id.ts';

const given = fixture({
  globals: `
    %5 = OpConstant %int 5
    %6 = OpConstant %int 6
    %7 = OpUndef %int`,
  facts: [{ idIsIrrelevant: { resultId: 5 } }],
  body: `
    %10 = OpLabel
     %9 = OpVariable %int_ptr Function %5
    %11 = OpSDiv %int %6 %5
  -       OpStore %9 %5
  +       OpStore %9 %6
    %12 = OpCopyObject %int %6
          OpReturn`,
});
const message = { idUseDescriptor: useAt(5, at(11, Op.Store), 1), replacementId: 6 };

test('another value is stored', () => expectRewrite(replaceIrrelevantId, message, given));

test.each([
  ['not-irrelevant', { idUseDescriptor: useAt(6, at(11, Op.SDiv), 0) }],
  ['wrong-type', { replacementId: 9 }],
  ['replacement-not-available', { replacementId: 12 }],
  ['operand-must-be-constant', { idUseDescriptor: useAt(5, at(9, Op.Variable), 1), replacementId: 7 }],
])('refuses: %s', (reason, change) => expectRefusal(replaceIrrelevantId, { ...message, ...change }, given, reason));

test.each([
  ['replacement-may-be-undefined', { replacementId: 7 }],
  ['value-may-matter', { idUseDescriptor: useAt(5, at(11, Op.SDiv), 1) }],
])('is a hazard: %s', (reason, change) => expectHazard(replaceIrrelevantId, { ...message, ...change }, given, reason));

const using = (opcode: Op, slot: number) => ({ idUseDescriptor: useAt(5, at(11, opcode), slot) });

testGuards(replaceIrrelevantId, {
  given: '%5 = OpConstant %int 1; irrelevant %5; %11 = OpSNegate %int %5',
  message: { ...using(Op.SNegate, 0), replacementId: '%int_2' },
  refusals: {
    'no-such-use': [using(Op.Not, 0)],
    'operand-cannot-change': [
      ['%11 = OpAccessChain %Private_int %var_Private_int2 %5', using(Op.AccessChain, 1)],
      { replacementId: '%gives_int' },
    ],
  },
  hazards: {
    'loses-non-uniform': ['version 1.5; OpCapability ShaderNonUniform; %5 = OpUndef %int; OpDecorate %5 NonUniform'],
    'value-may-matter': [['OpSelectionMerge %30 None OpSwitch %5 %30 %30 = OpLabel', using(Op.Switch, 0)]],
  },
});

testLaws(replaceIrrelevantId);
