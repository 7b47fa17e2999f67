// What a new function may hold, above all one that is to be safe to call from anywhere.

import { test } from 'vitest';
import { readModule } from '../../../spirv/read-module.ts';
import { expectHazard, expectRefusal, fixture, pairs } from '../../../test-support/fixture.ts';
import { addFunction } from './add-function.ts';
import { deadFunction } from './donation/draft.ts';

const SHADER = `
  OpCapability Shader OpCapability Int64 OpCapability VariablePointers OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"`;
const KERNEL =
  'OpCapability Addresses OpCapability Linkage OpCapability Kernel OpCapability Int64 OpMemoryModel Physical64 OpenCL';
const GLOBALS = `
  %void = OpTypeVoid %void_fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %2 = OpConstant %uint 3
  %float = OpTypeFloat 32 %3 = OpConstant %float 3 %long = OpTypeInt 64 0 %4 = OpConstant %long 3 %5 = OpUndef %uint
  %6 = OpConstant %uint 6 %row = OpTypeArray %uint %2
  %row_ptr = OpTypePointer Function %row %zeros = OpConstantNull %row
  %shared = OpTypePointer Workgroup %uint %7 = OpVariable %shared Workgroup
  %zero = OpConstant %uint 0
  %one = OpConstant %uint 1
  %last = OpConstant %uint 2
  %pointer = OpTypePointer Function %uint
  %bool = OpTypeBool %true = OpConstantTrue %bool`;
const IN_SHADERS = `
  %private = OpTypePointer Private %uint %8 = OpVariable %private Private %part = OpTypePointer StorageBuffer %uint
  %open = OpTypeRuntimeArray %uint %buffer = OpTypeStruct %uint %open %whole = OpTypePointer StorageBuffer %buffer`;

/** The message and the module for a function with a parameter `%21`. The global `without` is left out with its line. */
function adding(work, { type = '%uint', control = 'None', without = 'none', isKernel = false, ...change }) {
  const given = fixture({
    facts: [{ idIsIrrelevant: { resultId: 6 } }, { pointeeValueIsIrrelevantFact: { pointerId: 7 } }],
    module: `; Version: 1.3
      ${isKernel ? KERNEL : SHADER} ${GLOBALS.replace(new RegExp(`%${without} =.*`), '')}
      ${isKernel ? '' : IN_SHADERS} %type = OpTypeFunction %void ${type}
      %main = OpFunction %void None %void_fn %10 = OpLabel OpReturn OpFunctionEnd
      %30 = OpFunction %void None %void_fn %31 = OpLabel OpReturn OpFunctionEnd
      + %20 = OpFunction %void ${control} %type %21 = OpFunctionParameter ${type} %22 = OpLabel ${work} OpReturn OpFunctionEnd`,
  });
  const module = readModule(given.after);
  const fn = module.function(20);
  const draft = [...fn.header.toArray(), ...fn.blocks.flatMap(({ label, body }) => [label, ...body.toArray()])];
  const message = {
    ...deadFunction(module, draft, 0),
    isLivesafe: true,
    loopLimiterVariableId: 50,
    loopLimitConstantId: 2,
    loopLimiterInfo: [{ loopHeaderId: 23, loadId: 51, incrementId: 52, compareId: 53, logicalOpId: 54, phiId: [] }],
    accessChainClampingInfo: [{ accessChainId: 25, compareAndSelectIds: pairs({ 55: 56 }) }],
  };
  return [{ ...message, ...change }, given];
}

const loop = (
  latch = 'OpBranch %23',
  merge = '',
  exit = 'OpSelectionMerge %27 None OpSwitch %21 %27 1 %29 %29 = OpLabel OpBranch %26 %27 = OpLabel',
) =>
  `OpBranch %23 %23 = OpLabel OpLoopMerge %26 %25 None OpBranch %24 ` +
  `%24 = OpLabel ${exit} OpBranch %25 %25 = OpLabel ${latch} %26 = OpLabel ${merge}`;
const INDEXING = '%24 = OpVariable %row_ptr Function %zeros %25 = OpAccessChain %pointer %24 %21';
const PHI = '%28 = OpPhi %uint %21 %29';
const phiFrom = (id) => ({
  loopLimiterInfo: [{ loopHeaderId: 23, loadId: 51, incrementId: 52, compareId: 53, logicalOpId: 54, phiId: [id] }],
});

test.each([loop(), INDEXING])('as it stands, there is no objection to %s', (work) =>
  expectHazard(addFunction, ...adding(work, {}), undefined),
);

test.each([
  ['needs-a-capability', '', { control: 'OptNoneEXT' }],
  ['needs-a-capability', 'OpTerminateInvocation %23 = OpLabel', {}],
  ['needs-a-capability', 'OpKill %23 = OpLabel', { isKernel: true }],
  ['wrong-callee', '%23 = OpFunctionCall %void %20 %21', {}],
  ['wrong-callee', '%23 = OpFunctionCall %void %main', {}],
])('refuses: %s, row %#', (reason, work, parts) => expectRefusal(addFunction, ...adding(work, parts), reason));

test.each([
  ['%23 = OpFunctionCall %void %30', {}],
  ...[3, 4, 5].map((loopLimitConstantId) => [loop(), { loopLimitConstantId }]),
  ...['zero', 'one', 'pointer', 'bool'].map((without) => [loop(), { without }]),
  ...['last', 'bool'].map((without) => [INDEXING, { without }]),
  [loop('OpBranch %23', '', ''), {}],
  [loop('OpBranch %23', PHI), {}],
  [loop('OpBranch %23', PHI), phiFrom(3)],
])('refuses: cannot-be-made-livesafe, row %#', (work, parts) =>
  expectRefusal(addFunction, ...adding(work, parts), 'cannot-be-made-livesafe'),
);

test.each([
  ['loop-has-no-limit', loop('OpBranchConditional %true %23 %23'), {}],
  [
    'loop-has-no-limit',
    'OpBranch %23 %23 = OpLabel OpBranchConditional %true %23 %24 %24 = OpLabel',
    { isKernel: true },
  ],
  ['is-not-harmless', '%23 = OpCopyObject %uint %5', {}],
  ['is-not-harmless', '%23 = OpCopyObject %uint %6', {}],
  ['is-not-harmless', 'OpStore %7 %21', {}],
  ['is-not-harmless', 'OpStore %8 %21', {}],
  ['is-not-harmless', '%23 = OpVariable %pointer Function', {}],
  ['is-not-harmless', '%25 = OpAccessChain %part %21 %zero', { type: '%whole' }],
  ['is-not-harmless', '%23 = OpSelect %shared %true %21 %21 OpStore %23 %one', { type: '%shared' }],
  ['is-not-harmless', 'OpStore %21 %one Volatile', { type: '%pointer' }],
])('hazard: %s, row %#', (reason, work, parts) => expectHazard(addFunction, ...adding(work, parts), reason));
