import { expect, test } from 'vitest';
import { furtherInputSetsOf } from '../../case/more-inputs.ts';
import { bareCaseOf, referencesOf } from '../../case/reference.ts';
import { assertCompiledWell } from '../../judge/equivalence.ts';
import { bytesOf } from '../../spirv/binary.ts';
import { compileGlsl } from '../../test-support/drivers.ts';
import { campaignCaseOf } from '../../test-support/pinning.ts';
import { runGlsl, stableNumbers } from '../../test-support/running.ts';

const seedOf = (name, source) => ({ ...compileGlsl(name, source), validation: {} });

test('a shader that would draw one flat colour is told its resolution', () => {
  const oracle = runGlsl(
    'halves.frag',
    `layout(binding = 0) uniform Job { vec2 injectionSwitch; vec2 resolution; }; layout(location = 0) out float shade;
    void main() { shade = resolution.x > 4.0 && injectionSwitch.y == 1.0 ? float(gl_FragCoord.x / resolution.x > 0.5) : 0.0; }`,
  );
  expect(stableNumbers(oracle, 'location 0').slice(0, 8)).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
});

test('a count that must fit the dispatch does', () => {
  const oracle = runGlsl(
    'grid.comp',
    `layout(local_size_x = 10, local_size_y = 2) in;
    layout(binding = 0) buffer Cells { uint cells[]; }; layout(binding = 1) uniform Grid { uvec2 counts; };
    void main() { cells[gl_GlobalInvocationID.y * counts.x + gl_GlobalInvocationID.x] = 1000 + gl_LocalInvocationIndex; }`,
  );
  expect(stableNumbers(oracle).filter((cell) => cell >= 1000)).toHaveLength(20);
});

const lit = (operator) =>
  seedOf(
    'gleam.frag',
    `layout(location = 0) in vec3 normal; layout(location = 1) in vec3 light; layout(location = 0) out float shade;
    void main() { shade = gl_FragCoord.x + max(min(normal.z, light.x) - 0.96, 0.0) * max(normal.x - 1.25, 0.0) * (light.y ${operator} 3.0); }`,
  );

test('a further set reveals what a clamp hides, and the library checks it too', () => {
  const [seed, wrong] = [lit('+'), lit('-').words];
  const verdicts = referencesOf(campaignCaseOf(seed)).map((reference) => reference.compare(wrong, 'compiled').kind);
  expect([verdicts[0], verdicts.includes('differs')]).toEqual(['same', true]);
  expect(assertCompiledWell(bareCaseOf(seed), bytesOf(seed.words))).toBe(true);
  expect(() => assertCompiledWell(bareCaseOf(seed), bytesOf(wrong))).toThrow("other inputs than the variant's own");
  const pinned = { ...bareCaseOf(seed), steps: [{ kind: 'record_unexecuted_block' }] };
  expect(furtherInputSetsOf(pinned)).toEqual([]);
});

test('a draw starts at another instance where that shows more, unless a file fixes the draw', () => {
  const seed = seedOf('copy.vert', 'layout(location = 0) out int n; void main() { n = gl_InstanceIndex * 3 + 1; }');
  const starts = (given) => referencesOf(campaignCaseOf(given)).map(({ inputs }) => inputs.firstInstance > 0);
  expect(starts(seed)).toEqual([false, true]);
  expect(starts({ ...seed, overrides: { version: 1, vertexCount: 3 } })).toEqual([false]);
});
