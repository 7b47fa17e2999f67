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
};

const extras = Object.entries(SOURCES).map(([name, source]) => compileGlsl(name, source));
const plans = [...corpusSamples(), ...extras].map((shader) => {
  const oracle = oracleFor(shader);
  return { name: shader.name, oracle, plan: planJob(shader.words, oracle.inputs) };
});

test('the modules that we make for a driver are valid for Vulkan', () => {
  const made = plans.flatMap(({ name, plan }) =>
    plan.job.shaders.filter(({ stage }) => stage === 'vertex').map(({ words }) => ({ name, words })),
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
    expect(skipped.length, skipped.join('\n')).toBeLessThan(8);
  }, 600_000);
});
