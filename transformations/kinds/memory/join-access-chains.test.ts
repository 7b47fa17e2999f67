import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { joinAccessChains } from './join-access-chains.ts';

const given = fixture({
  globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %outer = OpTypeStruct %array
    %outer_ptr = OpTypePointer Function %outer`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %outer_ptr Function
    %12 = OpAccessChain %array_ptr %11 %int_0
  - %13 = OpInBoundsAccessChain %int_ptr %12 %int_1
  + %13 = OpAccessChain %int_ptr %11 %int_0 %int_1
    OpReturn`,
});
const message = { chainId: 13 };

test('the whole promises to be in bounds only if both parts did', () => {
  expectRewrite(joinAccessChains, message, given);
});

test('refuses: nothing-to-join', () =>
  expectRefusal(joinAccessChains, { ...message, chainId: 12 }, given, 'nothing-to-join'));

testLaws(joinAccessChains);
