// An opcode from a newer grammar may use any id. The validator does not know it either, so it is not asked.

import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, fixture } from '../../../test-support/fixture.ts';
import { Context } from '../../engine/context.ts';
import { cloneFunction } from './clone-function.ts';
import { inlineFunction } from './inline-function.ts';
import { outlineExpression } from './outline-expression.ts';
import { outlineFunction } from './outline-function.ts';
import { replaceAccessChainArgs } from './replace-access-chain-args.ts';
import { splitReturn } from './split-return.ts';

const { before } = fixture({
  globals: '%5 = OpTypeFunction %void %int_ptr',
  body: `
    %10 = OpLabel %9 = OpVariable %int_ptr Function OpSelectionMerge %13 None OpBranchConditional %true %12 %13
    %12 = OpLabel %14 = OpCopyObject %int %int_1 %11 = OpFunctionCall %void %20 %9 OpBranch %13
    %13 = OpLabel OpReturn`,
  functions: `
    %20 = OpFunction %void None %5 %21 = OpFunctionParameter %int_ptr %22 = OpLabel OpReturn OpFunctionEnd
    %30 = OpFunction %void None %void_fn %31 = OpLabel !0x0001fff0 OpReturn OpFunctionEnd`,
});
// It has the fields of all these kinds.
const message = {
  functionCallId: 11,
  argumentIndex: 0,
  blockId: 12,
  root: at(14, Op.CopyObject),
  depth: 0,
  functionControl: 0,
  resultIdMap: [],
  entryBlock: 12,
  exitBlock: 12,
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
  ['callee-cannot-be-cloned', cloneFunction],
  ['unknown-opcodes', inlineFunction],
  ['cannot-be-outlined', outlineExpression],
  ['unknown-opcodes', outlineFunction],
  ['callee-is-unknown', replaceAccessChainArgs],
  ['tail-is-convergent', splitReturn],
])('refuses: %s', (reason, kind) => expect(kind.check(new Context(before), message).refusal).toBe(reason));
