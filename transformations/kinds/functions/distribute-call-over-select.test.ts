import { test } from 'vitest';
import { testFiringRate } from '../../../test-support/firing-rate.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { distributeCallOverSelect } from './distribute-call-over-select.ts';

const message = { functionCallId: 12, argumentIndex: 0, usesBranch: false, spareId: [50, 51, 52, 53, 54, 55, 56] };
const branching = { ...message, usesBranch: true };
const shader = (type, work, rewritten, parts = {}) =>
  fixture({
    ...parts,
    globals: `
      %vec2 = OpTypeVector %float 2
      %pair = OpTypeStruct %float %float
      %5 = OpTypeFunction ${type} %float
      %6 = OpTypePointer Private %float
      %7 = OpVariable %6 Private
      ${parts.globals ?? ''}`,
    body: `
      %10 = OpLabel
       %9 = OpSLessThan %bool %int_1 %int_2
    - %11 = OpSelect %float %9 %float_0 %float_1
    - %12 = OpFunctionCall ${type} %20 %11
      ${rewritten.replace(/^\s*(?=\S)/gm, '+ ')}
            OpReturn`,
    functions: `
      %20 = OpFunction ${type} None %5
      %21 = OpFunctionParameter %float
      %22 = OpLabel
            ${work}
            ${type === '%void' ? 'OpReturn' : 'OpReturnValue %23'}
            OpFunctionEnd`,
  });
const calls = (type) => `%50 = OpFunctionCall ${type} %20 %float_0\n%51 = OpFunctionCall ${type} %20 %float_1`;
const arms = (type) => `
        OpSelectionMerge %52 None
        OpBranchConditional %9 %53 %54
  %53 = OpLabel
  %50 = OpFunctionCall ${type} %20 %float_0
        OpBranch %52
  %54 = OpLabel
  %51 = OpFunctionCall ${type} %20 %float_1
        OpBranch %52
  %52 = OpLabel`;
const SQUARE = '%23 = OpFMul %float %21 %21';
const both = (type) => `%23 = OpCompositeConstruct ${type} %21 %21`;

test("a pure callee runs on both operands, and the select takes the call's id", () => {
  expectRewrite(
    distributeCallOverSelect,
    message,
    shader('%float', SQUARE, `${calls('%float')}\n%12 = OpSelect %float %9 %50 %51`),
  );
});

test('before SPIR-V 1.4, a vector needs a vector condition', () => {
  const rewritten = `${calls('%vec2')}\n%53 = OpCompositeConstruct %52 %9 %9\n%12 = OpSelect %vec2 %53 %50 %51`;
  expectRewrite(
    distributeCallOverSelect,
    message,
    shader('%vec2', both('%vec2'), rewritten, { globals: '+ %52 = OpTypeVector %bool 2' }),
  );
});

test('a struct is selected from SPIR-V 1.4 on, and passes an OpPhi before', () => {
  const selected = shader('%pair', both('%pair'), `${calls('%pair')}\n%12 = OpSelect %pair %9 %50 %51`, {
    version: '1.4',
  });
  expectRewrite(distributeCallOverSelect, message, selected);
  const merged = shader('%pair', both('%pair'), `${arms('%pair')}\n%12 = OpPhi %pair %50 %53 %51 %54`);
  expectRefusal(distributeCallOverSelect, message, merged, 'result-cannot-be-selected');
  expectRewrite(distributeCallOverSelect, branching, merged);
});

test.each([
  ['callee-has-effects', `OpStore %7 %21\n${SQUARE}`, []],
  ['callee-may-be-undefined', `%24 = OpConvertFToS %int %21\n${SQUARE}`, []],
  [
    'callee-has-facts',
    `${SQUARE}\nOpBranch %25\n%24 = OpLabel\nOpBranch %25\n%25 = OpLabel`,
    [{ blockIsDeadFact: { blockId: 24 } }],
  ],
])('only a branch will do where %s', (reason, work, facts) => {
  const given = shader('%float', work, `${arms('%float')}\n%12 = OpPhi %float %50 %53 %51 %54`, { facts });
  expectRefusal(distributeCallOverSelect, message, given, reason);
  expectRewrite(distributeCallOverSelect, branching, given);
});

test('a void call needs no OpPhi', () => {
  expectRewrite(distributeCallOverSelect, branching, shader('%void', 'OpStore %7 %21', arms('%void')));
});

test('a derivative suits neither form', () => {
  const given = shader('%float', '%23 = OpDPdx %float %21', '');
  expectRefusal(distributeCallOverSelect, message, given, 'callee-has-effects');
  expectRefusal(distributeCallOverSelect, branching, given, 'callee-is-convergent');
  expectRefusal(distributeCallOverSelect, { ...message, argumentIndex: 1 }, given, 'argument-is-no-select');
});

testFiringRate('distribute_call_over_select');

testLaws(distributeCallOverSelect);
