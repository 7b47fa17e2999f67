// bench/amber-exports.ts has Amber itself run such scripts.
import { expect, test } from 'vitest';
import { Script } from '../../../corpus/amber/script.ts';
import { overridesFrom } from '../../../corpus/shader-source.ts';
import { tryExpectations } from '../../../test-support/amber-expectations.ts';
import { compileGlsl, oracleFor } from '../../../test-support/drivers.ts';
import { planJob } from '../plan.ts';
import { featureLines, featuresLeftOff } from './features.ts';
import { obstacleIn } from './obstacles.ts';
import { amberTest } from './script.ts';

function exported(name: string, source: string, inputs = {}, { instead = source } = {}) {
  const seed = compileGlsl(name, source);
  const oracle = oracleFor({ ...seed, overrides: overridesFrom(inputs) });
  const plan = planJob((instead === source ? seed : compileGlsl(name, instead)).words, oracle.inputs);
  return { obstacle: obstacleIn(plan.job), script: amberTest(plan, oracle.expectations())?.script };
}
const faultsOf = ({ script }) => tryExpectations(new Script('a.amber', script)).flatMap(({ fault }) => fault ?? []);
const ONCE = { workgroups: [1, 1, 1] };

test('a feature that Amber stops at is left off and named', () => {
  const features = ['variablePointers', 'vulkanMemoryModelAvailabilityVisibilityChains', 'shaderInt8', 'shaderInt64'];
  expect(featuresLeftOff(features)).toEqual(features.slice(0, 2));
  const lines = featureLines([...features, 'shaderBufferInt64Atomics or shaderSharedInt64Atomics']);
  expect(lines.filter((line) => line.startsWith('DEVICE_FEATURE'))).toEqual([
    'DEVICE_FEATURE Float16Int8Features.shaderInt8',
    'DEVICE_FEATURE shaderInt64',
  ]);
  expect(lines).toContain('DEVICE_EXTENSION VK_KHR_variable_pointers');
  expect(lines).toContain('DEVICE_EXTENSION VK_KHR_shader_atomic_int64');
});

test('a zero may have either sign, and nothing more', () => {
  const storing = (value) => `layout(binding = 0) buffer B { float f; }; void main() { f = ${value}; }`;
  const faultsWith = (value) => faultsOf(exported('a.comp', storing('0.0'), ONCE, { instead: storing(value) }));
  expect(faultsWith('uintBitsToFloat(0x80000000u)')).toEqual([]);
  expect(faultsWith('0.5')).toHaveLength(1);
});

test('constants of 16 and 64 bits are specialised too', () => {
  const source = `#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 1) const int16_t small = 1s; layout(constant_id = 2) const int64_t large = 1l;
    layout(binding = 0) buffer B { int a; int b; }; void main() { a = int(small); b = int(large >> 32); }`;
  const specConstants = [
    { id: 1, value: -5 },
    { id: 2, value: 2 ** 35 },
  ];
  const test = exported('a.comp', source, { ...ONCE, specConstants });
  expect(test.script).toMatch(/^EXPECT buffer_0_0 IDX 4 EQ 8$/m);
  expect(faultsOf(test)).toEqual([]);
});

const COPY = `layout(binding = 0) uniform sampler2D picture; layout(binding = 1) buffer B { vec4 v; };
  void main() { v = texelFetch(picture, ivec2(0), 0); }`;
const imageOf = (format, texels) => ({ ...ONCE, images: [{ set: 0, binding: 0, format, size: [1, 1], texels }] });

test('texels that are not finite keep their values', () =>
  expect(exported('a.comp', COPY, imageOf('rgba32-sfloat', ['NaN', '-Infinity', '-0', 2])).script).toContain(
    'nan -1.0e999 -0.0 2.0',
  ));

test.each([
  ['a cube or arrayed image', 'a.comp', COPY.replace('2D', '2DArray').replace('ivec2', 'ivec3'), ONCE],
  ['a 16-bit texel that is subnormal or not finite', 'a.comp', COPY, imageOf('r16-sfloat', [2 ** -20])],
  ['an attribute of 64 bits', 'a.vert', 'layout(location = 0) in double d; void main() { gl_Position = vec4(d); }', {}],
  [
    'a buffer address',
    'a.comp',
    `#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer R { int n; }; layout(push_constant) uniform P { R r; }; void main() { r.n = 1; }`,
    ONCE,
  ],
])('no script is written for %s', (obstacle, name, source, inputs) =>
  expect(exported(name, source, inputs)).toEqual({ obstacle, script: undefined }),
);

test('nor for a stage, a descriptor, an image or a draw that is not known to work', () => {
  const shader = compileGlsl('a.comp', COPY);
  const { job } = planJob(shader.words, oracleFor({ ...shader, overrides: overridesFrom(ONCE) }).inputs);
  const [[descriptor], [image], [own]] = [job.descriptors, job.work.images, job.shaders];
  const multisampled = compileGlsl('a.comp', COPY.replace('2D', '2DMS'));
  const changes = {
    'a mesh shader': { shaders: [{ ...own, stage: 'mesh' }, own] },
    'a descriptor of the kind input-attachment': { descriptors: [{ ...descriptor, kind: 'input-attachment' }] },
    'an image of rgb10a2-unorm': { descriptors: [{ ...descriptor, format: 'rgb10a2-unorm' }] },
    'an image with several mip levels or samples': { work: { ...job.work, images: [{ ...image, size: [1, 1, 1] }] } },
    'a multisampled image': { shaders: [{ ...own, words: multisampled.words }] },
    'a point to cover its framebuffer': { work: { ...job.work, primitive: 'point' } },
  };
  expect(obstacleIn(job)).toBeUndefined();
  expect(Object.values(changes).map((change) => obstacleIn({ ...job, ...change }))).toEqual(Object.keys(changes));
});
