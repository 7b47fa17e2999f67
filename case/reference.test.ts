import { expect, test } from 'vitest';
import { InputError } from '../files/input-error.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { compile } from '../interpreter/execute.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { caseOfCandidate } from '../judge/candidates.ts';
import { compileGlsl } from '../test-support/drivers.ts';
import { prepare, ready, stableNumbers } from '../test-support/running.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { assembleText } from '../test-support/spirv-tools.ts';
import { bareCaseOf, referenceOf, referencesOf } from './reference.ts';

const seedOf = (source) => ({ ...compileGlsl('seed.comp', source), validation: {} });
const OUT = 'layout(binding = 2) buffer Out { int given, made; };';

test('a smaller module keeps the inputs that it still declares', () => {
  const whole = bareCaseOf(
    seedOf(`layout(binding = 0) uniform In { int n; }; layout(binding = 1) uniform sampler2D t;
      layout(push_constant) uniform Push { int p; }; ${OUT}
      void main() { made = given + n + p + int(texelFetch(t, ivec2(0), 0).x); }`),
  );
  const { words } = seedOf(`${OUT} void main() { made = given; }`);
  const candidate = caseOfCandidate(whole, words, true);
  const [given] = stableNumbers(referencesOf(whole)[0], 'set 0 binding 2');
  expect(stableNumbers(referencesOf(candidate)[0], 'set 0 binding 2')).toEqual([given, given]);
  expect(prepare(words, JSON.parse(candidate.inputSets[0])).kind).toBe('ready');
});

test('one compiled module runs on several input sets, and keeps nothing of one for the next', () => {
  const { words } = seedOf(`#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(binding = 0) buffer Out { uint64_t n; }; void main() { n ^= 0x7000000000000001ul; }`);
  const shader = compile(words);
  for (const n of [2n ** 62n + 5n, 2n ** 61n, 3n]) {
    const inputs = { version: 1, workgroups: [1, 1, 1], buffers: [{ binding: 0, data: [{ u64: [String(n)] }] }] };
    const reference = referenceOf({ words }, JSON.stringify(inputs));
    expect(stableNumbers(reference)).toEqual([n ^ 0x7000000000000001n]);
    expect(reference.compare(shader, 'variant')).toEqual({ kind: 'same' });
  }
});

test("a seed's complete inputs give its variants the same outputs", () => {
  for (const [index, seed] of corpusSamples().entries()) {
    const bare = bareCaseOf(seed);
    const except = ['replaceLinearAlgebraInstruction'];
    const { words } = generate(bare.seed, randomFor(1, index), { donors: corpusDonors(), length: 60, except });
    const oracle = ready(prepareOracle({ words, facts: [], overrides: overridesFromJson(bare.inputSets[0]) }));
    // Taken as a seed, a variant may have more numbers that are not compared.
    const [actual, expected] = [oracle, referencesOf(bare)[0]].map((each) => each.describe().replaceAll('?', ''));
    expect(actual, seed.name).toBe(expected);
  }
}, 120_000);

test('only a misfitting inputs file is an error', () => {
  const seed = seedOf(`${OUT} void main() { made = 1; }`);
  expect(() =>
    bareCaseOf({ ...seed, overrides: overridesFromJson('{"version": 1, "buffers": [{"binding": 7}]}') }),
  ).toThrow(InputError);
  const nested = Array.from({ length: 20_000 }, (_, at) => `%t${at + 1} = OpTypeStruct %t${at}`);
  for (const [types, body] of [
    [`${nested.join('\n')}\n%deep = OpUndef %t20000`, ''],
    ['', '%sum = OpIAdd %t0 %main %entry\nOpStore %sum %nothing'],
  ]) {
    const words = assembleText(`OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %t0 = OpTypeInt 32 0
      %nothing = OpUndef %void
      ${types}
      %main = OpFunction %void None %fn
      %entry = OpLabel
      ${body}
      OpReturn
      OpFunctionEnd`);
    expect(bareCaseOf({ ...seed, words })).toMatchObject({ inputSets: [], whyNotRun: expect.any(String) });
  }
});
