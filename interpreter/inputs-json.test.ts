import { expect, test } from 'vitest';
import { InputError } from '../files/input-error.ts';
import { compileGlsl } from '../test-support/drivers.ts';
import { prepare, ready, stableNumbers } from '../test-support/running.ts';
import { corpusSamples } from '../test-support/samples.ts';
import { overridesFromJson } from './inputs-json.ts';
import { prepareOracle } from './oracle.ts';

const { words } = compileGlsl(
  'pick.comp',
  `layout(binding = 0) buffer Out { int results[3]; };
  layout(binding = 1) uniform In { int a; int b; };
  layout(binding = 2) readonly buffer Indexes { int indexes[4]; };
  void main() { int list[4] = int[](1, 2, 3, 4); results = int[](a, b, list[indexes[0]] + list[indexes[1]] + list[indexes[2]]); }`,
);
const fact = (member: number, word: number) => ({
  constantUniformFact: {
    uniformBufferElementDescriptor: { descriptorSet: 0, binding: 1, index: [member] },
    constantWord: [word],
  },
});

test('derived inputs agree with the facts, avoid undefined behaviour and give more facts', () => {
  const oracle = ready(prepareOracle({ words, facts: [fact(0, 77)] }));
  const [a, b] = stableNumbers(oracle);
  expect(a).toBe(77);
  expect(oracle.facts).toEqual([fact(0, 77), fact(1, b)]);
  expect(ready(prepareOracle({ words: words.slice(), facts: [fact(0, 77)] })).inputs).toEqual(oracle.inputs);
});

test('an override wins over a fact, which then follows it', () => {
  const overrides = overridesFromJson('{"version": 1, "buffers": [{"binding": 1, "data": [{"i32": [-5]}]}]}');
  const oracle = ready(prepareOracle({ words, facts: [fact(0, 77)], overrides }));
  expect(stableNumbers(oracle)[0]).toBe(-5);
  expect(oracle.facts[0]).toEqual(fact(0, -5 >>> 0));
});

test('the stored inputs of every corpus shader read back as they were', () => {
  for (const seed of corpusSamples()) {
    const oracle = ready(prepareOracle(seed));
    const again = ready(
      prepareOracle({ words: seed.words, facts: [], overrides: overridesFromJson(oracle.inputsJson()) }),
    );
    expect(again.inputsJson(), seed.name).toBe(oracle.inputsJson());
    expect(again.describe(), seed.name).toBe(oracle.describe());
  }
}, 60_000);

test.each([
  [{ version: 2 }, 'version: must be 1'],
  [{ buffer: [] }, 'Unrecognized key: "buffer"'],
  [{ framebuffer: [3, 2] }, 'framebuffer[0]: must be even'],
  [{ buffers: [{ binding: 1, data: [{ offset: 0 }] }] }, 'buffers[0].data[0]: needs one of'],
  [{ buffers: [{ binding: 1, data: [{ f32: ['n/a'] }] }] }, 'f32[0]: must be a number'],
  [{ buffers: [{ binding: 9 }] }, 'the shader has no buffer at set 0 binding 9'],
  [{ buffers: [{ binding: 1, size: 4 }] }, 'set 0 binding 1: the shader needs at least 8 bytes'],
  [{ buffers: [{ binding: 1, data: [{ i32: [1, 2, 3] }] }] }, 'the data does not fit in its 8 bytes'],
  [{ buffers: [{ binding: 1, data: [{ u32: [-1] }] }] }, '-1 is no u32'],
  [{ buffers: [{ binding: 1, data: [{ address: 0 }] }] }, 'there is no addressed buffer 0'],
  [{ specConstants: [{ id: 1, value: 2 }] }, 'the shader has no specialisation constant 1'],
  [{ entryPoint: 'other' }, 'the shader has no entry point other'],
  [{ stage: 'fragment' }, 'the shader has no entry point of the fragment stage'],
  [{ workgroups: [4096, 4096, 1] }, 'more than 1048576 invocations'],
])('%j is refused', (inputs, message) => {
  expect(() => prepare(words, inputs)).toThrow(InputError);
  expect(() => prepare(words, inputs)).toThrow(message);
});

test('a fraction for an integer attribute is refused', () => {
  const shader = compileGlsl('in.vert', 'layout(location = 0) in int n; void main() { gl_Position = vec4(n); }');
  expect(() => prepare(shader.words, { attributes: [{ location: 0, values: [[1.5]] }] })).toThrow('1.5 is no i32');
});
