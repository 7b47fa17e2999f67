import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { wrapEarlyTerminatorInFunction } from './wrap-early-terminator-in-function.ts';

const shader = (facts = []) =>
  fixture({
    facts,
    globals: '%5 = OpTypeFunction %int',
    functions: `
      %20 = OpFunction %int None %5
      %21 = OpLabel
    -       OpKill
    + %50 = OpFunctionCall %void %30
    +       OpReturnValue %int_1
      %22 = OpLabel
            OpUnreachable
            OpFunctionEnd
      %30 = OpFunction %void None %void_fn
      %31 = OpLabel
            OpKill
            OpFunctionEnd`,
  });
const message = { freshId: 50, earlyTerminatorInstruction: at(21, Op.Kill), returnedValueId: shader().id('int_1') };

test('the kill becomes a call and a return', () => {
  expectRewrite(wrapEarlyTerminatorInFunction, message, shader());
});

test('live code must not call a wrapper that is thought dead', () =>
  expectHazard(
    wrapEarlyTerminatorInFunction,
    message,
    shader([{ blockIsDeadFact: { blockId: 31 } }]),
    'wrapper-has-false-facts',
  ));

test.each([
  ['no-wrapper', { earlyTerminatorInstruction: at(22, Op.Unreachable) }],
  ['closes-a-cycle', { earlyTerminatorInstruction: at(31, Op.Kill) }],
  ['wrong-return-value', { returnedValueId: 20 }],
  ['id-in-use', { freshId: 20 }],
  ['not-an-early-terminator', { earlyTerminatorInstruction: at(99, Op.Kill) }],
  ['not-an-early-terminator', { earlyTerminatorInstruction: at(1, Op.Return) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(wrapEarlyTerminatorInFunction, { ...message, ...change }, shader(), reason),
);

const inMain = { ...message, earlyTerminatorInstruction: at(11, Op.Kill) };
const offering = (start, rest = '', facts = []) =>
  fixture({
    facts,
    globals: '%5 = OpTypeFunction %void %int %6 = OpConstant %uint 72',
    body: '%10 = OpLabel OpBranch %11 %11 = OpLabel OpKill',
    functions: `%30 = OpFunction %void ${start} %31 = OpLabel OpKill ${rest} OpFunctionEnd`,
  });

test('a wrapper takes nothing', () =>
  expectRefusal(
    wrapEarlyTerminatorInFunction,
    inMain,
    offering('None %5 %32 = OpFunctionParameter %int'),
    'no-wrapper',
  ));

test.each([
  ['wrapper-has-false-facts', offering('Pure %void_fn')],
  ['wrapper-has-false-facts', offering('None %void_fn', '', [{ functionIsLivesafeFact: { functionId: 30 } }])],
  ['callee-may-not-suit-stage', offering('None %void_fn', '%32 = OpLabel OpMemoryBarrier %uint_1 %6 OpReturn')],
])('hazard: %s', (reason, given) => expectHazard(wrapEarlyTerminatorInFunction, inMain, given, reason));

testLaws(wrapEarlyTerminatorInFunction);
