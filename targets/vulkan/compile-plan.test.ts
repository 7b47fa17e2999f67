import { expect, test } from 'vitest';
import { readModule } from '../../spirv/read-module.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { shaderOfStage } from '../../test-support/pipeline-shaders.ts';
import { planPipelines } from './compile-plan.ts';
import { entryShaderOf } from './reflection/entry-shader.ts';
import { vulkanComplaint } from './validity.ts';

/** What two neighbouring stages must agree on. */
function locatedSlots({ words }, side) {
  const module = readModule(words);
  return entryShaderOf(module, module.entryPoints.first)
    [side].filter(({ isBuiltIn }) => !isBuiltIn)
    .flatMap(({ slots, isPatch, isPerPrimitive }) =>
      slots.map(({ location, type, count }) => ({ location, type, count, isPatch, isPerPrimitive })),
    )
    .sort((a, b) => a.location - b.location);
}

test.each([
  ['comp', 'compute'],
  ['vert', 'vertex fragment'],
  ['tesc', 'vertex tessellation-control tessellation-evaluation'],
  ['tese', 'vertex tessellation-control tessellation-evaluation fragment'],
  ['geom', 'vertex geometry fragment'],
  ['frag', 'vertex fragment'],
  ['task', 'task mesh'],
  ['mesh', 'task mesh fragment'],
  ['rgen', 'ray-generation'],
  ['rahit', 'ray-generation any-hit'],
  ['rchit', 'ray-generation closest-hit'],
  ['rmiss', 'ray-generation miss'],
  ['rint', 'ray-generation intersection'],
  ['rcall', 'ray-generation callable'],
])('a %s shader stands unchanged among valid stages that match it: %s', (name, stages) => {
  const words = shaderOfStage(name);
  const [{ shaders, stage, work }] = planPipelines(words);
  expect(shaders.map((shader) => shader.stage).join(' ')).toBe(stages);
  expect(shaders.find((shader) => shader.stage === stage).words).toBe(words);
  expect(work).toBeUndefined();
  for (const [at, shader] of shaders.entries()) {
    expect(vulkanComplaint(shader.words), shader.stage).toBeUndefined();
    if (at > 0) expect(locatedSlots(shader, 'inputs')).toEqual(locatedSlots(shaders[at - 1], 'outputs'));
  }
});

test.each([
  ['comp', { pushConstantSize: 4, descriptors: [{ set: 2, binding: 3, kind: 'storage-buffer', count: 1 }] }],
  [
    'vert',
    {
      attributes: [
        { location: 0, type: 'f32' },
        { location: 2, type: 'u32' },
      ],
    },
  ],
  [
    'tesc',
    {
      topology: 'patches',
      requirements: { features: expect.arrayContaining(['tessellationShader', 'shaderFloat64']) },
    },
  ],
  ['geom', { topology: 'lines-with-adjacency', requirements: { limits: { maxGeometryShaderInvocations: 2 } } }],
  [
    'frag',
    { colours: [{ location: 2, type: 'i32' }], depth: 'FragDepth', inputAttachments: [{ index: 1, type: 'i32' }] },
  ],
  [
    'mesh',
    {
      requirements: {
        features: expect.arrayContaining(['taskShader', 'meshShader']),
        limits: { maxMeshOutputVertices: 2 },
      },
    },
  ],
  ['rgen', { descriptors: [{ kind: 'acceleration-structure' }] }],
  ['rint', { requirements: { limits: { maxRayHitAttributeSize: 8 } } }],
])('the pipeline of a %s shader has what that needs', (name, expected) => {
  expect(planPipelines(shaderOfStage(name))).toMatchObject([expected]);
});

/** `variables` are each a storage class, a type and decorations. */
function moduleWith({
  model = 'Fragment',
  modes = [],
  variables = [],
  entries = ['main'],
  globals = '',
  imports = [],
}) {
  const listed = variables.map((_, at) => `%v${at}`).join(' ');
  return assemble(`OpCapability Shader
    ${imports.map((name, at) => `%set${at} = OpExtInstImport "${name}"`).join('\n')}
    OpMemoryModel Logical GLSL450
    ${entries.map((name) => `OpEntryPoint ${model} %main "${name}" ${listed}`).join('\n')}
    ${modes.map((mode) => `OpExecutionMode %main ${mode}`).join('\n')}
    ${variables.flatMap(([, , ...marks], at) => marks.map((mark) => `OpDecorate %v${at} ${mark}`)).join('\n')}
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %double = OpTypeFloat 64
    %wide = OpTypeVector %double 3
    %many = OpConstant %uint 5000
    %long = OpTypeArray %uint %many
    %block = OpTypeStruct %uint
    %sampler = OpTypeSampler
    %picture = OpTypeImage %uint 2D 0 0 0 1 Unknown
    %attachment = OpTypeImage %uint SubpassData 0 0 0 2 Unknown
    ${globals}
    ${variables.map(([storage, type], at) => `%p${at} = OpTypePointer ${storage} ${type}\n%v${at} = OpVariable %p${at} ${storage}`).join('\n')}
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    OpFunctionEnd`);
}

const resource = (type, binding, ...marks) => [
  'UniformConstant',
  type,
  'DescriptorSet 0',
  `Binding ${binding}`,
  ...marks,
];
const attachment = (binding) => resource('%attachment', binding, 'InputAttachmentIndex 0');

test('each entry point has a pipeline', () => {
  const jobs = planPipelines(moduleWith({ entries: ['one', 'two'] }));
  expect(jobs.map(({ shaders }) => shaders.at(-1).entryPoint)).toEqual(['one', 'two']);
});

test('an instruction set that Vulkan does not have is asked of the device', () => {
  const [{ requirements }] = planPipelines(moduleWith({ imports: ['GLSL.std.450', 'NonSemantic.Notes', 'DebugInfo'] }));
  expect(requirements.features.filter((name) => name.includes('cannot enable'))).toEqual([
    expect.stringMatching(/^DebugInfo/),
  ]);
});

test('an image and a sampler on one binding are combined', () => {
  const [{ descriptors }] = planPipelines(
    moduleWith({ variables: [resource('%picture', 1), resource('%sampler', 1)] }),
  );
  expect(descriptors).toMatchObject([{ binding: 1, kind: 'combined-image-sampler' }]);
});

test.each([
  ['without an entry point', { entries: [] }],
  ['the Kernel stage', { model: 'Kernel' }],
  ['a workgroup with no invocations', { model: 'GLCompute', modes: ['LocalSize 1 0 1'] }],
  ['no output vertices', { model: 'Geometry', modes: ['OutputVertices 0'] }],
  ['no invocations', { model: 'Geometry', modes: ['OutputVertices 3'] }],
  [
    'neither a built-in',
    { model: 'GLCompute', modes: ['LocalSize 1 1 1'], variables: [['Input', '%uint', 'Location 0']] },
  ],
  ['nor at a location', { model: 'MeshEXT', modes: ['LocalSize 1 1 1'], variables: [['Output', '%long']] }],
  ['more than two 64-bit numbers', { model: 'Vertex', variables: [['Input', '%wide', 'Location 0']] }],
  ['so large an input', { variables: [['Input', '%long', 'Location 0']] }],
  ['other things than numbers', { variables: [['Input', '%sampler', 'Location 0']] }],
  ['that is no array', { model: 'Geometry', variables: [['Input', '%uint', 'Location 0']] }],
  ['a binding above', { variables: [resource('%sampler', 70_000)] }],
  ['a resource of this type', { variables: [resource('%uint', 0)] }],
  ['resources of two kinds', { variables: [resource('%sampler', 0), attachment(0)] }],
  ['with no index', { variables: [resource('%attachment', 0)] }],
  ['with two variables', { variables: [attachment(0), attachment(1)] }],
  [
    'an untyped variable',
    { globals: '%any = OpTypeUntypedPointerKHR Private\n%loose = OpUntypedVariableKHR %any Private %uint' },
  ],
  [
    'both a payload and DrawIndex',
    {
      model: 'MeshEXT',
      modes: ['LocalSize 1 1 1'],
      variables: [
        ['TaskPayloadWorkgroupEXT', '%uint'],
        ['Input', '%uint', 'BuiltIn DrawIndex'],
      ],
    },
  ],
])('no pipeline is planned: %s', (reason, parts) => {
  expect(planPipelines(moduleWith(parts))).toMatchObject({ message: expect.stringContaining(reason) });
});
