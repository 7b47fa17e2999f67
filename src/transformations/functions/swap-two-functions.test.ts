import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { swapTwoFunctions } from './swap-two-functions.ts';

const empty = (mark, id) =>
  [`%${id} = OpFunction %void None %void_fn`, `%${id + 1} = OpLabel`, 'OpReturn', 'OpFunctionEnd']
    .map((line) => `${mark} ${line}`)
    .join('\n');
const given = fixture({
  functions: [empty('-', 20), empty('+', 40), empty(' ', 30), empty('-', 40), empty('+', 20)].join('\n'),
});

test('what lies between the two stays', () => {
  expectRewrite(swapTwoFunctions, { functionId1: 40, functionId2: 20 }, given);
});

test('both must be functions', () =>
  expectRefusal(swapTwoFunctions, { functionId1: 20, functionId2: 21 }, given, 'no-such-function'));

testLaws(swapTwoFunctions);
