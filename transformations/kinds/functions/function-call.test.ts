import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { functionCall } from './function-call.ts';

const dead = { blockIsDeadFact: { blockId: 10 } };
const livesafe = { functionIsLivesafeFact: { functionId: 20 } };
const message = { freshId: 50, calleeId: 20, argumentId: [9], instructionToInsertBefore: at(10, Op.Return) };
const shader = (facts, { model = 'GLCompute', ending = 'OpReturn' } = {}) =>
  fixture({
    facts,
    module: `
    ; Version: 1.4
          OpCapability Shader
          OpMemoryModel Logical GLSL450
  -       OpEntryPoint ${model} %main "main"
  +       OpEntryPoint ${model} %main "main" %7
    %void = OpTypeVoid
    %void_fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
     %4 = OpTypePointer Function %int
     %5 = OpTypeFunction %void %4
     %6 = OpTypePointer Private %int
     %7 = OpVariable %6 Private
    %main = OpFunction %void None %void_fn
    %10 = OpLabel
     %9 = OpVariable %4 Function
  + %50 = OpFunctionCall %void %20 %9
          OpReturn
          OpFunctionEnd
    %20 = OpFunction %void None %5
    %21 = OpFunctionParameter %4
    %22 = OpLabel
    %23 = OpLoad %int %7
          ${ending}
          OpFunctionEnd`,
  });

test("a dead block calls anything, and the interface gains the callee's globals", () => {
  expectRewrite(functionCall, message, shader([dead]));
});

test('a live block calls a livesafe function on memory that does not matter', () => {
  expectRewrite(functionCall, message, shader([livesafe, { pointeeValueIsIrrelevantFact: { pointerId: 9 } }]));
  expectRefusal(functionCall, message, shader([livesafe]), 'pointee-matters');
  expectRefusal(functionCall, message, shader([]), 'callee-is-not-livesafe');
});

test('even a dead call keeps to the stage and closes no cycle', () => {
  expectRefusal(
    functionCall,
    message,
    shader([dead], { model: 'Vertex', ending: 'OpKill' }),
    'callee-needs-another-stage',
  );
  const inCallee = { ...message, argumentId: [21], instructionToInsertBefore: at(22, Op.Return) };
  expectRefusal(functionCall, inCallee, shader([{ blockIsDeadFact: { blockId: 22 } }]), 'closes-a-cycle');
  const given = shader([dead]);
  expectRefusal(
    functionCall,
    { ...message, calleeId: given.id('main'), argumentId: [] },
    given,
    'callee-is-entry-point',
  );
  expectRefusal(functionCall, { ...message, argumentId: [7] }, given, 'wrong-argument');
});

test('before SPIR-V 1.3, a barrier may be called only in a stage that has workgroups', () => {
  const waiting = (stage) =>
    fixture({
      stage,
      version: '1.0',
      facts: [dead],
      globals: '%workgroup = OpConstant %uint 2',
      body: '%10 = OpLabel\n+ %50 = OpFunctionCall %void %20\nOpReturn',
      functions: `
        %20 = OpFunction %void None %void_fn
        %21 = OpLabel
              OpControlBarrier %workgroup %workgroup %uint_0
              OpReturn
              OpFunctionEnd`,
    });
  expectRewrite(functionCall, { ...message, argumentId: [] }, waiting('GLCompute'));
  expectRefusal(functionCall, { ...message, argumentId: [] }, waiting('Vertex'), 'callee-needs-another-stage');
});

test.each([
  ['id-in-use', { freshId: 20 }],
  ['no-such-function', { calleeId: 99 }],
  ['no-place-for-a-call', { instructionToInsertBefore: at(99, Op.Return) }],
  ['no-place-for-a-call', { instructionToInsertBefore: at(9, Op.Variable) }],
  ['wrong-argument', { argumentId: [] }],
])('refuses: %s', (reason, change) => expectRefusal(functionCall, { ...message, ...change }, shader([dead]), reason));

const taking = (type, facts) =>
  fixture({
    facts,
    header: 'OpCapability VariablePointers',
    globals: `
      %4 = OpTypePointer Workgroup %int %5 = OpTypeFunction %void ${type} %6 = OpVariable %4 Workgroup
      %7 = OpConstantNull %4 %8 = OpUndef %int %13 = OpConstant %int 3
      %12 = OpVariable %4 Workgroup %2 = OpTypePointer Private %int %3 = OpVariable %2 Private`,
    functions: `
      %30 = OpFunction %void Pure %void_fn %10 = OpLabel %9 = OpAccessChain %4 %12
      %14 = OpSelect %4 %true %12 %12 OpReturn OpFunctionEnd
      %20 = OpFunction %void None %5 %21 = OpFunctionParameter ${type}
      %22 = OpLabel OpStore %3 %int_1 OpReturn OpFunctionEnd`,
  });

test.each([9, 7, 14])('pointer %i is no memory object', (id) =>
  expectRefusal(functionCall, { ...message, argumentId: [id] }, taking('%4', [dead]), 'wrong-argument'),
);

test.each([
  ['variable-is-new-to-entry-point', '%4', 6, dead],
  ['undefined-argument', '%int', 8, livesafe],
  ['breaks-function-control', '%int', 13, livesafe],
])('hazard: %s', (reason, type, id, fact) =>
  expectHazard(functionCall, { ...message, argumentId: [id] }, taking(type, [fact]), reason),
);

testLaws(functionCall);
