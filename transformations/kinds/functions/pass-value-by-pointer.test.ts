import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { passValueByPointer } from './pass-value-by-pointer.ts';

const message = { parameterId: 21, usesGlobal: false, spareId: [50, 51, 52, 53] };
const shader = (pointerType, temporary, globals, local) =>
  fixture({
    globals: `
    - %5 = OpTypeFunction %void %int
      ${globals}
    + %5 = OpTypeFunction %void ${pointerType}`,
    body: `
      %10 = OpLabel
      ${local}
    - %11 = OpFunctionCall %void %20 %int_2
    +       OpStore ${temporary} %int_2
    + %11 = OpFunctionCall %void %20 ${temporary}
            OpReturn`,
    functions: `
    - %20 = OpFunction %void Const %5
    - %21 = OpFunctionParameter %int
    + %20 = OpFunction %void None %5
    + %50 = OpFunctionParameter ${pointerType}
      %22 = OpLabel
    + %21 = OpLoad %int %50
            OpReturn
            OpFunctionEnd`,
  });
const throughLocal = shader('%int_ptr', '%51', '', '+ %51 = OpVariable %int_ptr Function');

test('through a local, and the callee is Const no more', () => {
  expectRewrite(passValueByPointer, message, throughLocal);
});

test('through a Private variable', () => {
  const globals = '+ %51 = OpTypePointer Private %int\n+ %52 = OpVariable %51 Private';
  expectRewrite(passValueByPointer, { ...message, usesGlobal: true }, shader('%51', '%52', globals, ''));
});

test.each([
  ['not-a-changeable-parameter', { parameterId: 11 }],
  ['too-few-ids', { spareId: [50] }],
])('refuses: %s', (reason, change) =>
  expectRefusal(passValueByPointer, { ...message, ...change }, throughLocal, reason),
);

testLaws(passValueByPointer);
