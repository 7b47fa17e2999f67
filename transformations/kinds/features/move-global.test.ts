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
  ['already-there', { beforeId: 22 }],
  ['not-a-movable-global', { globalId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(moveGlobal, { ...message, ...change }, given, reason));

const uses = Array.from({ length: 65 }, (_, index) => `%${100 + index} = OpTypeStruct %20`).join(' ');

test.each([
  ['not-a-movable-global', '%19 = OpTypeStruct %1 %20 = OpTypeStruct %1'],
  [
    'not-a-movable-global',
    `%20 = OpTypeStruct %1 OpTypeForwardPointer %30 PhysicalStorageBuffer
      %30 = OpTypePointer PhysicalStorageBuffer %20`,
  ],
  [
    'not-a-movable-global',
    `OpTypeForwardPointer %20 PhysicalStorageBuffer
      %19 = OpTypeStruct %20 %20 = OpTypePointer PhysicalStorageBuffer %19`,
  ],
  ['not-a-movable-global', '%20 = OpTypeRayQueryKHR'],
  ['not-a-movable-global', '%20 = OpExtInst %2 %9 1'],
  [
    'not-a-movable-global',
    '%4 = OpFunction %2 None %3 %5 = OpLabel %20 = OpUndef %1 %21 = OpUndef %1 OpReturn OpFunctionEnd',
  ],
  ['use-before-definition', `%20 = OpTypeStruct %1 %19 = OpTypeBool %21 = OpTypeFloat 32 ${uses}`, 21],
])('refuses: %s, row %#', (reason, text, beforeId = 3) => {
  const module = `; Version: 1.6
    OpCapability Shader OpCapability Linkage OpCapability PhysicalStorageBufferAddresses
    OpCapability RayQueryKHR OpExtension "SPV_KHR_ray_query" %9 = OpExtInstImport "NonSemantic.Other"
    OpMemoryModel PhysicalStorageBuffer64 GLSL450 %1 = OpTypeInt 32 0 %2 = OpTypeVoid %3 = OpTypeFunction %2 ${text}`;
  expectRefusal(moveGlobal, { globalId: 20, beforeId }, fixture({ module }), reason);
});

testLaws(moveGlobal);
