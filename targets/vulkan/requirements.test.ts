import { expect, onTestFinished, test } from 'vitest';
import { overridesFrom } from '../../corpus/shader-source.ts';
import { readModule } from '../../spirv/read-module.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { compileGlsl, LIMITS, oracleFor, softwareIcds } from '../../test-support/drivers.ts';
import { plantLayer } from '../../test-support/planted-layer.ts';
import { layoutFeatures } from './block-layout.ts';
import { Driver } from './driver.ts';
import { planJob } from './plan.ts';

const glsl = (extension, source, stage = 'comp') =>
  compileGlsl(`needs.${stage}`, `${extension ? `#extension GL_${extension} : require\n` : ''}${source}`).words;

const spirv = ({ header = '', modes = '', annotations = '', globals = '', body = '' }) =>
  assemble(`; Version: 1.5
    OpCapability Shader
    ${header}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    ${modes}
    ${annotations}
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %three = OpConstant %uint 3
    %one = OpConstant %float 1
    ${globals}
    %main = OpFunction %void None %action
    %entry = OpLabel
    ${body}
    OpReturn
    OpFunctionEnd`);

const broadcast = (lane) =>
  spirv({
    header: 'OpCapability GroupNonUniformBallot',
    body: `%zero = OpISub %uint %three %three\n%all = OpGroupNonUniformBroadcast %uint %three %three ${lane}`,
  });
const quad = (stage) =>
  glsl('KHR_shader_subgroup_quad', 'void main() { float x = subgroupQuadSwapVertical(1.0); }', stage);
const block = (layout, members) =>
  glsl('EXT_scalar_block_layout', `layout(binding = 0, ${layout} B { ${members} }; void main() {}`);
const floatAtomic = (declaration, call) => glsl('EXT_shader_atomic_float', `${declaration}; void main() { ${call}; }`);
const floatImage = (call) =>
  floatAtomic('layout(binding = 0, r32f) uniform image2D picture', `${call}(picture, ivec2(0), 1.0)`);
const denormals = (half, double) =>
  spirv({ modes: `OpExecutionMode %main Denorm${half}\nOpExecutionMode %main Denorm${double}` });
const fastMath = (flags) =>
  spirv({ annotations: `OpDecorate %sum FPFastMathMode ${flags}`, body: '%sum = OpFAdd %float %one %one' });
const rotate = (cluster) =>
  spirv({ body: `%turned = OpGroupNonUniformRotateKHR %uint %three %three %three ${cluster}` });
const narrow = (storage) =>
  spirv({
    header: 'OpCapability Int16',
    annotations: 'OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0',
    globals: `%short = OpTypeInt 16 0\n%block = OpTypeStruct %short
      %pointer = OpTypePointer ${storage} %block\n%data = OpVariable %pointer ${storage}`,
  });
const varying = (value) =>
  glsl('', `layout(location = 0) in float x; layout(location = 0) out float y; void main() { y = ${value}; }`, 'frag');

// Each feature, a module that needs it, and a like one that does not.
const NEEDS = {
  subgroupBroadcastDynamicId: () => [broadcast('%zero'), broadcast('%three')],
  quadOperationsInAllStages: () => [quad('vert'), quad('comp')],
  scalarBlockLayout: () => [block('scalar) buffer', 'vec3 a[2];'), block('scalar) buffer', 'float a; vec3 b;')],
  shaderImageFloat32AtomicAdd: () => [floatImage('imageAtomicAdd'), floatAtomic('shared float s', 'atomicAdd(s, 1.0)')],
  shaderImageFloat32Atomics: () => [floatImage('imageAtomicExchange'), floatImage('imageAtomicAdd')],
  uniformBufferStandardLayout: () => [block('std430) uniform', 'float a[2];'), block('std430) buffer', 'float a[2];')],
  shaderSampleRateInterpolationFunctions: () => [varying('interpolateAtCentroid(x)'), varying('x')],
  shaderSubgroupRotateClustered: () => [rotate('%three'), rotate('')],
  storagePushConstant16: () => [narrow('PushConstant'), narrow('Private')],
  shaderSignedZeroInfNanPreserveFloat32: () => [fastMath('NSZ'), fastMath('NSZ|NotInf|NotNaN')],
  'denormBehaviorIndependence for all floats': () => [
    denormals('Preserve 16', 'FlushToZero 64'),
    denormals('Preserve 16', 'FlushToZero 32'),
  ],
};

const requirementsOf = (words) => planJob(words, undefined).job.requirements;

test.each(Object.keys(NEEDS))('%s is asked for where it is needed', (feature) => {
  const [needy, content] = NEEDS[feature]().map((words) => requirementsOf(words).features);
  expect(needy).toContain(feature);
  expect(content).not.toContain(feature);
});

test('a device runs what it has the features for, and is spared the rest', async () => {
  const [full, modest] = [{}, plantLayer('modest')].map((env) => new Driver(softwareIcds()[0], env));
  onTestFinished(() => [full, modest].forEach((driver) => void driver.close()));
  for (const feature of Object.keys(NEEDS).slice(0, 4)) {
    const [needy, content] = NEEDS[feature]().map((words) => planJob(words, undefined));
    expect(await modest.run(needy, LIMITS)).toEqual({ kind: 'unable', reason: `the device lacks ${feature}` });
    expect(await modest.run(content, LIMITS), feature).toMatchObject({ kind: 'done' });
    if (feature !== 'quadOperationsInAllStages')
      expect(await full.run(needy, LIMITS), feature).toMatchObject({ kind: 'done' });
  }
  const far = glsl(
    '',
    'layout(binding = 0) uniform sampler2D s; void main() { textureGatherOffset(s, vec2(0), ivec2(-999, 0)); }',
  );
  expect(await full.run(planJob(far, undefined), LIMITS)).toMatchObject({
    reason: expect.stringMatching(/minTexelGatherOffset is only -/),
  });
});

test('a device is spared an image that is larger than it allows', async () => {
  const driver = new Driver(softwareIcds()[0]);
  onTestFinished(() => driver.close());
  const shader = compileGlsl(
    'deep.comp',
    'layout(binding = 0) uniform sampler3D s; layout(binding = 1) buffer B { ivec3 v; }; void main() { v = textureSize(s, 0); }',
  );
  const runAtDepth = (depth) => {
    const overrides = overridesFrom({ workgroups: [1, 1, 1], images: [{ binding: 0, size: [1, 1, depth] }] });
    return driver.run(planJob(shader.words, oracleFor({ ...shader, overrides }).inputs), LIMITS);
  };
  expect(await runAtDepth(256)).toMatchObject({ kind: 'done' });
  expect(await runAtDepth(65536)).toEqual({
    kind: 'unable',
    reason: expect.stringMatching(/^the device's 3d images of rgba32-sfloat are at most \d+ by \d+ by \d+$/),
  });
});

test('a device is spared a buffer of the inputs that is larger than it can bind', async () => {
  const driver = new Driver(softwareIcds()[0]);
  onTestFinished(() => driver.close());
  const shader = compileGlsl(
    'wide.comp',
    `layout(binding = 0) uniform U { int u; }; layout(binding = 1) buffer B { int v; };
    layout(binding = 2) uniform isamplerBuffer t; void main() { v = u + textureSize(t); }`,
  );
  const jobWith = (size) => {
    const [buffers, images] = [[{ binding: 0, size }], [{ binding: 2, size: [9] }]];
    const overrides = overridesFrom({ workgroups: [1, 1, 1], buffers, images });
    return planJob(shader.words, oracleFor({ ...shader, overrides }).inputs);
  };
  expect(jobWith(16384).job.requirements.limits).toMatchObject({ maxTexelBufferElements: 9 });
  expect(await driver.run(jobWith(16384), LIMITS)).toMatchObject({ kind: 'done' });
  expect(await driver.run(jobWith(65540), LIMITS)).toEqual({
    kind: 'unable',
    reason: "the device's maxUniformBufferRange is only 65536",
  });
});

test('no device is given a binding that is so high that it may run out of memory', () => {
  const planAt = (binding) => {
    const shader = compileGlsl('high.comp', 'layout(binding = 7) buffer B { uint v; }; void main() { v = 1u; }');
    const text = disassemble(shader.words).replace('Binding 7', `Binding ${binding}`);
    return planJob(assemble(text), undefined);
  };
  expect(planAt(65535)).toHaveProperty('job');
  expect(planAt(65536)).toMatchObject({ message: expect.stringContaining('a binding above 65535') });
});

test('limits count offsets, distances and padding', () => {
  const source = `layout(binding = 0) uniform sampler2D s;
    out float gl_ClipDistance[3];
    void main() { gl_ClipDistance[0] = textureGradOffset(s, vec2(0), vec2(0), vec2(0), ivec2(-5, 6)).x; }`;
  const limits = { minTexelOffset: -5, maxTexelOffset: 6, maxTexelGatherOffset: 0, maxClipDistances: 3 };
  expect(requirementsOf(glsl('', source, 'vert')).limits).toMatchObject(limits);
  const padded = glsl('', 'shared vec3 s[10]; void main() { s[1] = s[2]; }');
  expect(requirementsOf(padded).limits.maxComputeSharedMemorySize).toBe(9 * 16 + 12);
});

test.each([
  'float a; vec2 b; vec3 c;',
  'vec2 a; vec3 b;',
  'float a; mat2 b;',
  'mat3 a;',
  'layout(row_major) mat3x2 a;',
  'layout(row_major) mat2x3 a;',
  'vec2 a; dvec3 b;',
  'dvec3 a; double b;',
  'vec2 a; vec2 b[3]; float c;',
  'vec4 a; vec3 b[];',
])('scalarBlockLayout is needed just where spirv-val says so: %s', (members) => {
  const words = block('scalar) buffer', members);
  const complaint = requireValidator('the test')(words, { targetEnv: 'vulkan1.1' });
  expect(layoutFeatures(readModule(words))).toEqual(complaint ? ['scalarBlockLayout'] : []);
});
