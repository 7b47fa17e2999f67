import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceKill } from './replace-kill.ts';

const killing = (header, ending, facts = []) =>
  fixture({
    header,
    facts,
    body: `
    %10 = OpLabel
          OpSelectionMerge %12 None
          OpBranchConditional %false %11 %12
    %11 = OpLabel
${ending}
    %12 = OpLabel
          OpReturn`,
  });

test('OpKill becomes OpTerminateInvocation', () => {
  const given = killing('+ OpExtension "SPV_KHR_terminate_invocation"', '- OpKill\n+ OpTerminateInvocation');
  expectRewrite(replaceKill, { blockId: 11, opcode: Op.TerminateInvocation }, given);
});

test('OpKill becomes demotion and a return', () => {
  const header = '+ OpCapability DemoteToHelperInvocation\n+ OpExtension "SPV_EXT_demote_to_helper_invocation"';
  const given = killing(header, '- OpKill\n+ OpDemoteToHelperInvocation\n+ OpReturn');
  expectRewrite(replaceKill, { blockId: 11, opcode: Op.DemoteToHelperInvocation }, given);
});

test('OpTerminateInvocation becomes OpKill only in a dead block', () => {
  const [header, ending] = ['OpExtension "SPV_KHR_terminate_invocation"', '- OpTerminateInvocation\n+ OpKill'];
  const message = { blockId: 11, opcode: Op.Kill };
  expectRewrite(replaceKill, message, killing(header, ending, [{ blockIsDeadFact: { blockId: 11 } }]));
  expectRefusal(replaceKill, message, killing(header, ending), 'kill-may-demote');
});

test.each([
  ['block-does-not-kill', 1, Op.Kill],
  ['wrong-opcode', 21, Op.Return],
  ['caller-would-go-on', 21, Op.DemoteToHelperInvocation],
  ['block-does-not-kill', 99, Op.Kill],
  ['wrong-opcode', 21, Op.Kill],
])('refuses: %s', (reason, blockId, opcode) => {
  const functions = '%20 = OpFunction %void None %void_fn %21 = OpLabel OpKill OpFunctionEnd';
  expectRefusal(replaceKill, { blockId, opcode }, fixture({ functions }), reason);
});

testLaws(replaceKill);
