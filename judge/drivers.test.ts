import { PNG } from 'pngjs';
import { afterAll, expect, test } from 'vitest';
import { bareCaseOf } from '../case/reference.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { compileGlsl, LIMITS, softwareIcds } from '../test-support/drivers.ts';
import { examinerFor, subjectFor } from '../test-support/examining.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { caseOfCandidate } from './candidates.ts';
import { subjectOf } from './outcome.ts';

const target = examinerFor(`vulkan:${softwareIcds()[0]}`, LIMITS);
afterAll(() => target.close());

const stripes = (spot) =>
  compileGlsl(
    'stripes.frag',
    `layout(location = 0) out vec4 colour;
    void main() { colour = vec4(ivec2(gl_FragCoord.xy) == ivec2(2, 1) ? ${spot} : 0.0, int(gl_FragCoord.x) & 1, 0.0, 1.0); }`,
  );
const seed = stripes('0.0');
// To the target, a variant that really differs looks like one that the driver got wrong.
const miscompiled = subjectFor(seed, stripes('1.0').words);

test.each(['state-machine', 'discard-mask', 'bone-blend'])('a variant of %s passes', async (name) => {
  const shader = corpusSamples().find((sample) => sample.name === name);
  const { words } = generate(shader, randomFor(1, 0), {
    length: 30,
    only: ['split_block', 'add_dead_block'],
    donors: corpusDonors(),
  });
  expect(words.length).toBeGreaterThan(shader.words.length);
  expect(await target.examine(subjectFor(shader, words), [])).toEqual({ kind: 'pass', compared: true });
});

test('a wrong picture is stored as expected, actual and difference', async () => {
  const failure = await target.examine(miscompiled, []);
  expect(failure).toMatchObject({ kind: 'wrong-result', log: expect.stringContaining('(2, 1)') });
  const files = failure.files();
  const redPixels = (name) => {
    const { data, width } = PNG.sync.read(Buffer.from(files[name]));
    return [...Array(data.length / 4).keys()]
      .filter((at) => data[4 * at] === 255)
      .map((at) => [at % width, Math.floor(at / width)]);
  };
  expect(['expected.png', 'actual.png', 'difference.png'].map(redPixels)).toEqual([[], [[2, 1]], [[2, 1]]]);
});

test('results are not judged when only crashes count', async () => {
  expect(await target.examine(miscompiled, [], { endingOnly: true })).toEqual({ kind: 'pass', compared: false });
});

test('a module with undefined behaviour is compiled but not run', async () => {
  const source = `#extension GL_EXT_buffer_reference : require
    #extension GL_EXT_buffer_reference_uvec2 : require
    layout(buffer_reference) buffer Cell { uint value; };
    void main() { Cell(uvec2(16u, gl_LocalInvocationIndex)).value = 1u; }`;
  const wild = compileGlsl('null-pointer.comp', source);
  expect(await target.examine(subjectFor(wild), [])).toMatchObject({ kind: 'pass', compared: false });
  const tame = compileGlsl('idle.comp', 'void main() {}');
  expect(await target.examine(subjectOf(caseOfCandidate(bareCaseOf(tame), wild.words, true)), [])).toMatchObject({
    kind: 'pass',
    compared: false,
  });
});

test('a shader with a multisampled image is only compiled', async () => {
  const source = 'layout(binding = 0) uniform sampler2DMS t; layout(location = 0) out vec4 o;';
  const shader = compileGlsl('resolve.frag', `${source} void main() { o = texelFetch(t, ivec2(0), 1); }`);
  expect(await target.examine(subjectFor(shader), [])).toMatchObject({ kind: 'pass', compared: false });
});

test('the AmberScript holds the module, its inputs and the expected values', () => {
  const sum = (step) =>
    compileGlsl(
      'sum.comp',
      `layout(binding = 3) buffer B { int n; float f; } BLEND; void main() { BLEND.n = ${step}; BLEND.f = 1.5; }`,
    );
  const { words } = sum(5);
  const { command, files } = target.reproduction(subjectFor(sum(-2), words), 'wrong-result', {
    configuration: [],
    file: 'variant.spv',
  });
  const script = files['variant.amber'];
  expect(command).toMatch(/^VK_ICD_FILENAMES=\S+ amber .* variant\.amber$/);
  // Amber reads a shader up to the first END, wherever that stands.
  const [, text] = /^SHADER compute .*\n([\s\S]*?)END/m.exec(script);
  expect(assemble(text, { keepNumericIds: true }).slice(5)).toEqual(words.slice(5));
  expect(script).toMatch(/^BUFFER buffer_0_3 DATA_TYPE uint32 DATA\n {2}\d+ \d+\nEND$/m);
  expect(script).toContain('BIND BUFFER buffer_0_3 AS storage DESCRIPTOR_SET 0 BINDING 3');
  expect(script).toContain(`EXPECT buffer_0_3 IDX 0 EQ ${2 ** 32 - 2}`);
  expect(script).toMatch(/^EXPECT buffer_0_3 IDX 4 .* # 1\.5$/m);
});

test('the AmberScript may check a large buffer', () => {
  const seed = compileGlsl('big.comp', 'layout(binding = 0) buffer B { uint v[200000]; }; void main() { v[1] = 1u; }');
  const { files } = target.reproduction(subjectFor(seed), 'wrong-result', { configuration: [], file: 'variant.spv' });
  expect(String(files?.['variant.amber']).match(/^EXPECT /gm)).toHaveLength(200_000);
});

test.each([
  ['int own[2] = int[](1, 2); v = own[at.x];', [2, 4], 'pass'],
  ['int own[2] = int[](1, 2); own[at.y] = 3; v = own[0];', [4, 2], 'pass'],
  ['int own[7] = int[](1, 2, 3, 4, 5, 6, 7); v = own[at.x + at.y];', [2, 2], 'wrong-result'],
  ['int own[6] = int[](1, 2, 3, 4, 5, 6); v = own[at.x + at.y];', [2, 2], 'pass'],
  ['kept[at.x + 2 * at.y] = 1;', [2, 2], 'wrong-result'],
])('a driver is blamed only if helpers outside the framebuffer stay in bounds: %s', async (body, framebuffer, kind) => {
  const shader = (added) =>
    compileGlsl(
      'edge.frag',
      `layout(location = 0) out int colour; layout(binding = 0) buffer B { int kept[4]; };
      void main() { ivec2 at = ivec2(gl_FragCoord.xy); int v = 0; ${body} colour = v + ${added}; }`,
    );
  const overrides = overridesFromJson(JSON.stringify({ version: 1, framebuffer }));
  const subject = subjectFor({ ...shader(1), overrides }, shader(2).words);
  expect(subject.references).toHaveLength(1);
  expect((await target.examine(subject, [])).kind).toBe(kind);
});
