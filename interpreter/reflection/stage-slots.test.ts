import { expect, test } from 'vitest';
import { campaignCaseOf } from '../../test-support/pinning.ts';
import { prepare } from '../../test-support/running.ts';
import { assembleText } from '../../test-support/spirv-tools.ts';

// Vulkan forbids such overlaps, but a module that is valid for plain SPIR-V may have them.
const twoInputs = (model, modes, first, second, decorations = '') =>
  assembleText(`OpCapability Tessellation
    OpMemoryModel Logical GLSL450
    OpEntryPoint ${model} %main "main" %a %b %out
    OpExecutionMode %main ${modes}
    OpDecorate %a Location 0
    OpDecorate %b Location 0
    OpDecorate %out Location 0
    ${decorations}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %three = OpConstant %uint 3
    %vec4 = OpTypeVector %float 4
    %floats = OpTypeArray %float %three
    %toA = OpTypePointer Input ${first}
    %toB = OpTypePointer Input ${second}
    %toOut = OpTypePointer Output ${second}
    %a = OpVariable %toA Input
    %b = OpVariable %toB Input
    %out = OpVariable %toOut Output
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %x = OpLoad ${first} %a
    %y = OpLoad ${second} %b
    OpStore %out %y
    OpReturn
    OpFunctionEnd`);

test('a seed with unlike inputs at one location is tested without its results', () => {
  const words = twoInputs('Fragment', 'OriginUpperLeft', '%vec4', '%float');
  expect(prepare(words)).toMatchObject({
    kind: 'unsupported',
    message: expect.stringMatching(/two kinds at one location/),
  });
  expect(campaignCaseOf({ words, facts: [], validation: {} }).inputSets).toEqual([]);
});

test('like inputs may share a location', () => {
  expect(prepare(twoInputs('Fragment', 'OriginUpperLeft', '%float', '%float')).kind).toBe('ready');
});

test('a location cannot belong to both the vertices and the patch', () => {
  const words = twoInputs('TessellationEvaluation', 'Triangles', '%floats', '%float', 'OpDecorate %b Patch');
  expect(prepare(words)).toMatchObject({ kind: 'unsupported', message: expect.stringMatching(/both to each vertex/) });
});
