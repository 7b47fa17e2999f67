import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { linesOf, sketch } from '../../../test-support/sketch.ts';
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

testGuards(joinAccessChains, {
  given:
    '...; %12 = OpAccessChain %Private_int2 %var_Private_struct_int2 %int_0; %13 = OpAccessChain %Private_int %12 %int_1',
  message,
  refusals: {
    'nothing-to-join': [
      '%13 = OpCopyObject %Private_int2 %12',
      '%12 = OpVariable %Private_int2 Private',
      'unreachable block',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %12 NonUniform',
    ],
  },
});

test('refuses a chain of more than 255 indexes', () => {
  const types = Array.from({ length: 256 }, (_, depth) => `%t${depth + 1}x = OpTypeArray %t${depth}x %uint_1`);
  const chains = `%12 = OpAccessChain %Private_t1x %var_Private_t256x ${'%int_0 '.repeat(255)}; %13 = OpAccessChain %Private_t0x %12 %int_0`;
  expectRefusal(
    joinAccessChains,
    message,
    sketch(['%t0x = OpTypeBool', ...types, ...linesOf(chains)]),
    'nothing-to-join',
  );
});

testLaws(joinAccessChains);
