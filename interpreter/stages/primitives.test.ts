import { describe, expect, test } from 'vitest';
import { randomFor } from '../../fuzz/random.ts';
import { generate } from '../../fuzz/variants/generate.ts';
import { compileGlsl, oracleFor } from '../../test-support/drivers.ts';
import { prepare, ready, runGlsl, stableNumbers } from '../../test-support/running.ts';
import { corpusSamples } from '../../test-support/samples.ts';

const rows = (...values) => values.map((value) => [value]);

describe('tessellation', () => {
  const exchange = (barrier) =>
    compileGlsl(
      'exchange.tesc',
      `layout(vertices = 2) out; layout(location = 0) in int given[];
      layout(location = 0) out int own[]; layout(location = 2) patch out int sum;
      void main() {
        own[gl_InvocationID] = given[gl_InvocationID + 1] * gl_PatchVerticesIn;
        ${barrier}
        if (gl_InvocationID == 0) sum = own[0] + own[1] + gl_PrimitiveID;
      }`,
    ).words;
  const inputs = { patchSize: 3, vertexCount: 6, attributes: [{ location: 0, values: rows(1, 2, 3, 4, 5, 6) }] };

  test('the invocations of a patch share their outputs after a barrier', () => {
    const words = exchange('barrier();');
    const oracle = ready(prepare(words, inputs));
    expect(stableNumbers(oracle, 'location 0')).toEqual([6, 9, 15, 18]);
    expect(stableNumbers(oracle, 'location 2')).toEqual([15, 34]);
    expect(prepare(exchange(''), inputs).message).toMatch(/^a data race/);
    expect(() => prepare(words, { patchSize: 3, vertexCount: 2 })).toThrow('a primitive has 3 vertices');
    expect(() => prepare(words, { primitive: 'point' })).toThrow('only a fragment shader');
    expect(() => prepare(words, { firstVertex: 1 })).toThrow('only for a vertex shader');
    expect(() => prepare(words, { namedInputs: [{ name: 'Place', values: [[1]] }] })).toThrow('called Place');
  });

  test('a triangle has an outer and an inner ring, and a level that it has no use for is open', () => {
    const oracle = runGlsl(
      'rings.tese',
      `layout(triangles) in; layout(location = 0) out int least; layout(location = 1) out vec2 levels;
      void main() {
        least = int(round(9.0 * min(gl_TessCoord.x, min(gl_TessCoord.y, gl_TessCoord.z))));
        levels = vec2(gl_TessLevelInner[0], gl_TessLevelInner[1]);
      }`,
      { patchSize: 1, vertexCount: 1 },
    );
    expect(stableNumbers(oracle, 'location 0')).toEqual([...Array(9).fill(0), 2, 2, 2]);
    expect(stableNumbers(oracle, 'location 1')).toEqual(Array(12).fill(3));
  });
});

describe('geometry', () => {
  const emitter = (body) =>
    compileGlsl(
      'rows.geom',
      `layout(points) in; layout(line_strip, max_vertices = 5) out; layout(location = 0) out int n;
      void put(int value) { n = value; EmitVertex(); }
      void main() { float tenth = 0.1; ${body} }`,
    ).words;
  const run = (body) => prepare(emitter(body), { vertexCount: 1 });

  test('only whole primitives count, with where their strips end and with what was written since the last vertex', () => {
    const oracle = ready(run('put(1); EndPrimitive(); put(2); put(3); EmitVertex();'));
    expect(stableNumbers(oracle, 'vertex count')).toEqual([3]);
    expect(stableNumbers(oracle, 'location 0')).toEqual([2, 3]);
    expect(oracle.compare(emitter('put(2); put(3); put(9);'), 'compiled').kind).toBe('same');
    expect(oracle.compare(emitter('put(2); put(3); EndPrimitive(); put(9);'), 'compiled').kind).toBe('differs');
  });

  test('where rounding decides how many there are, any number will do', () => {
    const oracle = ready(run('for (int i = 0; float(i) * tenth < 0.3; i++) put(i);'));
    expect(oracle.compare(emitter('for (int i = 0; i < 5; i++) put(i);'), 'compiled').kind).toBe('same');
  });

  test('more vertices than were declared are undefined behaviour', () => {
    expect(run('for (int i = 0; i < 6; i++) put(i);').message).toMatch(/^more than the 5 declared/);
  });
});

describe('meshes', () => {
  const EXTENSION = '#extension GL_EXT_mesh_shader : require\n';
  const mesh = (body) =>
    prepare(
      compileGlsl(
        'pair.mesh',
        `${EXTENSION} layout(lines, max_vertices = 3, max_primitives = 2) out; taskPayloadSharedEXT uint count;
        layout(location = 0) out uint mark[];
        void main() { ${body} }`,
      ).words,
      { workgroups: [2, 1, 1], namedInputs: [{ name: 'payload 0', values: [[2]] }] },
    );
  const LINE = 'gl_PrimitiveLineIndicesEXT[0] = uvec2(0, 1);';

  test("each workgroup's vertices follow those of the one before", () => {
    const oracle = ready(
      mesh(
        `uint n = count + gl_WorkGroupID.x; SetMeshOutputsEXT(n, 1); ${LINE} for (uint i = 0; i < n; i++) mark[i] = n + i;`,
      ),
    );
    expect(stableNumbers(oracle, 'vertex and primitive count')).toEqual([2, 1, 3, 1]);
    expect(stableNumbers(oracle, 'location 0')).toEqual([2, 3, 3, 4, 5]);
  });

  test.each([
    ['SetMeshOutputsEXT(2, 0); SetMeshOutputsEXT(2, 0);', 'set twice'],
    ['mark[0] = 1; SetMeshOutputsEXT(2, 0);', 'before the size'],
    ['SetMeshOutputsEXT(count + 2, 0);', 'larger than was declared'],
    ['SetMeshOutputsEXT(count, 0); mark[2] = 1;', 'a write to vertex 2 of a mesh that has 2'],
    [`SetMeshOutputsEXT(1, 1); ${LINE}`, 'names a vertex that its mesh does not have'],
  ])('%s is undefined behaviour', (body, message) => {
    expect(mesh(body)).toMatchObject({ kind: 'undefined-behaviour', message: expect.stringContaining(message) });
  });

  test('no step parts the invocations that launch mesh workgroups together', () => {
    const seed = corpusSamples().find(({ name }) => name === 'meshlet-choice-ssa');
    const oracle = oracleFor(seed);
    for (let index = 0; index < 10; index++) {
      const { words } = generate(seed, randomFor(1, index), { length: 10, only: ['copy_tail_into_predecessor'] });
      expect(oracle.compare(words, 'variant')).toEqual({ kind: 'same' });
    }
  });

  test('a payload that no mesh workgroup gets is not compared', () => {
    const oracle = runGlsl(
      'launch.task',
      `${EXTENSION} taskPayloadSharedEXT uint mark;
      void main() { mark = 7 + gl_WorkGroupID.x; EmitMeshTasksEXT(gl_WorkGroupID.x, 2, 3); }`,
    );
    expect(stableNumbers(oracle, 'mesh workgroups')).toEqual([0, 2, 3, 1, 2, 3]);
    expect(stableNumbers(oracle, 'payload 0')).toEqual([8]);
  });
});
