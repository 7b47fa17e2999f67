import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { moveGlobal } from './move-global.ts';

const message = { globalId: 22, beforeId: 21 };
const given = fixture({
  globals: `
    %20 = OpTypeVector %int 2
  + %22 = OpConstantComposite %20 %int_1 %int_2
    %21 = OpTypeStruct %20
  - %22 = OpConstantComposite %20 %int_1 %int_2
    %23 = OpConstantComposite %21 %22`,
});

test('a constant moves up to its type', () => {
  expectRewrite(moveGlobal, message, given);
});

test.each([
  ['use-before-definition', { beforeId: 20 }],
  ['use-before-definition', { beforeId: 0 }],
  ['already-there', { beforeId: 23 }],
  ['no-such-place', { beforeId: 1 }],
  ['not-a-movable-global', { globalId: 1 }],
])('refuses: %s', (reason, change) => expectRefusal(moveGlobal, { ...message, ...change }, given, reason));

testLaws(moveGlobal);
