import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { useStorageBufferClass } from './use-storage-buffer-class.ts';

const message = { structId: 20, pointerTypeToFreshId: pairs({ 21: 50, 23: 51 }) };
const parts = {
  annotations: `
  - OpDecorate %20 BufferBlock
  + OpDecorate %20 Block
    OpMemberDecorate %20 0 Offset 0
    OpDecorate %22 DescriptorSet 0
    OpDecorate %22 Binding 0`,
  globals: `
    %20 = OpTypeStruct %int
    %21 = OpTypePointer Uniform %20
  + %50 = OpTypePointer StorageBuffer %20
  - %22 = OpVariable %21 Uniform
  + %22 = OpVariable %50 StorageBuffer
    %23 = OpTypePointer Uniform %int
  + %51 = OpTypePointer StorageBuffer %int`,
  body: `
    %10 = OpLabel
  - %11 = OpAccessChain %23 %22 %int_0
  + %11 = OpAccessChain %51 %22 %int_0
          OpStore %11 %int_1
          OpReturn`,
};
const given = fixture(parts);

test('the variable and its access chains change class', () => {
  expectRewrite(useStorageBufferClass, message, given);
});

test.each([
  ['not-a-buffer-block', { structId: 21 }],
  ['id-in-use', { pointerTypeToFreshId: pairs({ 21: 50, 23: 11 }) }],
  ['type-has-no-fresh-id', { pointerTypeToFreshId: pairs({ 21: 50 }) }],
])('refuses: %s', (reason, change) => expectRefusal(useStorageBufferClass, { ...message, ...change }, given, reason));

test('refuses a module older than 1.3', () =>
  expectRefusal(useStorageBufferClass, message, fixture({ ...parts, version: '1.0' }), 'needs-spirv-1.3'));

const using = (globals, line = '', functions = '') =>
  fixture({
    ...parts,
    header: 'OpCapability VariablePointers OpExtension "SPV_AMD_gcn_shader" %4 = OpExtInstImport "SPV_AMD_gcn_shader"',
    validation: { relaxLogicalPointer: true },
    globals: `${parts.globals}\n${globals}`,
    body: `%10 = OpLabel ${line} OpReturn`,
    functions,
  });
const taking = (type) =>
  `%30 = OpFunction %void None %2 %31 = OpFunctionParameter ${type} %32 = OpLabel OpReturn OpFunctionEnd`;
const CHAIN = '%11 = OpAccessChain %23 %22 %int_0';

test.each([
  ['is a member', using('%2 = OpTypeStruct %20 %int')],
  ['is in other memory', using('%2 = OpTypePointer Private %20 %3 = OpVariable %2 Private')],
  ['is a parameter', using('%2 = OpTypeFunction %void %21', '', taking('%21'))],
  ['is passed', using('%2 = OpTypeFunction %void %23', `${CHAIN} %12 = OpFunctionCall %void %30 %11`, taking('%23'))],
  [
    'is returned',
    using(
      '%2 = OpTypeFunction %23',
      '',
      `%30 = OpFunction %23 None %2 %31 = OpLabel ${CHAIN} OpReturnValue %11 OpFunctionEnd`,
    ),
  ],
  ['is stored', using('%2 = OpTypePointer Function %23', `%3 = OpVariable %2 Function ${CHAIN} OpStore %3 %11`)],
  ['is packed', using('%2 = OpTypeStruct %23', `${CHAIN} %12 = OpCompositeConstruct %2 %11`)],
  ['goes to an extension', using('', `${CHAIN} %12 = OpExtInst %float %4 CubeFaceIndexAMD %11`)],
  ['passes an OpPhi', using('', `${CHAIN} OpBranch %12 %12 = OpLabel %13 = OpPhi %23 %11 %10`)],
])('refuses a buffer that %s', (_, shader) => expectRefusal(useStorageBufferClass, message, shader, 'pointer-escapes'));

test('refuses a plain struct, and a group', () => {
  const shader = fixture({
    annotations: 'OpDecorate %21 BufferBlock %21 = OpDecorationGroup',
    globals: '%20 = OpTypeStruct %int',
  });
  for (const structId of [20, 21])
    expectRefusal(useStorageBufferClass, { ...message, structId }, shader, 'not-a-buffer-block');
});

test('refuses: has-uniform-facts', () => {
  const uniformBufferElementDescriptor = { descriptorSet: 0, binding: 0, index: [0] };
  const facts = [{ constantUniformFact: { uniformBufferElementDescriptor, constantWord: [1] } }];
  expectRefusal(useStorageBufferClass, message, fixture({ ...parts, facts }), 'has-uniform-facts');
});

testLaws(useStorageBufferClass);
