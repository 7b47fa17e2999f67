import { test } from 'vitest';
import { Decoration } from '../../../spirv/enums.generated.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { groupDecoration } from './group-decoration.ts';

const message = { targetId: 20, isMember: true, member: 0, decoration: Decoration.Offset, groupId: 50 };
const globals = '%20 = OpTypeStruct %int %21 = OpTypeStruct %int';
const given = fixture({
  globals,
  annotations: `
  - OpMemberDecorate %20 0 Offset 4
  + OpDecorate %50 Offset 4
  + %50 = OpDecorationGroup
  + OpGroupMemberDecorate %50 %20 0`,
});

test('a decoration gets a group of its own', () => {
  expectRewrite(groupDecoration, message, given);
});

test('a decoration joins a group that holds it', () => {
  const annotations = `
    OpDecorate %50 Block
    %50 = OpDecorationGroup
  - OpGroupDecorate %50 %21
  - OpDecorate %20 Block
  + OpGroupDecorate %50 %21 %20`;
  expectRewrite(
    groupDecoration,
    { ...message, isMember: false, decoration: Decoration.Block },
    fixture({ globals, annotations }),
  );
});

test('a target is not listed twice', () => {
  const annotations = 'OpDecorate %50 Block %50 = OpDecorationGroup OpGroupDecorate %50 %20 OpDecorate %20 Block';
  const whole = { ...message, isMember: false, decoration: Decoration.Block };
  expectRefusal(groupDecoration, whole, fixture({ globals, annotations }), 'already-in-a-group');
});

test.each([
  ['no-such-decoration', { member: 1 }],
  ['no-such-decoration', { isMember: false }],
  ['wrong-group', { groupId: 21 }],
])('refuses: %s', (reason, change) => expectRefusal(groupDecoration, { ...message, ...change }, given, reason));

const GROUP = 'OpDecorate %20 Block %50 = OpDecorationGroup';

test.each([
  ['no-such-decoration', 50, 'Block', 'OpDecorate %50 Block %50 = OpDecorationGroup'],
  ['decoration-is-not-groupable', 20, 'BufferBlock', 'OpDecorate %20 BufferBlock'],
  ['storage-only-type', 23, 'RelaxedPrecision', 'OpDecorate %23 RelaxedPrecision'],
  ['wrong-group', 20, 'Block', GROUP],
  ['wrong-group', 20, 'Block', `OpDecorate %50 BufferBlock ${GROUP}`],
  ['wrong-group', 20, 'Block', `OpDecorate %50 Block OpDecorate %50 GLSLShared ${GROUP}`],
])('refuses: %s, for %i and %s in %s', (reason, targetId, name, annotations) => {
  const header = 'OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"';
  const shader = fixture({
    header,
    annotations,
    globals: `${globals} %22 = OpTypeFloat 16 BFloat16KHR %23 = OpConstantNull %22`,
  });
  expectRefusal(
    groupDecoration,
    { ...message, targetId, isMember: false, decoration: Decoration[name] },
    shader,
    reason,
  );
});

test('a struct with the same decoration is no group', () => {
  const shader = fixture({ globals, annotations: 'OpDecorate %20 Block OpDecorate %21 Block' });
  expectRefusal(
    groupDecoration,
    { ...message, isMember: false, decoration: Decoration.Block, groupId: 21 },
    shader,
    'wrong-group',
  );
});

testLaws(groupDecoration);
