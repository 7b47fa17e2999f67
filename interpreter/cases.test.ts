import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compileGlsl } from '../test-support/drivers.ts';
import { prepare, ready, stableNumbers } from '../test-support/running.ts';
import { dataFolder } from '../test-support/samples.ts';
import { assembleText } from '../test-support/spirv-tools.ts';

function open(folder, name, change = (text) => text) {
  const stems = readdirSync(join(dataFolder, 'oracle-cases', folder)).filter((file) =>
    file.startsWith(`${name}.vulkan`),
  );
  const stem = join(dataFolder, 'oracle-cases', folder, stems[0].replace(/\.(spvasm|inputs\.json)$/, ''));
  const words = assembleText(change(readFileSync(`${stem}.spvasm`, 'utf8')));
  const inputs = existsSync(`${stem}.inputs.json`) ? JSON.parse(readFileSync(`${stem}.inputs.json`, 'utf8')) : {};
  return { words, answer: prepare(words, inputs) };
}

describe('what Vulkan allows', () => {
  test.each(['reassociated-sum', 'relaxed-dot'])('%s', (name) => {
    const oracle = ready(open('allowed', name).answer);
    const { words } = open('allowed', `${name}.allowed`);
    expect([oracle.compare(words, 'compiled').kind, oracle.compare(words, 'variant').kind]).toEqual([
      'same',
      'differs',
    ]);
  });

  test('a sine far from zero is not compared', () => {
    expect(stableNumbers(ready(open('allowed', 'sine-far-from-zero').answer))).toEqual([10, 50, -60, 1000]);
  });

  test('a derivative that shows helper invocations is not compared', () => {
    expect(stableNumbers(ready(open('allowed', 'helper-lane-derivative').answer), 'location 0')).toEqual([]);
  });
});

test.each([
  ['aliased-shared-blocks', '42', '7'],
  ['preserved-nan-compare', '0', '1'],
  ['release-acquire-handoff', '41', '-1'],
  ['signed-remainder', '-1', '2'],
  ['untyped-buffer-views', '1065353216', '7'],
])('a wrong compilation of %s is told apart', (name, expected, actual) => {
  const { words, answer } = open('broken', name);
  expect(ready(answer).compare(words, 'compiled')).toEqual({ kind: 'same' });
  expect(ready(answer).compare(open('broken', `${name}.broken`).words, 'compiled')).toMatchObject({ expected, actual });
});

test.each(['mesh-barrier-exchange', 'second-mip-level', 'tessellation-evaluation-blend'])(
  'a wrong compilation of %s is told apart on derived inputs',
  (name) => {
    const { words, answer } = open('broken', name);
    expect(ready(answer).compare(words, 'compiled')).toEqual({ kind: 'same' });
    expect(ready(answer).compare(open('broken', `${name}.broken`).words, 'compiled').kind).toMatch(
      /differs|undefined-behaviour/,
    );
  },
);

test('a negative remainder is not asked of source code, or of a device without maintenance8', () => {
  const oracle = ready(open('broken', 'signed-remainder').answer);
  const wrong = open('broken', 'signed-remainder.broken');
  const outputs = ready(wrong.answer).expected;
  expect(oracle.compare(wrong.words, 'translated').kind).toBe('same');
  expect([false, true].map((has) => oracle.compareOutputs(outputs, undefined, has).kind)).toEqual(['same', 'differs']);
});

test.each([
  ['no ordering', '0x6048', '0'],
  ['no acquire', '0x6048', '0x2044'],
  ['no release', '0x6048', '0x4042'],
  ['other memory', '0x6048', '0x6108'],
  ['nothing made available', '0x6048', '0x4048'],
  ['nothing made visible', '0x6048', '0x2048'],
  ['a private store', '%mine NonPrivatePointer', '%mine'],
  [
    'subgroup scope, in two subgroups',
    /LocalSize 2 1 1|%count_at %int_2 %handoff/g,
    (found) => (found[0] === 'L' ? found : '%count_at %int_4 %handoff'),
  ],
])('a handoff with %s is a race', (name, from, to) => {
  const change = (text) => text.replace('%bool =', '%int_4 = OpConstant %int 4\n%bool =').replace(from, to);
  expect(open('broken', 'release-acquire-handoff', change).answer.message, name).toMatch(/^a data race/);
});

describe('physical pointers', () => {
  const withoutStore = (text) => text.replace(/OpStore .*/, '');

  test('an address that is held as an integer gets a buffer', () => {
    const oracle = ready(open('pointers', 'address-kept-as-integer').answer);
    expect(stableNumbers(oracle, 'addressed buffer 0')[0]).toBe(7);
    expect(oracle.compare(open('pointers', 'address-kept-as-integer', withoutStore).words, 'compiled').kind).toBe(
      'differs',
    );
  });

  test('a pointer with a stride gets many elements, which are all compared', () => {
    const { words, answer } = open('pointers', 'indexed-scalar-pointer');
    const wrong = open('pointers', 'indexed-scalar-pointer', withoutStore).words;
    for (const oracle of [ready(answer), ready(prepare(words, JSON.parse(ready(answer).inputsJson())))])
      expect(oracle.compare(wrong, 'compiled')).toMatchObject({ where: 'addressed buffer 0, member 0, element 1' });
  });

  test('a made-up address leads to no buffer', () => {
    expect(open('pointers', 'made-up-address').answer).toMatchObject({
      kind: 'undefined-behaviour',
      message: expect.stringMatching(/belongs to no buffer at %\d+ = OpLoad/),
    });
  });

  test.each([
    ['Cell', 'base[i].n = 9u; low = uint(uint64_t(base));'],
    ['uint64_t', 'Cell(base + 4ul * i).n = 9u; low = uint(base);'],
    [
      'uvec2',
      'uint carry; uint sum = uaddCarry(base.x, 4u * i, carry); Cell(uvec2(sum, base.y + carry)).n = 9u; low = base.x;',
    ],
  ])('arithmetic on a %s reaches other elements, and no part of an address is compared', (type, body) => {
    const { words } = compileGlsl(
      'far.comp',
      `#extension GL_EXT_buffer_reference_uvec2 : require
      #extension GL_EXT_buffer_reference2 : require
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      layout(buffer_reference, buffer_reference_align = 4) buffer Cell { uint n; };
      layout(push_constant) uniform Push { ${type} base; };
      layout(binding = 0) buffer Out { uint low; };
      void main() { uint i = gl_GlobalInvocationID.x; ${body} }`,
    );
    const oracle = ready(prepare(words, { workgroups: [3, 1, 1] }));
    expect(stableNumbers(oracle, 'addressed buffer 0').slice(0, 3)).toEqual([9, 9, 9]);
    expect(stableNumbers(oracle)).toEqual([]);
  });
});
