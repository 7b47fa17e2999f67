import { expect, test } from 'vitest';
import { noImageSpansACall, testFiringRate } from '../../../test-support/firing-rate.ts';
import { expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { Context } from '../../engine/context.ts';
import { inlineFunction } from './inline-function.ts';

/** Copies are numbered from 100 above their originals, and spare ids from 50. */
const copiesOf = (...ids) => pairs(Object.fromEntries(ids.map((id) => [id, id + 100])));
const spareId = Array.from({ length: 12 }, (_, index) => 50 + index);
const general = (...ids) => ({ functionCallId: 11, resultIdMap: copiesOf(...ids), isGeneral: true, spareId });
const callee = (body) => `
  %20 = OpFunction %int None %5
  %21 = OpFunctionParameter %int
  %22 = OpLabel
        ${body}
        OpFunctionEnd`;
const globals = '%5 = OpTypeFunction %int %int\n%6 = OpConstant %uint 6';
const inLoop = (block) => `
  %10 = OpLabel
        OpBranch %12
  %12 = OpLabel
        OpLoopMerge %15 %14 None
        OpBranch %13
  %13 = OpLabel
        ${block === 13 ? '%11 = OpFunctionCall %int %20 %int_1' : ''}
        OpBranch %14
  %14 = OpLabel
        ${block === 14 ? '%11 = OpFunctionCall %int %20 %int_1' : ''}
        OpBranchConditional %false %12 %15
  %15 = OpLabel
        OpReturn`;
const counting = callee(`
  %23 = OpVariable %int_ptr Function %int_2
  %24 = OpLoad %int %23
  %25 = OpIAdd %int %24 %21
        OpReturnValue %25`);
const plain = { functionCallId: 11, resultIdMap: copiesOf(23, 24, 25) };

test("the plain form runs on from the call's block", () => {
  const body = `
     %10 = OpLabel
  -  %11 = OpFunctionCall %int %20 %int_1
  + %123 = OpVariable %int_ptr Function %int_2
  + %124 = OpLoad %int %123
  + %125 = OpIAdd %int %124 %int_1
  +  %11 = OpCopyObject %int %125
           OpBranch %12
     %12 = OpLabel
           OpReturn`;
  expectRewrite(inlineFunction, plain, fixture({ globals, body, functions: counting }));
  const resultIdMap = copiesOf(23);
  expectRewrite(
    inlineFunction,
    { ...plain, resultIdMap },
    fixture({ globals, body, functions: counting, overflowFrom: 124 }),
  );
});

test('the plain form loses initialisers and decorations, and has limits', () => {
  expectHazard(
    inlineFunction,
    plain,
    fixture({ globals, body: inLoop(13), functions: counting }),
    'initialiser-runs-once',
  );
  const annotations = 'OpDecorate %25 RelaxedPrecision';
  const functions = callee('%25 = OpIAdd %int %21 %21\nOpReturnValue %25');
  expectHazard(
    inlineFunction,
    plain,
    fixture({ annotations, globals, body: inLoop(13), functions }),
    'loses-decorations',
  );
  expectRefusal(
    inlineFunction,
    plain,
    fixture({ globals, body: inLoop(14), functions }),
    'call-does-not-end-its-block',
  );
  expectRefusal(
    inlineFunction,
    plain,
    fixture({ globals, body: inLoop(13), functions: callee('OpKill') }),
    'needs-the-general-form',
  );
});

test('in a single-block loop: the header stays, initialisers are stored and decorations kept', () => {
  const annotations = `
           OpDecorate %25 RelaxedPrecision
  +        OpDecorate %125 RelaxedPrecision`;
  const body = `
     %10 = OpLabel
  + %123 = OpVariable %int_ptr Function
           OpBranch %12
     %12 = OpLabel
  -  %13 = OpPhi %int %int_0 %10 %11 %12
  -  %11 = OpFunctionCall %int %20 %13
  -        OpLoopMerge %15 %12 None
  +  %13 = OpPhi %int %int_0 %10 %11 %51
  +        OpLoopMerge %15 %51 None
  +        OpBranch %52
  +  %52 = OpLabel
  +        OpBranch %122
  + %122 = OpLabel
  +        OpStore %123 %int_2
  + %124 = OpLoad %int %123
  + %125 = OpIAdd %int %124 %13
  +        OpBranch %50
  +  %50 = OpLabel
  +  %11 = OpCopyObject %int %125
  +        OpBranch %51
  +  %51 = OpLabel
           OpBranchConditional %false %12 %15
     %15 = OpLabel
           OpReturn`;
  expectRewrite(inlineFunction, general(22, 23, 24, 25), fixture({ annotations, globals, body, functions: counting }));
});

test('a void call with a name, to a callee that may kill', () => {
  const given = fixture({
    annotations: '- OpName %11 "call"',
    body: `
       %10 = OpLabel
    -  %11 = OpFunctionCall %void %20
    +        OpBranch %122
    + %122 = OpLabel
    +        OpSelectionMerge %124 None
    +        OpBranchConditional %true %123 %124
    + %123 = OpLabel
    +        OpKill
    + %124 = OpLabel
    +        OpBranch %50
    +  %50 = OpLabel
             OpReturn`,
    functions: `
       %20 = OpFunction %void None %void_fn
       %22 = OpLabel
             OpSelectionMerge %24 None
             OpBranchConditional %true %23 %24
       %23 = OpLabel
             OpKill
       %24 = OpLabel
             OpReturn
             OpFunctionEnd`,
  });
  expectRewrite(inlineFunction, general(22, 23, 24), given);
});

const around = (copy) => `
    %10 = OpLabel
  - %11 = OpFunctionCall %int %20 %int_1
    ${copy.replace(/^\s*(?=\S)/gm, '+ ')}
    %12 = OpIAdd %int %11 %11
          OpReturn`;

test.each(['OpKill', 'OpTerminateInvocation', 'OpUnreachable'])(
  'a callee that only ends in %s yields OpUndef',
  (ending) => {
    const body = around(`
           OpSelectionMerge %50 None
           OpSwitch %6 %122
    %122 = OpLabel
           ${ending}
     %50 = OpLabel
     %11 = OpUndef %int`);
    const functions = callee(ending);
    expectRewrite(
      inlineFunction,
      { ...general(22), switchSelectorId: 6 },
      fixture({ version: '1.6', globals, body, functions }),
    );
    const inContinue = fixture({ version: '1.6', globals, body: inLoop(14), functions });
    expectRefusal(inlineFunction, general(22), inContinue, 'ends-in-continue-construct');
  },
);

const switching = callee(`
        OpSelectionMerge %25 None
        OpSwitch %21 %24 7 %23
  %23 = OpLabel
        OpReturnValue %int_2
  %24 = OpLabel
        OpBranch %25
  %25 = OpLabel
        OpReturnValue %21`);

test('early returns break out of a loop that runs once, from a switch too', () => {
  const body = around(`
           OpBranch %51
     %51 = OpLabel
           OpLoopMerge %50 %52 None
           OpBranch %122
    %122 = OpLabel
           OpSelectionMerge %125 None
           OpSwitch %int_1 %124 7 %123
    %123 = OpLabel
           OpBranch %50
    %124 = OpLabel
           OpBranch %125
    %125 = OpLabel
           OpBranch %50
     %52 = OpLabel
           OpBranch %51
     %50 = OpLabel
     %11 = OpPhi %int %int_2 %123 %int_1 %125`);
  expectRewrite(inlineFunction, general(22, 23, 24, 25), fixture({ globals, body, functions: switching }));
});

test('with a switch around the body, a return in a switch sets a flag and breaks twice', () => {
  const body = around(`
           OpSelectionMerge %50 None
           OpSwitch %6 %122
    %122 = OpLabel
           OpSelectionMerge %51 None
           OpSwitch %int_1 %124 7 %123
    %123 = OpLabel
           OpBranch %51
    %124 = OpLabel
           OpBranch %51
     %51 = OpLabel
     %53 = OpPhi %int %52 %124 %int_2 %123
     %54 = OpPhi %bool %false %124 %true %123
           OpBranchConditional %54 %50 %125
    %125 = OpLabel
           OpBranch %50
     %50 = OpLabel
     %11 = OpPhi %int %int_1 %125 %53 %51`);
  const given = fixture({ globals: `${globals}\n+ %52 = OpConstantNull %int`, body, functions: switching });
  expectRewrite(inlineFunction, { ...general(22, 23, 24, 25), switchSelectorId: 6 }, given);
});

test('a return in a loop skips definitions: a value passes an OpPhi, and a pointer is derived again', () => {
  const functions = callee(`
          OpBranch %23
    %23 = OpLabel
          OpLoopMerge %28 %25 None
          OpBranchConditional %true %24 %25
    %24 = OpLabel
          OpReturnValue %int_2
    %25 = OpLabel
    %26 = OpISub %int %21 %21
    %27 = OpAccessChain %element %table %26
          OpBranchConditional %true %23 %28
    %28 = OpLabel
    %29 = OpLoad %int %27
          OpReturnValue %29`);
  const body = around(`
           OpSelectionMerge %50 None
           OpSwitch %6 %122
    %122 = OpLabel
           OpBranch %123
    %123 = OpLabel
           OpLoopMerge %51 %125 None
           OpBranchConditional %true %124 %125
    %124 = OpLabel
           OpBranch %51
    %125 = OpLabel
    %126 = OpISub %int %int_1 %int_1
    %127 = OpAccessChain %element %table %126
           OpBranchConditional %true %123 %51
     %51 = OpLabel
     %54 = OpPhi %int %126 %125 %53 %124
     %55 = OpPhi %int %53 %125 %int_2 %124
     %56 = OpPhi %bool %false %125 %true %124
           OpBranchConditional %56 %50 %128
    %128 = OpLabel
     %52 = OpAccessChain %element %table %54
    %129 = OpLoad %int %52
           OpBranch %50
     %50 = OpLabel
     %11 = OpPhi %int %129 %128 %55 %51`);
  const memory = `
    %array = OpTypeArray %int %6
    %whole = OpTypePointer Private %array
    %element = OpTypePointer Private %int
    %table = OpVariable %whole Private
  + %53 = OpConstantNull %int`;
  const given = fixture({ globals: globals + memory, body, functions });
  const message = { ...general(22, 23, 24, 25, 26, 27, 28, 29), switchSelectorId: 6 };
  expectRewrite(inlineFunction, message, given);
  expectRefusal(inlineFunction, { ...message, spareId: spareId.slice(0, 4) }, given, 'too-few-ids');
  expectRefusal(inlineFunction, { ...message, switchSelectorId: 5 }, given, 'wrong-selector');
});

test('a negative constant may become an index only where addresses are physical', () => {
  const parts = (storageClass, base) => ({
    globals: `${globals}
      %minus = OpConstant %int -1
      %array = OpTypeArray %int %6
      %whole = OpTypePointer ${storageClass} %array
      %element = OpTypePointer ${storageClass} %int
      %table = ${base}`,
    body: '%10 = OpLabel\n%11 = OpFunctionCall %int %20 %minus\nOpBranch %12\n%12 = OpLabel\nOpReturn',
    functions: callee('%23 = OpAccessChain %element %table %21\nOpReturnValue %21'),
  });
  const message = { functionCallId: 11, resultIdMap: copiesOf(23) };
  const logical = fixture(parts('Private', 'OpVariable %whole Private'));
  expectRefusal(inlineFunction, message, logical, 'negative-constant-index');
  const { globals: declarations, body, functions } = parts('PhysicalStorageBuffer', 'OpUndef %whole');
  const physical = fixture({
    module: `; Version: 1.5
      OpCapability Shader OpCapability PhysicalStorageBufferAddresses OpMemoryModel PhysicalStorageBuffer64 GLSL450
      OpEntryPoint GLCompute %1 "main" OpExecutionMode %1 LocalSize 1 1 1 OpDecorate %array ArrayStride 4
      %void = OpTypeVoid %2 = OpTypeFunction %void %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 ${declarations}
      %1 = OpFunction %void None %2 ${body.replace('%11 =', '+ %123 = OpAccessChain %element %table %minus\n+ %11 = OpCopyObject %int %minus\n- %11 =')}
      OpFunctionEnd ${functions}`,
  });
  expectRewrite(inlineFunction, message, physical);
});

const CALL = '%11 = OpFunctionCall %int %20 %int_1';
const atEnd = (call) => `%10 = OpLabel ${call} OpBranch %12 %12 = OpLabel OpReturn`;
const either = (ending) =>
  `OpSelectionMerge %24 None OpBranchConditional %true %23 %24 %23 = OpLabel ${ending} %24 = OpLabel`;
const others = {
  header: `
    OpCapability Int64 OpExtension "SPV_KHR_terminate_invocation"
    OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Other"`,
  globals: `${globals}
    %7 = OpConstant %float 2 %8 = OpTypeInt 64 0 %9 = OpConstant %8 0
    %3 = OpTypeStruct %int %4 = OpConstantNull %3 %40 = OpTypeFunction %3
    %41 = OpTypePointer Private %3 %42 = OpVariable %41 Private %43 = OpTypeFunction %void %int_ptr`,
  annotations: 'OpDecorate %3 Block',
  body: atEnd(CALL),
  functions: counting,
};
const returningBlock = (work) => ({
  body: atEnd('%11 = OpFunctionCall %3 %20'),
  functions: `%20 = OpFunction %3 None %40 %22 = OpLabel ${work} OpFunctionEnd`,
});
const passing = (argument, more = '') => ({
  body: atEnd(
    `%13 = OpVariable %int_ptr Function %14 = OpAccessChain %44 %42 %int_0
      %11 = OpFunctionCall %void %20 ${argument} ${more}`,
  ),
  globals: `${others.globals} %44 = OpTypePointer Private %int`,
  functions: '%20 = OpFunction %void None %43 %21 = OpFunctionParameter %int_ptr %22 = OpLabel OpReturn OpFunctionEnd',
});
const STRANDS_A_BLOCK = callee(`
  OpBranch %23 %23 = OpLabel OpLoopMerge %28 %25 None OpBranchConditional %true %24 %25
  %24 = OpLabel OpReturnValue %int_2
  %25 = OpLabel %26 = OpLoad %3 %42 OpBranchConditional %true %23 %28
  %28 = OpLabel %29 = OpCompositeExtract %int %26 0 OpReturnValue %29`);
const mapping = (more) => ({ ...plain, resultIdMap: [...plain.resultIdMap, ...pairs(more)] });

test.each([
  ['no-such-call', { ...plain, functionCallId: 99 }, {}],
  ['argument-has-another-type', plain, { ...passing('%14'), validation: { beforeHlslLegalization: true } }],
  ['id-in-use', mapping({ 26: 20 }), {}],
  ['too-few-ids', { ...plain, resultIdMap: copiesOf(23) }, {}],
  ['renames-what-is-not-copied', mapping({ 21: 50 }), { functions: callee('OpReturnValue %int_1') }],
  ['renames-what-is-not-copied', mapping({ 4: 50 }), returningBlock('OpReturnValue %4')],
  ['needs-the-general-form', plain, { ...passing('%13'), annotations: 'OpName %11 "call"' }],
  ['needs-the-general-form', plain, { functions: callee(`${either('OpReturnValue %21')} OpReturnValue %21`) }],
  ['needs-the-general-form', plain, { functions: callee('OpUnreachable') }],
  [
    'result-is-invalid',
    plain,
    {
      body: atEnd(CALL).replace('OpReturn', '%13 = OpCopyObject %int %11 OpReturn'),
      functions: callee('OpTerminateInvocation'),
    },
  ],
  ['wrong-selector', { ...general(), switchSelectorId: 7 }, {}],
  ['wrong-selector', { ...general(), switchSelectorId: 9 }, {}],
  ['too-few-ids', { ...general(), spareId: [50] }, {}],
  ['in-stray-code', general(), { body: `%10 = OpLabel OpReturn %12 = OpLabel ${CALL} OpReturn` }],
  ['void-result-is-used', general(), passing('%13', '%15 = OpExtInst %void %2 1 %11')],
  ['loses-parameter-decoration', general(), { ...passing('%13'), annotations: 'OpDecorate %21 Volatile' }],
  ['result-cannot-pass-a-phi', general(), returningBlock('OpReturnValue %4 %23 = OpLabel OpReturnValue %4')],
  ['result-cannot-pass-a-phi', general(), returningBlock('OpKill %23 = OpLabel OpReturnValue %4')],
  ['result-cannot-pass-a-phi', general(), returningBlock(`${either('OpReturnValue %4')} OpKill`)],
  ['cannot-be-repaired', general(), { functions: STRANDS_A_BLOCK, overflowFrom: 70 }],
])('refuses: %s, row %#', (reason, message, parts) =>
  expectRefusal(inlineFunction, message, fixture({ ...others, ...parts }), reason),
);

test('a loop header with two bodies has no room, though only an older validator lets it in', () => {
  const body = `
    %10 = OpLabel OpBranch %12 %12 = OpLabel ${CALL} OpLoopMerge %15 %14 None OpBranchConditional %true %13 %16
    %13 = OpLabel OpBranch %14 %16 = OpLabel OpBranch %14 %14 = OpLabel OpBranch %12 %15 = OpLabel OpReturn`;
  const context = new Context(fixture({ ...others, body }).before);
  expect(inlineFunction.check(context, general()).refusal).toBe('loop-header-has-two-bodies');
});

testFiringRate('inline_function', noImageSpansACall);

testLaws(inlineFunction);
