// The hazards of a shader that asks whether it is a helper, and of a function that promises to do nothing.

import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, fixture } from '../../../test-support/fixture.ts';
import { addDeadDemote } from './add-dead-demote.ts';
import { raiseVersion } from './raise-version.ts';
import { replaceKill } from './replace-kill.ts';

const shader = (listed) =>
  fixture({
    facts: [{ blockIsDeadFact: { blockId: 21 } }],
    module: `; Version: 1.3
      OpCapability Shader OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %10 "main" ${listed}
      OpExecutionMode %10 OriginUpperLeft OpDecorate %5 BuiltIn HelperInvocation
      %1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeBool %4 = OpTypePointer Input %3 %5 = OpVariable %4 Input
      %10 = OpFunction %1 None %2 %11 = OpLabel OpKill OpFunctionEnd
      %20 = OpFunction %1 Pure %2 %21 = OpLabel OpReturn OpFunctionEnd`,
  });

test.each([
  ['helper-invocation-must-be-volatile', addDeadDemote, { insertBefore: at(21, Op.Return) }, '%5'],
  ['breaks-function-control', addDeadDemote, { insertBefore: at(21, Op.Return) }, ''],
  ['helper-invocation-must-be-volatile', replaceKill, { blockId: 11, opcode: Op.DemoteToHelperInvocation }, '%5'],
  ['built-in-changes-meaning', raiseVersion, { minorVersion: 6 }, '%5'],
])('hazard: %s', (reason, kind, message, listed) => expectHazard(kind, message, shader(listed), reason));
