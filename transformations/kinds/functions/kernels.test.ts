// What only kernels and libraries have: no Private memory, generic pointers, imports, recursion and free control flow.

import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { expectHazard, expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { addEarlyTerminatorWrapper } from './add-early-terminator-wrapper.ts';
import { cloneFunction } from './clone-function.ts';
import { inlineFunction } from './inline-function.ts';
import { outlineFunction } from './outline-function.ts';
import { passPointerByValue } from './pass-pointer-by-value.ts';
import { passValueByPointer } from './pass-value-by-pointer.ts';
import { replaceAccessChainArgs } from './replace-access-chain-args.ts';
import { replaceParameterWithGlobal } from './replace-parameter-with-global.ts';
import { returnThroughMemory } from './return-through-memory.ts';
import { swapTwoFunctions } from './swap-two-functions.ts';

const kernel = (work, type = '%4') =>
  fixture({
    overflowFrom: 60,
    module: `
      OpCapability Addresses OpCapability Linkage OpCapability Kernel OpCapability GenericPointer
      OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %48 "main"
      OpDecorate %40 LinkageAttributes "imported" Import OpDecorate %30 LinkageAttributes "exported" Export
      %1 = OpTypeVoid %2 = OpTypeInt 32 0 %3 = OpConstant %2 0 %4 = OpTypePointer Function %2
      %6 = OpTypePointer Workgroup %2 %7 = OpVariable %6 Workgroup %8 = OpTypePointer Generic %2
      %9 = OpTypeBool %19 = OpConstantTrue %9 %5 = OpTypeFunction %1 ${type}
      %17 = OpTypeFunction %1 %2 %18 = OpTypeFunction %2 %2
      %40 = OpFunction %1 None %5 %41 = OpFunctionParameter ${type} OpFunctionEnd
      %30 = OpFunction %1 None %5 %31 = OpFunctionParameter ${type} %10 = OpLabel OpBranch %12
      %12 = OpLabel %11 = OpFunctionCall %1 %20 %31 OpBranch %13
      %13 = OpLabel %14 = OpFunctionCall %1 %40 %31 OpReturn OpFunctionEnd
      %20 = OpFunction %1 None %5 %21 = OpFunctionParameter ${type} %22 = OpLabel ${work} OpReturn OpFunctionEnd
      %45 = OpFunction %2 None %18 %46 = OpFunctionParameter %2 %47 = OpLabel OpReturnValue %46 OpFunctionEnd
      %48 = OpFunction %1 None %17 %49 = OpFunctionParameter %2 %44 = OpLabel OpReturn OpFunctionEnd`,
  });
const calling = (functionCallId) => ({ functionCallId, argumentIndex: 0, resultIdMap: [] });
const outlining = {
  entryBlock: 23,
  exitBlock: 25,
  inputIdToFreshId: [],
  outputIdToFreshId: [],
  newFunctionStructReturnTypeId: 50,
  newFunctionTypeId: 51,
  newFunctionId: 52,
  newFunctionRegionEntryBlock: 53,
  newCallerResultId: 54,
  newCalleeResultId: 55,
};
const chain = (middle, exit) =>
  `OpBranch %23 %23 = OpLabel OpBranch %24 %24 = OpLabel ${middle} %25 = OpLabel ${exit} %26 = OpLabel`;
const READ = '%23 = OpLoad %2 %21';

test.each([
  ['no-private-memory', passValueByPointer, { parameterId: 46, usesGlobal: true }, kernel('')],
  ['no-private-memory', returnThroughMemory, { functionId: 45, usesGlobal: true }, kernel('')],
  ['wrong-opcode', addEarlyTerminatorWrapper, { functionFreshId: 50, labelFreshId: 51, opcode: Op.Kill }, kernel('')],
  [
    'no-function-type',
    addEarlyTerminatorWrapper,
    { functionFreshId: 50, labelFreshId: 51, opcode: Op.Unreachable },
    kernel(''),
  ],
  ['declarations-come-first', swapTwoFunctions, { functionId1: 40, functionId2: 20 }, kernel('')],
  ['callee-cannot-be-cloned', cloneFunction, calling(14), kernel('')],
  ['callee-cannot-be-cloned', cloneFunction, calling(23), kernel('%23 = OpFunctionCall %1 %30 %21')],
  ['callee-has-no-body', inlineFunction, calling(14), kernel('')],
  ['recursive-call', inlineFunction, calling(23), kernel('%23 = OpFunctionCall %1 %20 %21')],
  ['callee-is-unknown', replaceAccessChainArgs, calling(14), kernel('')],
  ['callee-needs-the-original', replaceAccessChainArgs, calling(11), kernel('%23 = OpFunctionCall %1 %40 %21')],
  [
    'may-be-aliased',
    replaceAccessChainArgs,
    calling(11),
    kernel(`%24 = OpVariable %4 Function ${READ} %25 = OpFunctionCall %1 %40 %24`),
  ],
  ['may-be-aliased', replaceAccessChainArgs, calling(11), kernel(`${READ} OpStore %7 %3`, '%8')],
  ['may-be-aliased', replaceAccessChainArgs, calling(11), kernel(`${READ} %24 = OpConvertUToPtr %8 %3 OpStore %24 %3`)],
  ['callee-cannot-be-cloned', replaceAccessChainArgs, calling(11), kernel('%23 = OpFunctionCall %1 %40 %7', '%6')],
  ['argument-cannot-be-loaded', passPointerByValue, { parameterId: 21 }, kernel('')],
  ['not-a-changeable-parameter', replaceParameterWithGlobal, { parameterId: 49 }, kernel('')],
  ['edge-crosses-border', outlineFunction, outlining, kernel(chain('OpBranchConditional %19 %23 %25', 'OpBranch %26'))],
  ['edge-crosses-border', outlineFunction, outlining, kernel(chain('OpBranch %25', 'OpBranchConditional %19 %24 %26'))],
])('refuses: %s, row %#', (reason, kind, message, given) => expectRefusal(kind, message, given, reason));

test('any block but the first may run again', () =>
  expectHazard(inlineFunction, calling(11), kernel('%23 = OpVariable %4 Function %3'), 'initialiser-runs-once'));
