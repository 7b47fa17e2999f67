import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitAccessChain } from './split-access-chain.ts';

const withLines = (lines: string) =>
  fixture({
    header: 'OpCapability ShaderNonUniform',
    version: '1.5',
    annotations: 'OpDecorate %13 NonUniform',
    globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %outer = OpTypeStruct %array
    %outer_ptr = OpTypePointer Function %outer`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %outer_ptr Function
  - %12 = OpAccessChain %int_ptr %11 %int_0 %int_1
    ${lines}
    %13 = OpAccessChain %array_ptr %11 %int_0
    OpReturn`,
  });
const given = withLines('');
const message = { chainId: 12, headLength: 1, freshId: 50 };

test.each([
  [0, '%outer_ptr %11', '%int_0 %int_1'],
  [1, '%array_ptr %11 %int_0', '%int_1'],
  [2, '%int_ptr %11 %int_0 %int_1', ''],
])('the head takes %i indexes', (headLength, head, tail) => {
  expectRewrite(
    splitAccessChain,
    { ...message, headLength },
    withLines(`+ %50 = OpAccessChain ${head}\n+ %12 = OpAccessChain %int_ptr %50 ${tail}`),
  );
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['no-such-chain', { headLength: 3 }],
  ['chain-is-decorated', { chainId: 13 }],
])('refuses: %s', (reason, change) => expectRefusal(splitAccessChain, { ...message, ...change }, given, reason));

testGuards(splitAccessChain, {
  given: '%Private_int2; %12 = OpAccessChain %Private_int %var_Private_struct_int2 %int_0 %int_1',
  message,
  refusals: {
    'no-such-chain': [{ chainId: 77 }, '%12 = OpIAdd %int %int_1 %int_1'],
    'no-pointer-type': ['-%Private_int2'],
  },
});

testLaws(splitAccessChain);
