import { expect, test } from 'vitest';
import { noImageSpansACall, testFiringRate } from '../../../test-support/firing-rate.ts';
import { contextOf, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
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

const BRANCH = `${SQUARE} OpSelectionMerge %29 None OpBranchConditional %true %28 %29
  %28 = OpLabel OpBranch %29 %29 = OpLabel`;
const LOCAL = '%24 = OpVariable %8 Function';
const datum = (object) => ({ object, index: [] });

test.each([
  ['may-race', `%24 = OpLoad %float %31 ${SQUARE}`],
  ['callee-may-be-undefined', `${LOCAL} %25 = OpCopyObject %8 %24 %26 = OpLoad %float %24 ${BRANCH}`],
  ['callee-may-be-undefined', `${LOCAL} %26 = OpLoad %float %24 OpStore %24 %21 ${BRANCH}`],
  ['callee-may-be-undefined', `%24 = OpFNegate %float %34 ${BRANCH}`],
  ['callee-may-be-undefined', `%24 = OpFMod %float %21 %21 ${BRANCH}`],
  [
    'callee-has-facts',
    `${SQUARE} %24 = OpFNegate %float %21`,
    [{ dataSynonymFact: { data1: datum(23), data2: datum(24) } }],
  ],
])('no second call: %s, for %s', (reason, work, facts = []) => {
  const globals = `
    %8 = OpTypePointer Function %float %30 = OpTypePointer Workgroup %float %31 = OpVariable %30 Workgroup
    %34 = OpUndef %float`;
  expectRefusal(distributeCallOverSelect, message, shader('%float', work, '', { globals, facts }), reason);
});

const selecting = ({ type = '%int', select = '%true %int_0 %int_1', result = '%int', before = '', after = '' }) =>
  fixture({
    version: '1.4',
    header: `OpCapability VariablePointers OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"
        OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Other"`,
    annotations: 'OpDecorate %block Block',
    globals: `
      %maybe = OpUndef %bool %some = OpUndef %int %block = OpTypeStruct %int
      %bools = OpTypeVector %bool 2 %neither = OpConstantNull %bools
      %ints = OpTypeVector %int 2 %zeros = OpConstantNull %ints
      %narrow = OpTypeFloat 16 BFloat16KHR %tiny = OpConstantNull %narrow
      %pointer = OpTypePointer Workgroup %int %null = OpConstantNull %pointer %5 = OpTypeFunction ${result} ${type}`,
    body: `%10 = OpLabel ${before} %11 = OpSelect ${type} ${select}
      %12 = OpFunctionCall ${result} %20 %11 ${after} OpReturn`,
    functions: `%20 = OpFunction ${result} None %5 %21 = OpFunctionParameter ${type} %22 = OpLabel
      ${result === '%int' ? 'OpReturnValue %int_1' : 'OpUnreachable'} OpFunctionEnd`,
  });

test.each([
  ['no-such-call', { ...message, functionCallId: 99 }, {}],
  ['too-few-ids', { ...branching, spareId: [50] }, {}],
  ['condition-is-a-vector', branching, { type: '%ints', select: '%neither %zeros %zeros' }],
  ['operand-cannot-be-passed', branching, { type: '%narrow', select: '%true %tiny %tiny' }],
  ['condition-is-undefined', branching, { select: '%maybe %int_0 %int_1' }],
  ['condition-is-undefined', branching, { before: '%9 = OpLogicalNot %bool %maybe', select: '%9 %int_0 %int_1' }],
  ['result-cannot-pass-a-phi', branching, { result: '%void', after: '%13 = OpExtInst %void %2 1 %12' }],
  ['result-cannot-pass-a-phi', branching, { result: '%block' }],
  ['in-stray-code', branching, { before: 'OpReturn %13 = OpLabel' }],
  ['result-cannot-be-selected', message, { result: '%void' }],
  ['callee-may-be-undefined', message, { select: '%true %int_0 %some' }],
  ['callee-may-be-undefined', message, { type: '%pointer', select: '%true %null %null' }],
])('refuses: %s, row %#', (reason, step, parts) =>
  expectRefusal(distributeCallOverSelect, step, selecting(parts), reason),
);

const besideBlanks = (select, { other = '%float_0', work = BRANCH }) =>
  fixture({
    globals: `%5 = OpTypeFunction %float %float %float %8 = OpTypePointer Function %float
      %6 = OpTypePointer Private %float %7 = OpVariable %6 Private`,
    body: `%10 = OpLabel %13 = OpVariable %8 Function %blank = OpLoad %float %13
      %unsure = OpFOrdLessThan %bool %blank %float_1
      %11 = OpSelect %float ${select} %12 = OpFunctionCall %float %20 %11 ${other} OpReturn`,
    functions: `%20 = OpFunction %float None %5 %21 = OpFunctionParameter %float %27 = OpFunctionParameter %float
      %22 = OpLabel ${work} OpReturnValue %23 OpFunctionEnd`,
  });

test.each([
  ['a branch on its condition', branching, '%unsure %float_0 %float_1', {}, 'condition-may-be-undefined'],
  ['a call on an operand', message, '%true %float_0 %blank', {}, 'callee-may-be-undefined'],
  ['a call on another argument', message, '%true %float_0 %float_1', { other: '%blank' }, 'callee-may-be-undefined'],
  [
    'a call on a global',
    message,
    '%true %float_0 %float_1',
    { work: `%24 = OpLoad %float %7 ${BRANCH}` },
    'callee-may-be-undefined',
  ],
  ['a call on defined values', message, '%true %float_0 %float_1', {}, undefined],
  ['a call that never branches', message, '%true %float_0 %blank', { work: SQUARE }, undefined],
  ['the same call twice', message, '%true %blank %blank', {}, undefined],
])('beside uninitialised memory: %s', (_, step, select, parts, hazard) =>
  expectHazard(distributeCallOverSelect, step, besideBlanks(select, parts), hazard),
);

test('what was observed in the callee holds only for the old argument', () => {
  const context = contextOf(shader('%float', SQUARE, ''));
  context.facts.observations.addValues(context.module.definition(23), { values: [0], isRange: false });
  expect(distributeCallOverSelect.check(context, message).refusal).toBe('callee-has-facts');
});

testFiringRate('distribute_call_over_select', noImageSpansACall);

testLaws(distributeCallOverSelect);
