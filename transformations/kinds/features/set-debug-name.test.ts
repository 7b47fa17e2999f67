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

testLaws(setDebugName);
