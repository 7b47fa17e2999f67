// Debug instructions that tie a parameter or a block to its function.

import { test } from 'vitest';
import { expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { inlineFunction } from './inline-function.ts';
import { outlineFunction } from './outline-function.ts';
import { passValueByPointer } from './pass-value-by-pointer.ts';

const described = ({ type = '%int', argument = '%int_1', early = '', work = '' }) =>
  fixture({
    overflowFrom: 60,
    validation: { relaxLogicalPointer: true },
    header: 'OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
    annotations: '%3 = OpString "a"',
    globals: `
      %5 = OpTypeFunction %void ${type} %6 = OpConstant %uint 32
      %40 = OpExtInst %void %2 DebugSource %3
      %41 = OpExtInst %void %2 DebugCompilationUnit %uint_1 %uint_1 %40 %uint_1
      %42 = OpExtInst %void %2 DebugTypeBasic %3 %6 %uint_1 %uint_0
      %43 = OpExtInst %void %2 DebugTypeFunction %uint_0 %void %42
      %44 = OpExtInst %void %2 DebugFunction %3 %43 %40 %uint_1 %uint_1 %41 %3 %uint_0 %uint_1
      %45 = OpExtInst %void %2 DebugLocalVariable %3 %42 %40 %uint_1 %uint_1 %44 %uint_0
      %46 = OpExtInst %void %2 DebugExpression`,
    body: `
      %10 = OpLabel %8 = OpVariable %int_ptr Function %9 = OpAccessChain %int_ptr %8
      %11 = OpFunctionCall %void %20 ${argument} OpBranch %12 %12 = OpLabel OpReturn`,
    functions: `%20 = OpFunction %void None %5 %21 = OpFunctionParameter ${type} ${early}
      %22 = OpLabel ${work} OpReturn OpFunctionEnd`,
  });
const DECLARE = '%23 = OpExtInst %void %2 DebugDeclare %45 %21 %46';
const DEFINE = '%23 = OpExtInst %void %2 DebugFunctionDefinition %44 %20';
const inlining = { functionCallId: 11, resultIdMap: [] };
const outlining = {
  entryBlock: 22,
  exitBlock: 22,
  inputIdToFreshId: [],
  outputIdToFreshId: [],
  newFunctionStructReturnTypeId: 50,
  newFunctionTypeId: 51,
  newFunctionId: 52,
  newFunctionRegionEntryBlock: 53,
  newCallerResultId: 54,
  newCalleeResultId: 55,
};

test.each([
  ['copies-debug-definition', inlineFunction, inlining, { work: DEFINE }],
  ['debug-declaration-needs-variable', inlineFunction, inlining, { type: '%int_ptr', argument: '%9', work: DECLARE }],
  ['wrong-entry', outlineFunction, outlining, { work: DEFINE }],
  ['unsupported-parameter', passValueByPointer, { parameterId: 21 }, { work: DECLARE }],
  [
    'not-a-changeable-parameter',
    passValueByPointer,
    { parameterId: 21 },
    { early: '%23 = OpExtInst %void %2 DebugValue %45 %21 %46' },
  ],
])('refuses: %s', (reason, kind, message, parts) => expectRefusal(kind, message, described(parts), reason));
