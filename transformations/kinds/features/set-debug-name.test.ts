import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { setDebugName } from './set-debug-name.ts';

const message = { targetId: 20, isMember: false, member: 0, name: 'float' };
const naming = (annotations) => fixture({ annotations, globals: '%20 = OpTypeStruct %int' });
const given = naming('- OpName %20 "S"\n+ OpName %20 "float"');

test('a name replaces the old one', () => {
  expectRewrite(setDebugName, message, given);
});

test('a member gets a name', () => {
  expectRewrite(setDebugName, { ...message, isMember: true }, naming('OpName %20 "S"\n+ OpMemberName %20 0 "float"'));
});

test.each([
  ['cannot-be-named', { targetId: 99 }],
  ['no-such-member', { isMember: true, member: 1 }],
  ['not-a-literal-string', { name: 'a\0b' }],
])('refuses: %s', (reason, change) => expectRefusal(setDebugName, { ...message, ...change }, given, reason));

test.each([
  ['cannot-be-named', { targetId: 2 }],
  ['cannot-be-named', { targetId: 11 }],
  ['storage-only-type', { targetId: 4 }],
  ['no-such-member', { targetId: 3, isMember: true }],
])('refuses: %s, for %j', (reason, change) => {
  const shader = fixture({
    header: 'OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16" %2 = OpExtInstImport "GLSL.std.450"',
    globals: '%3 = OpTypeFloat 16 BFloat16KHR %4 = OpConstantNull %3',
    body: '%10 = OpLabel %11 = OpExtInst %int %2 SAbs %int_1 OpReturn',
  });
  expectRefusal(setDebugName, { ...message, ...change }, shader, reason);
});

testLaws(setDebugName);
