import { describe, expect, test } from 'vitest';
import { runGlsl, stableNumbers } from '../test-support/running.ts';

const ONE_GROUP = { workgroups: [1, 1, 1] };
const QUAD = { framebuffer: [2, 2] };
const counting = (length: number) => Array.from({ length }, (_, at) => at);

describe('memory', () => {
  test('std140 and row-major layouts, push and specialisation constants', () => {
    const oracle = runGlsl(
      'layout.comp',
      `layout(binding = 0) buffer Out { float results[7]; };
      layout(binding = 1) uniform In { float first; vec3 v; float spaced[2]; layout(row_major) mat2 rows; mat2 columns; };
      layout(binding = 2) readonly buffer Tail { int head; vec2 tail[]; };
      layout(push_constant) uniform Push { layout(offset = 4) float pushed; };
      layout(constant_id = 3) const int N = 1;
      void main() {
        float sized[N * 2];
        results = float[](v.y, spaced[1], rows[1][0], columns[1][0], tail.length(), pushed, sized.length());
      }`,
      {
        ...ONE_GROUP,
        buffers: [
          { binding: 1, data: [{ f32: counting(30) }] },
          { binding: 2, size: 36 },
        ],
        pushConstants: { data: [{ offset: 4, f32: [2.5] }] },
        specConstants: [{ id: 3, value: 4 }],
      },
    );
    expect(stableNumbers(oracle)).toEqual([5, 12, 17, 28, 3, 2.5, 8]);
  });

  test('physical pointers lead through a list, and an address itself is open', () => {
    const oracle = runGlsl(
      'list.comp',
      `#extension GL_EXT_buffer_reference : require
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference, std430) buffer Node { int value; Node next; };
      layout(binding = 0) buffer Out { int sum; uint64_t address; Node head; };
      void main() {
        sum = 0;
        for (Node at = head; uint64_t(at) != 0ul; at = at.next) sum += at.value++;
        address = uint64_t(head);
      }`,
      { ...ONE_GROUP, addressed: [{ data: [{ i32: [30] }] }, { data: [{ i32: [12] }, { offset: 8, u64: [0] }] }] },
    );
    expect(stableNumbers(oracle)).toEqual([42]);
    expect(stableNumbers(oracle, 'addressed buffer 1')).toEqual([13]);
  });
});

describe('invocations together', () => {
  const compute = (body: string, size = 8) =>
    stableNumbers(
      runGlsl(
        'group.comp',
        `#extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_KHR_shader_subgroup_clustered : require
        layout(local_size_x = ${size}) in;
        layout(binding = 0) buffer Out { uint total; uint each[${size}]; };
        shared uint cells[${size}];
        void main() { uint i = gl_LocalInvocationIndex; ${body} }`,
        { ...ONE_GROUP, buffers: [{ binding: 0, data: [{ u32: new Array(size + 1).fill(0) }] }] },
      ),
    );

  test('barriers in a loop order a prefix sum', () => {
    const body = `cells[i] = i;
      for (uint step = 1; step < 8; step *= 2) { barrier(); uint left = i >= step ? cells[i - step] : 0; barrier(); cells[i] += left; }
      each[i] = cells[i];`;
    expect(compute(body)).toEqual([0, 0, 1, 3, 6, 10, 15, 21, 28]);
  });

  test('the total of atomics is stable, and their order is not', () => {
    expect(compute('each[i] = uint(atomicAdd(total, i + 1) == 3);')).toEqual([36]);
  });

  test('what depends on the subgroup size is open, and what does not is stable', () => {
    expect(compute('uint sum = subgroupAdd(i); if (subgroupElect()) atomicAdd(total, sum); each[i] = sum;')).toEqual([
      28,
    ]);
    expect(
      compute(
        'uint k = gl_SubgroupInvocationID % 4; each[k] = subgroupClusteredAdd(k, 4) * 10 + subgroupShuffleXor(k, 1);',
      ),
    ).toEqual([0, 61, 60, 63, 62, 0, 0, 0, 0]);
  });

  test('lanes of a subgroup need not follow the local index', () => {
    expect(compute('each[i] = subgroupShuffleXor(i, 1);', 4)).toEqual([0]);
  });

  test('invocations meet again after a loop that they leave at different times', () => {
    const body =
      'i = gl_SubgroupInvocationID; uint n = 0; for (uint k = 0; k < i; k++) n += subgroupMax(1u); each[i] = subgroupExclusiveAdd(n) * 10 + subgroupBallotBitCount(subgroupBallot(i > 0));';
    expect(compute(body, 4)).toEqual([0, 3, 3, 13, 33]);
  });
});

describe('fragments', () => {
  const shade = (declarations: string, body: string, inputs = {}) =>
    stableNumbers(
      runGlsl(
        'shade.frag',
        `#extension GL_EXT_demote_to_helper_invocation : require
        layout(location = 0) out float result; ${declarations} void main() { vec2 p = gl_FragCoord.xy; ${body} }`,
        { ...QUAD, ...inputs },
      ),
      'location 0',
    );

  test('varyings are interpolated at pixel centres, row by row', () => {
    const varyings = [{ location: 1, base: [1], dx: [4], dy: [40] }];
    expect(shade('layout(location = 1) in float v;', 'result = v;', { varyings })).toEqual([12, 14, 32, 34]);
  });

  test('derivatives are differences within the quad', () => {
    expect(shade('', 'result = dFdxFine(p.x * p.y) + 10.0 * dFdyFine(p.x * p.y);')).toEqual([5.5, 15.5, 6.5, 16.5]);
  });

  test('a demoted invocation still feeds derivatives, and a killed one does not', () => {
    expect(shade('', 'if (p.x < 1.0) demote; result = dFdx(3.0 * p.x);')).toEqual([0, 3, 0, 3]);
    expect(shade('', 'if (p.x < 1.0) discard; result = dFdx(3.0 * p.x);')).toEqual([0, 0]);
  });

  const texture = { binding: 0, format: 'r32-sfloat', size: [2, 2], texels: [1, 2, 4, 8] };
  test.each([
    ['nearest', 'repeat', 'texture(t, p / 2.0 + vec2(0.5, 0))', [2, 1, 8, 4]],
    ['nearest', 'clamp-to-edge', 'textureOffset(t, p / 2.0, ivec2(1, 0))', [2, 2, 8, 8]],
    ['nearest', 'repeat', 'textureProj(t, vec3(p, 2))', [1, 2, 4, 8]],
    ['linear', 'clamp-to-edge', 'textureLod(t, vec2(0.5, p.y / 2.0), 0.0)', [1.5, 1.5, 6, 6]],
    ['nearest', 'repeat', 'vec4(textureGather(t, vec2(0.5))[int(p.x) + 2 * int(p.y)])', [4, 8, 2, 1]],
    ['nearest', 'repeat', 'texelFetch(t, ivec2(p.yx), 0) * textureSize(t, 0).x', [2, 8, 4, 16]],
  ])('%s, %s: %s', (filter, address, call, expected) => {
    const inputs = { images: [texture], samplers: [{ binding: 0, filter, address }] };
    expect(shade('layout(binding = 0) uniform sampler2D t;', `result = (${call}).x;`, inputs)).toEqual(expected);
  });

  test('cube faces and depth comparison', () => {
    const cube = { images: [{ binding: 0, format: 'r32-sfloat', size: [1, 1], texels: counting(6) }] };
    const direction = 'vec3[](vec3(-1, 0, 0), vec3(0, 1, 0), vec3(0, -1, 0), vec3(0, 0, -1))[int(p.x) + 2 * int(p.y)]';
    expect(shade('layout(binding = 0) uniform samplerCube t;', `result = texture(t, ${direction}).x;`, cube)).toEqual([
      1, 2, 3, 5,
    ]);
    const depths = { images: [{ binding: 0, size: [2, 2], texels: [0.25, 0.75, 1, 0] }] };
    expect(
      shade('layout(binding = 0) uniform sampler2DShadow t;', 'result = texture(t, vec3(p / 2.0, 0.5));', depths),
    ).toEqual([0, 1, 1, 0]);
  });
});

test('a storage image converts to its format', () => {
  const oracle = runGlsl(
    'image.comp',
    `layout(binding = 0, rgba8) uniform image2D image;
    void main() { imageStore(image, ivec2(1, 0), imageLoad(image, ivec2(0)).wzyx * 2.0); }`,
    { ...ONE_GROUP, images: [{ binding: 0, size: [2, 1], texels: [10, 20, 30, 200, 0, 0, 0, 0] }] },
  );
  expect(stableNumbers(oracle)).toEqual([10, 20, 30, 200, 255, 60, 40, 20]);
});

test('a vertex shader gives its outputs for each vertex, and what it leaves unwritten is not compared', () => {
  const oracle = runGlsl(
    'move.vert',
    `layout(location = 0) in vec2 at; layout(location = 1) flat out ivec2 pair[2];
    void main() { gl_Position = vec4(at * 2.0, 0, 1); pair[1] = ivec2(-gl_VertexIndex, 7); }`,
    {
      attributes: [
        {
          location: 0,
          values: [
            [1, 2],
            [3, 4],
          ],
        },
      ],
    },
  );
  expect(stableNumbers(oracle, 'Position')).toEqual([2, 4, 0, 1, 6, 8, 0, 1]);
  expect(stableNumbers(oracle, 'location 2')).toEqual([0, 7, -1, 7]);
  expect([...stableNumbers(oracle, 'location 1'), ...stableNumbers(oracle, 'PointSize')]).toEqual([]);
  expect(oracle.describe()).toContain('location 2\n  vertex 0: 0 7\n  vertex 1: -1 7');
});
