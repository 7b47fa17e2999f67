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

test.each([
  [20, 21],
  [21, 20],
])('both must be functions', (functionId1, functionId2) =>
  expectRefusal(swapTwoFunctions, { functionId1, functionId2 }, given, 'no-such-function'),
);

test('a non-semantic instruction moves with the function before it, unless it would then name a later one', () => {
  const header = 'OpExtension "SPV_KHR_non_semantic_info"\n%9 = OpExtInstImport "NonSemantic.Other"';
  const noting = (id) => {
    const last = (mark) => `${empty(mark, 30)}\n${mark} %40 = OpExtInst %void %9 1 %${id}`;
    return fixture({ header, functions: [last('+'), empty(' ', 20), last('-')].join('\n') });
  };
  const message = { functionId1: 20, functionId2: 30 };
  expectRewrite(swapTwoFunctions, message, noting(30));
  expectRefusal(swapTwoFunctions, message, noting(20), 'reorders-non-semantic-instructions');
  const user = empty('', 30).replace('OpReturn', '%41 = OpExtInst %void %9 1 %40 OpReturn');
  const functions = `${empty('', 20)} %40 = OpExtInst %void %9 1 ${user}`;
  expectRefusal(swapTwoFunctions, message, fixture({ header, functions }), 'reorders-non-semantic-instructions');
});

testLaws(swapTwoFunctions);
