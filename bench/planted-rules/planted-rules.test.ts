import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readShader } from '../../corpus/shader.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { compileGlsl } from '../../test-support/drivers.ts';
import { examinerFor, subjectFor } from '../../test-support/examining.ts';
import { corpusSamples } from '../../test-support/samples.ts';
import { assembleText, requireTool, validate } from '../../test-support/spirv-tools.ts';
import { buildPlantedCompiler, plantedRules } from './build.ts';

const DECLARATIONS = `
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(binding = 0) buffer B { ivec4 v; vec4 f; mat2 m, n; int minus, one, big, o; uint u, p; };`;
const DATA = [
  { i32: [3, 5, 7, 11] },
  { f32: [-2.5, 4, 8, 1, 1, 2, 3, 4, 0, 1, 5, 2] },
  { i32: [-21, 1, 0x7654_3210, 0, -2, 0] },
];

/** The body of `main`, after any declarations and a `|||`. Those that start with `SSA` have their variables promoted. */
const WITNESSES = {
  'assert-empty-bit-field': 'o = bitfieldInsert(big, one, 3, 0);',
  'assert-nested-array-store': 'int a[1][1]; a[0][0] = one; int b[1][1] = a; o = b[0][0];',
  'segv-oblong-outer-product': 'f.xy = outerProduct(f.xy, f.xyz)[2];',
  'segv-matrix-phi': 'SSA mat2 t = m; switch (one) { case 1: t = n; break; case 2: t = m + n; } m = t;',
  'error-vector-wide-multiply': 'ivec4 high, low; imulExtended(v, v, high, low); v = low;',
  'invalid-scalar-factor': 'f = f * -1.0;',
  'invalid-switch-without-merge':
    'switch (one) { case 1: o = 1; break; case 2: o = 2; break; case 3: default: o = 3; }',
  'negate-into-udiv': 'p = -(u / 3u);',
  'sdiv-to-shift': 'o = minus / 16;',
  'multiply-divide-cancels': 'o = big * 3 / 3;',
  'shift-pair-cancels': 'o = big << 8 >> 8;',
  'shift-sum-wraps': 'p = u >> 20 >> 20;',
  'compare-moves-addend': 'o = int(u + 5u < 9u);',
  'subtract-chain-sign': 'o = 7 - (one - 2);',
  'wide-mask-low-word': 'o = int((int64_t(minus) & 0xffffffffl) >> 32);',
  'narrowing-cancels': 'o = int(int16_t(big));',
  'short-compare-unsigned': 'o = int(int16_t(one) < int16_t(-4));',
  'first-lane-is-one': 'v = v * ivec4(1, 2, 3, 4);',
  'vector-not-loses-equality': 'v = ivec4(not(lessThan(v, ivec4(5))));',
  'top-field-loses-sign': 'o = bitfieldExtract(minus, 24, 8);',
  'select-of-unequal': 'SSA int a = one, b = big; o = mix(b, a, a != b);',
  'spec-op-unsigned': 'layout(constant_id = 0) const int S = -8; const int T = S >> 1; ||| o = T;',
  'divide-chain-inverts': 'f.x = 16.0 / (f.y / 2.0);',
  'truncation-becomes-floor': 'f.y = float(int(f.x));',
  'nested-bound-dropped': 'o = min(min(big, 3), 9);',
  'factor-leaves-abs': 'f.x = abs(f.y * -2.0);',
  'transpose-dropped': 'f.xy = transpose(m) * f.yz;',
  'transposed-product-order': 'm = transpose(m * n);',
  'swizzles-compose-backwards': 'SSA ivec4 t = v.yxzw; v = t.xzyw;',
  'extract-matches-first-index': 'SSA mat2 t = m; t[1][0] = f.x; f.y = t[1][1];',
  'construct-ignores-order': 'SSA ivec4 t = v; v = ivec4(t.y, t.x, t.z, t.w);',
  'negative-case-truncated': 'switch (minus) { case -21: o = 1; }',
  'phis-run-in-order':
    'SSA int a = 1, b = 2; for (int i = 0; i < one; i++) { int t = a; a = b; b = t; } o = a * 9 + b;',
  'countdown-ends-early': 'for (int i = 3; i >= 1; i--) o += i;',
  'forward-across-call': 'int g; void set() { g = 2; } ||| g = 1; set(); o = g;',
  'forward-across-index': 'int a[2]; a[1] = 5; a[one] = 6; o = a[1];',
  'dead-store-across-index': 'int a[2] = int[](0, 0); a[1] = 5; o = a[one]; a[1] = 6;',
  'store-sinks-past-atomic': 'if (gl_GlobalInvocationID == uvec3(0)) { o = 5; atomicAdd(o, 1); }',
  'atomic-bound-unsigned': 'atomicMin(o, -3);',
};
const KINDS = { assert: 'crash', segv: 'crash', error: 'error', invalid: 'invalid-output' };

const folder = mkdtempSync(join(tmpdir(), 'spvmorph-planted-'));
const [input, output, firedFile] = ['in.spv', 'out.spv', 'fired'].map((name) => join(folder, name));
let program: string;
beforeAll(() => {
  program = buildPlantedCompiler(folder);
});
afterAll(() => rmSync(folder, { recursive: true }));

function compile(words: Uint32Array, ...flags: string[]) {
  writeFileSync(input, words);
  const { status } = spawnSync(program, [...flags, `--fired=${firedFile}`, input, output]);
  return { status, fired: readFileSync(firedFile, 'utf8').split('\n').slice(0, -1) };
}

let everyWitness: string | undefined;

/** glslang is slow to start, so it compiles one shader that calls every witness, and the other calls are then cut. */
function witness(rule: string) {
  const parts = Object.values(WITNESSES).map((text, index) => {
    const [body, globals = ''] = text.replace(/^SSA/, '').split('|||').reverse();
    return { definition: `${globals} void w${index}() { ${body} }`, call: `w${index}();` };
  });
  const source = `${DECLARATIONS} ${parts.map(({ definition }) => definition).join('\n')}
    void main() { ${parts.map(({ call }) => call).join(' ')} }`;
  everyWitness ??= disassemble(compileGlsl('witnesses.comp', source).words);
  const otherCalls = new RegExp(`^.*OpFunctionCall %void %w(?!${Object.keys(WITNESSES).indexOf(rule)}_)\\d.*`, 'gm');
  writeFileSync(input, assembleText(everyWitness.replace(otherCalls, '')));
  const promotion = ['--convert-local-access-chains', '--eliminate-dead-code-aggressive', '--ssa-rewrite'];
  const passes = ['--eliminate-dead-functions', '--eliminate-dead-const'];
  if (WITNESSES[rule].startsWith('SSA')) passes.push(...promotion);
  execFileSync(requireTool('spirv-opt'), ['--target-env=vulkan1.1', ...passes, input, '-o', input]);
  const inputs = { version: 1, workgroups: [1, 1, 1], buffers: [{ set: 0, binding: 0, data: DATA }] };
  return { ...readShader(input), overrides: overridesFromJson(JSON.stringify(inputs)) };
}

test('every rule has a witness', () => expect(plantedRules(program)).toEqual(Object.keys(WITNESSES)));

test.each(Object.keys(WITNESSES))('%s alone fires on its witness, and the judge sees it', async (rule) => {
  const seed = witness(rule);
  expect(compile(seed.words).fired).toEqual([rule]);
  const outcome = await examinerFor(`cmd:${program} --rules=${rule} {in} {out}`).examine(subjectFor(seed), []);
  expect(outcome.kind).toBe(KINDS[rule.split('-')[0]] ?? 'wrong-result');
  expect(compile(seed.words, '--rules=')).toEqual({ status: 0, fired: [] });
  expect(readFileSync(output).equals(readFileSync(input))).toBe(true);
});

test('no rule fires on an empty shader, and an unknown rule is refused', () => {
  expect(compile(compileGlsl('empty.comp', 'void main() {}').words)).toEqual({ status: 0, fired: [] });
  expect(spawnSync(program, ['--rules=none', input, output]).status).toBe(2);
});

test('each miscompilation is narrow, and keeps the corpus valid', () => {
  const rules = plantedRules(program).filter((rule) => !(rule.split('-')[0] in KINDS));
  const samples = corpusSamples();
  const hits = samples.flatMap(({ words, validation }) => {
    const { status, fired } = compile(words, `--rules=${rules}`);
    expect(status).toBe(0);
    if (fired.length > 0)
      expect(validate(new Uint32Array(Uint8Array.from(readFileSync(output)).buffer), validation)).toBeUndefined();
    return fired;
  });
  expect(rules.filter((rule) => hits.filter((hit) => hit === rule).length > samples.length * 0.06)).toEqual([]);
});
