import { afterAll, describe, expect, test } from 'vitest';
import { withOldestVulkan } from '../../spirv/validator/validator.ts';
import { compileGlsl, LIMITS, oracleFor, softwareIcds } from '../../test-support/drivers.ts';
import { corpusSamples } from '../../test-support/samples.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { Driver } from './driver.ts';
import { planJob } from './plan.ts';

/** Parts of an interface that no corpus shader has. */
const SOURCES = {
  'depth-and-gaps.frag': `
    layout(location = 0) in float level;
    layout(location = 0, component = 2) in vec2 pair;
    layout(location = 2) in mat2 turn;
    layout(location = 2) out vec2 low;
    layout(location = 2, component = 3) out float high;
    void main() {
      low = turn[1] + pair;
      high = gl_FrontFacing ? level : 7.0;
      gl_FragDepth = gl_FragCoord.x / 64.0;
    }`,
  'wide-vertices.vert': `
    layout(location = 0) in mat2 turn;
    layout(location = 2) in ivec2 low;
    layout(location = 2, component = 2) in int high;
    layout(location = 0) out dvec2 precise_;
    layout(location = 1) out ivec3 all_;
    out float gl_ClipDistance[2];
    void main() {
      precise_ = dvec2(turn[1]);
      all_ = ivec3(low, high);
      gl_Position = vec4(turn);
      gl_ClipDistance = float[](1.0, float(gl_VertexIndex));
    }`,
  'descriptor-kinds.comp': `
    layout(local_size_x = 2) in;
    layout(set = 0, binding = 0) uniform samplerBuffer line;
    layout(set = 0, binding = 1, r32i) uniform iimageBuffer counts;
    layout(set = 0, binding = 2, rgba8ui) uniform uimage3D volume;
    layout(set = 2, binding = 0) buffer Result { vec4 values[2]; } results[2];
    void main() {
      int lane = int(gl_LocalInvocationIndex);
      results[1].values[lane] = texelFetch(line, lane) + results[0].values[lane];
      imageStore(counts, lane, imageLoad(counts, lane) * 3);
      imageStore(volume, ivec3(lane, 0, 1), imageLoad(volume, ivec3(lane, 1, 0)).wzyx);
    }`,
  'layers.comp': `
    layout(local_size_x = 1) in;
    layout(set = 0, binding = 0) uniform sampler2DArray pages;
    layout(set = 0, binding = 1) uniform samplerCube sky;
    layout(set = 0, binding = 2) buffer Result { vec4 page; vec4 side; };
    void main() {
      page = texelFetch(pages, ivec3(1, 0, 1), 0);
      side = textureLod(sky, vec3(0.3, -1.0, 0.2), 0.0);
    }`,
  'levels.frag': `
    layout(binding = 0) uniform sampler2D steps;
    layout(binding = 1) uniform sampler2DArray pages;
    layout(location = 0) out vec4 chosen;
    layout(location = 1) out vec4 fetched;
    layout(location = 2) out vec4 implied;
    void main() {
      vec2 at = gl_FragCoord.xy;
      chosen = textureLod(steps, vec2(0.3), floor(at.x)) + textureGrad(steps, vec2(0.7), vec2(at.y, 0), vec2(0));
      fetched = texelFetch(pages, ivec3(1, 0, 2), int(at.x) % 3) * textureSize(steps, 1).x + textureQueryLevels(pages);
      implied = texture(steps, at * 0.6);
    }`,
  'attachments.frag': `
    layout(binding = 0, input_attachment_index = 1) uniform subpassInput colours[2];
    layout(binding = 1, input_attachment_index = 4) uniform usubpassInput marks;
    layout(location = 0) out vec4 result;
    in float gl_ClipDistance[2];
    void main() { result = subpassLoad(colours[1]) - subpassLoad(colours[0]) + vec4(subpassLoad(marks)) * gl_ClipDistance[1]; }`,
  'sprite.frag': `
    layout(location = 0) in vec2 tint;
    layout(location = 0) out vec4 result;
    void main() { result = vec4(gl_PointCoord, tint); }`,
  'packed.comp': `
    layout(local_size_x = 4) in;
    layout(binding = 0, rgb10_a2) uniform image2D shades;
    layout(binding = 1, r11f_g11f_b10f) uniform image2D lights;
    layout(binding = 2, rgb10_a2ui) uniform uimage2D counts;
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      vec4 shade = imageLoad(shades, at);
      imageStore(shades, at, imageLoad(lights, at).zyxw);
      imageStore(lights, at, 3.0 * shade);
      imageStore(counts, at, imageLoad(counts, at).wxyw);
    }`,
  'draw-start.vert': `
    layout(location = 0) in float level;
    layout(location = 0) out vec3 seen;
    void main() { seen = vec3(level, gl_VertexIndex, gl_InstanceIndex); }`,
  'triangles.tese': `
    layout(triangles) in;
    layout(location = 0) in dvec3 far[];
    layout(location = 0) out vec4 seen;
    void main() { seen = vec4(gl_TessCoord, far[2].z + gl_PatchVerticesIn); }`,
  'lines.tese': `
    layout(isolines, fractional_odd_spacing) in;
    void main() { gl_Position = vec4(gl_TessCoord, gl_TessLevelOuter[1]); }`,
  'corners.geom': `
    layout(triangles) in;
    layout(points, max_vertices = 3) out;
    in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
    void main() {
      for (int at = gl_PrimitiveIDIn; at < 3; at++) {
        gl_Position = gl_in[at].gl_Position * gl_in[at].gl_ClipDistance[1];
        gl_PrimitiveID = at;
        EmitVertex();
      }
    }`,
};

const INPUTS = { 'draw-start.vert': { firstVertex: 5, firstInstance: 2 } };

const extras = Object.entries(SOURCES).map(([name, source]) => ({
  ...compileGlsl(name, source),
  overrides: { version: 1, ...INPUTS[name] },
}));
const plans = [...corpusSamples(), ...extras].map((shader) => {
  const oracle = oracleFor(shader);
  return { name: shader.name, oracle, plan: planJob(shader.words, oracle.inputs) };
});

test('every one of them is run, and has something to compare', () => {
  expect(plans.flatMap(({ name, plan }) => (plan.job.work ? [] : `${name}: ${plan.whyNotRun}`))).toEqual([]);
  for (const { name, oracle } of plans) expect(oracle.coverageOnDevice(false).stable, name).toBeGreaterThan(0);
});

test('the modules that we make for a driver are valid for Vulkan', () => {
  const made = plans.flatMap(({ name, plan }) =>
    plan.job.shaders
      .filter(({ stage }) => stage !== 'compute' && stage !== 'fragment')
      .map(({ words }) => ({ name, words })),
  );
  expect(made.length).toBeGreaterThan(20);
  for (const { name, words } of made)
    expect(
      withOldestVulkan(validate, words, {}).targetEnv,
      `${name}: ${validate(words, { targetEnv: 'vulkan1.3' })}`,
    ).toBeDefined();
});

describe.each(softwareIcds())('%s', (icd) => {
  const driver = new Driver(icd);
  afterAll(() => driver.close());

  test('agrees with the interpreter on every shader that it supports', async () => {
    const skipped = [];
    for (const { name, oracle, plan } of plans) {
      const result = await driver.run(plan, LIMITS);
      if (result.kind === 'unable') skipped.push(`${name}: ${result.reason}`);
      else
        expect
          .soft(result.kind === 'done' ? oracle.compareOutputs(result.outputs) : result, name)
          .toEqual({ kind: 'same' });
    }
    const ofOtherStages = skipped.filter((reason) => /lacks (geometry|tessellation|mesh|task)Shader/.test(reason));
    expect(skipped.length - ofOtherStages.length, skipped.join('\n')).toBeLessThan(9);
    if ((await driver.describe()).includes('llvmpipe'))
      expect(ofOtherStages.filter((reason) => !reason.startsWith('meshlet'))).toEqual([]);
  }, 600_000);
});
