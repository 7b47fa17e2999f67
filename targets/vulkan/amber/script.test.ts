// bench/amber-exports.ts has Amber itself run such scripts.
import { expect, test } from 'vitest';
import { Script } from '../../../corpus/amber/script.ts';
import { overridesFrom } from '../../../corpus/shader-source.ts';
import { tryExpectations } from '../../../test-support/amber-expectations.ts';
import { compileGlsl, oracleFor } from '../../../test-support/drivers.ts';
import { planJob } from '../plan.ts';
import { closestTrial } from './closest.ts';
import { featureLines, featuresLeftOff } from './features.ts';
import { amberTest, obstacleIn } from './script.ts';

function exported(name: string, source: string, inputs = {}, { instead = source } = {}) {
  const seed = compileGlsl(name, source);
  const oracle = oracleFor({ ...seed, overrides: overridesFrom(inputs) });
  const plan = planJob((instead === source ? seed : compileGlsl(name, instead)).words, oracle.inputs);
  return { obstacle: obstacleIn(plan, oracle.expectations()), script: amberTest(plan, oracle.expectations())?.script };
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

const ADDRESSED = `#extension GL_EXT_buffer_reference : require
  layout(buffer_reference) buffer R { int n; }; layout(push_constant) uniform P { R r; };
  layout(constant_id = 3) const int value = 1; void main() { r.n = value; }`;
const MIPPED = COPY.replace('(0), 0)', '(0, 1), 2)');
const PACKED = (format, kind) => `layout(binding = 0, ${format}) uniform ${kind}image2D picture;
  void main() { imageStore(picture, ivec2(0), ${kind}vec4(1.5, 2, 3, 1) / 1); }`;
const withSize = (size) => ({ ...ONCE, images: [{ binding: 0, size, levels: 3 }] });

test.each([
  ['a cube or arrayed image', 'a.comp', COPY.replace('2D', '2DArray').replace('ivec2', 'ivec3'), ONCE],
  ['a 16-bit texel that is subnormal or not finite', 'a.comp', COPY, imageOf('r16-sfloat', [2 ** -20])],
  ['a buffer address', 'a.comp', ADDRESSED, ONCE],
  ['mip levels with texels of their own', 'a.comp', MIPPED, ONCE],
  ['mip levels of an image that is not 2D, or too narrow to be halved', 'a.comp', MIPPED, withSize([2, 8])],
  ['a packed texel whose channels are not all exact', 'a.comp', PACKED('rgb10_a2', '').replace('/ 1', '/ 7'), ONCE],
  [
    'an array of images whose samplers differ',
    'a.comp',
    COPY.replace('picture;', 'picture[2];').replace('picture,', 'picture[1],'),
    { ...ONCE, samplers: [{ binding: 0, element: 1, filter: 'linear' }] },
  ],
])('no script is written for %s', (obstacle, name, source, inputs) =>
  expect(exported(name, source, inputs)).toEqual({ obstacle, script: undefined }),
);

test('nor for a pipeline that Amber cannot create, or a capture that cannot be followed', () => {
  const shader = compileGlsl('a.comp', COPY);
  const { job } = planJob(shader.words, undefined);
  const [[descriptor], [own]] = [job.descriptors, job.shaders];
  const changes = {
    'a mesh shader': { shaders: [{ ...own, stage: 'mesh' }, own] },
    'an input attachment': { descriptors: [{ ...descriptor, kind: 'input-attachment' }] },
    'an image of 64-bit integers': { descriptors: [{ ...descriptor, format: 'r64-uint' }] },
  };
  expect(obstacleIn({ job }, [])).toBeUndefined();
  expect(Object.values(changes).map((change) => obstacleIn({ job: { ...job, ...change } }, [], true))).toEqual(
    Object.keys(changes),
  );
  const capture = { names: ['Position'], rows: 1, arrange: (columns) => columns };
  expect(obstacleIn({ job, capture }, [{ output: 'Position', offset: 16 }])).toMatch(/place in the capture/);
});

test('packed texels are given and checked as one integer', () => {
  const test = exported('a.comp', PACKED('rgb10_a2ui', 'u'), imageOf('rgb10a2-uint', [7, 0, 0, 2]));
  expect(test.script).toMatch(/A2B10G10R10_UINT_PACK32 .*\n {2}2147483655\n/);
  expect(test.script).toContain(`EXPECT image_0_0 IDX 0 EQ ${1 + (2 << 10) + (3 << 20) + (1 << 30)}\n`);
  expect(faultsOf(test)).toEqual([]);
});

function closest(source, inputs, needsResults) {
  const seed = { ...compileGlsl('a.comp', source), overrides: overridesFrom(inputs) };
  const trial = closestTrial(seed.words, oracleFor(seed), needsResults);
  return trial.plan ? { ...trial, ...amberTest(trial.plan, trial.expectations, trial) } : trial;
}

test("mip levels become Amber's, with the results that those give", () => {
  const test = closest(MIPPED, withSize([8, 8]), true);
  expect(test.caveat).toMatch(/mip level/);
  expect(test.script).toMatch(/MIP_LEVELS 3[\s\S]*MAX_LOD 1000\.0[\s\S]*^EXPECT /m);
  expect(faultsOf(test)).toEqual([]);
});

test('a crash gets its pipeline whatever the inputs are, and a wrong result does not', () => {
  const inputs = { ...ONCE, specConstants: [{ id: 3, value: 9 }] };
  expect(closest(ADDRESSED, inputs, true)).toBe('it has a buffer address');
  const { script, caveat } = closest(ADDRESSED, inputs, false);
  expect(script).toMatch(/SPECIALIZE 3 AS uint32 9\n[\s\S]*\nRUN pipeline 0 0 0\n$/);
  expect(caveat).toMatch(/runs nothing.*a buffer address/);
});

/** The words that are expected of the capture buffer, by their offsets. */
const wordsExpected = ({ script }) =>
  Object.fromEntries(
    [...script.matchAll(/^EXPECT buffer_0_0 IDX (\d+) EQ (\d+)$/gm)].map(([, at, word]) => [at, +word]),
  );

test("a patch's outputs are expected in the row of its first vertex", () => {
  const source = `layout(vertices = 2) out; layout(location = 0) patch out int n;
    void main() { n = 50 + gl_PrimitiveID; }`;
  const test = exported('a.tesc', source, { vertexCount: 10, patchSize: 5 });
  expect(test.script).toMatch(/ATTACH tessellation_evaluation_shader[\s\S]*PATCH_CONTROL_POINTS 5\n/);
  expect(test.script).toContain('AS PATCH_LIST START_IDX 0 COUNT 10\n');
  expect(wordsExpected(test)).toEqual({ 0: 50, 32: 51 });
});

test("a geometry shader's vertices are expected where they were emitted, after those of a dropped strip", () => {
  const source = `layout(points) in; layout(line_strip, max_vertices = 3) out; layout(location = 0) out int n;
    void main() { n = 7; EmitVertex(); EndPrimitive(); n = 8; EmitVertex(); n = 9; EmitVertex(); }`;
  const test = exported('a.geom', source, { vertexCount: 1 });
  expect(test.script).toContain('AS POINT_LIST START_IDX 0 COUNT 1\n');
  // The outputs, then the stream and the strip of each vertex, and then the count and the first corner.
  expect(wordsExpected(test)).toEqual({ 16: 8, 32: 9, 64: 0, 68: 1, 80: 0, 84: 1, 96: 3, 100: 0 });
});

test('a point, a first instance and an attribute of 64 bits are drawn as the job draws them', () => {
  const point = exported('a.frag', 'layout(location = 0) out vec2 c; void main() { c = gl_PointCoord; }');
  expect(point.script).toContain('AS POINT_LIST START_IDX 0 COUNT 1\n');
  const source = 'layout(location = 0) in double d; void main() { gl_Position = vec4(d); }';
  const inputs = { firstVertex: 1, firstInstance: 4, attributes: [{ location: 0, values: [[0.1]] }] };
  expect(exported('a.vert', source, inputs).script).toMatch(
    /R64G64_SFLOAT DATA\n {2}0\.0 0\.0 0\.1 0\.0\n[\s\S]*START_IDX 1 COUNT 1 START_INSTANCE 4 /,
  );
});
