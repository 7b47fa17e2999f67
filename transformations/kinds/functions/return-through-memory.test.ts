import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { returnThroughMemory } from './return-through-memory.ts';

const message = { functionId: 20, usesGlobal: false, spareId: [50, 51, 52, 53, 54, 55] };
const throughParameter = fixture({
  globals: `
  - %5 = OpTypeFunction %int
  + %5 = OpTypeFunction %void %int_ptr`,
  body: `
    %10 = OpLabel
  - %11 = OpFunctionCall %int %20
  + %51 = OpVariable %int_ptr Function
  + %52 = OpFunctionCall %void %20 %51
  + %11 = OpLoad %int %51
          OpReturn`,
  functions: `
  - %20 = OpFunction %int Pure %5
  + %20 = OpFunction %void None %5
  + %50 = OpFunctionParameter %int_ptr
    %21 = OpLabel
  -       OpReturnValue %int_2
  +       OpStore %50 %int_2
  +       OpReturn
          OpFunctionEnd`,
});

test('through an out parameter, and the callee is Pure no more', () => {
  expectRewrite(returnThroughMemory, message, throughParameter);
});

test('through a Private variable, and the callee is livesafe no more', () => {
  const given = fixture({
    facts: [{ functionIsLivesafeFact: { functionId: 20 } }],
    globals: `
    - %5 = OpTypeFunction %int
    + %51 = OpTypePointer Private %int
    + %50 = OpVariable %51 Private`,
    body: `
      %10 = OpLabel
    - %11 = OpFunctionCall %int %20
    + %52 = OpFunctionCall %void %20
    + %11 = OpLoad %int %50
            OpReturn`,
    functions: `
    - %20 = OpFunction %int None %5
    + %20 = OpFunction %void None %void_fn
      %21 = OpLabel
    -       OpReturnValue %int_2
    +       OpStore %50 %int_2
    +       OpReturn
            OpFunctionEnd`,
  });
  const { facts } = expectRewrite(returnThroughMemory, { ...message, usesGlobal: true }, given);
  expect(facts.livesafeFunctions.has(20)).toBe(false);
});

test('an entry point keeps its signature', () =>
  expectRefusal(
    returnThroughMemory,
    { ...message, functionId: throughParameter.id('main') },
    throughParameter,
    'signature-is-fixed',
  ));

test('a load cannot take over just any decoration of the call', () => {
  const shader = fixture({
    annotations: 'OpDecorate %11 NoContraction',
    globals: '%5 = OpTypeFunction %float',
    body: '%10 = OpLabel %11 = OpFunctionCall %float %20 OpReturn',
    functions: '%20 = OpFunction %float None %5 %21 = OpLabel OpReturnValue %float_1 OpFunctionEnd',
  });
  expectRefusal(returnThroughMemory, message, shader, 'unsupported-result');
});

testLaws(returnThroughMemory);
