import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addEarlyTerminatorWrapper } from './add-early-terminator-wrapper.ts';

const message = { functionFreshId: 50, labelFreshId: 51, opcode: Op.Kill };
const given = fixture({
  functions: `
  + %50 = OpFunction %void None %void_fn
  + %51 = OpLabel
  +       OpKill
  +       OpFunctionEnd`,
});

test('the wrapper goes last', () => {
  expectRewrite(addEarlyTerminatorWrapper, message, given);
});

test.each([
  ['id-in-use', { labelFreshId: 50 }],
  ['wrong-opcode', { opcode: Op.TerminateInvocation }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addEarlyTerminatorWrapper, { ...message, ...change }, given, reason),
);

testLaws(addEarlyTerminatorWrapper);
