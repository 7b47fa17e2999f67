import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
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

testLaws(functionCall);
