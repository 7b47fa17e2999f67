import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../files/package-root.ts';
import { randomFor } from '../../fuzz/random.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { compileWrongly } from '../../test-support/compilers/faulty.ts';
import { compileLegally } from '../../test-support/compilers/legal.ts';
import { oracleFor } from '../../test-support/drivers.ts';
import { floatSeed } from '../../test-support/float-seeds.ts';
import { prepare, ready } from '../../test-support/running.ts';
import { corpusSamples } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';

/** `code` makes %r from %a, %b and %c. Each mode is for 32 bits. */
function shader(code, { modes = [], strict = false } = {}) {
  return assembleText(`; Version: 1.5
    OpCapability Shader
    ${modes.map((mode) => `OpCapability ${mode}`).join('\n')}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data
    OpExecutionMode %main LocalSize 1 1 1
    ${modes.map((mode) => `OpExecutionMode %main ${mode} 32`).join('\n')}
    ${strict ? 'OpDecorate %r NoContraction' : ''}
    OpDecorate %Data Block
    ${[0, 1, 2, 3].map((at) => `OpMemberDecorate %Data ${at} Offset ${4 * at}`).join('\n')}
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %f = OpTypeFloat 32
    %bool = OpTypeBool
    ${[0, 1, 2, 3].map((at) => `%i${at} = OpConstant %int ${at}`).join('\n')}
    %Data = OpTypeStruct %f %f %f %f
    %to_data = OpTypePointer StorageBuffer %Data
    %to_f = OpTypePointer StorageBuffer %f
    %data = OpVariable %to_data StorageBuffer
    %main = OpFunction %void None %fn
    %entry = OpLabel
    ${['a', 'b', 'c'].map((id, at) => `%${id}_at = OpAccessChain %to_f %data %i${at}\n%${id} = OpLoad %f %${id}_at`).join('\n')}
    ${code.replaceAll(';', '\n')}
    %r_at = OpAccessChain %to_f %data %i3
    OpStore %r_at %r
    OpReturn
    OpFunctionEnd`);
}

/** Answers whether a driver may give a number. */
function allowance(code, operands, options) {
  const bits = [...new Uint32Array(Float32Array.from(operands).buffer)];
  const oracle = ready(
    prepare(shader(code, options), { workgroups: [1, 1, 1], buffers: [{ binding: 0, data: [{ u32: bits }] }] }),
  );
  return (result) => {
    const floats = new Float32Array(oracle.expected.get('set 0 binding 0').slice().buffer);
    floats[3] = result;
    return oracle.compareOutputs(new Map([['set 0 binding 0', new Uint8Array(floats.buffer)]])).kind === 'same';
  };
}

const ULP = 2 ** -23;
const [ADD, MULTIPLY] = ['%r = OpFAdd %f %a %b', '%r = OpFMul %f %a %b'];
const SPECIALS = 'SignedZeroInfNanPreserve';
const strictly = (...modes) => ({ strict: true, modes });

test.each([
  ['a copy', '%r = OpCopyObject %f %a', [0.1], {}, [0.1], [0.1 * (1 + ULP)]],
  ['an exact sum', ADD, [0.5, 0.25], {}, [0.75], [0.75 + ULP / 2]],
  [
    'a round trip through the bits',
    '%s = OpFAdd %f %a %b; %n = OpBitcast %int %s; %r = OpBitcast %f %n',
    [1, ULP / 4],
    {},
    [1, 1 + ULP],
    [2],
  ],
  [
    'a sum with a choice of 0 over 1, which may be 1 less the condition',
    '%t = OpFOrdLessThan %bool %b %c; %s = OpSelect %f %t %b %c; %r = OpFAdd %f %a %s',
    [0.001, 0, 1],
    {},
    [0.001, Math.fround(Math.fround(0.001) + 1) - 1],
    [0.00101],
  ],
  ['an inexact sum', ADD, [1, ULP / 4], {}, [1, 1 + ULP], [1 + 8 * ULP]],
  [
    'a distributed product',
    '%d = OpFSub %f %a %b; %r = OpFMul %f %d %c',
    [2 ** 20 + 1, 2 ** 20, 0.1],
    {},
    [0.1, 0.1015625],
    [0.5],
  ],
  ['a division that could be exact', '%r = OpFDiv %f %a %b', [2, 2], {}, [1 + 2 * ULP], [1 + 16 * ULP]],
  ['a sine near zero', '%r = OpExtInst %f %glsl Sin %a', [0], {}, [2 ** -11], [2 ** -10]],
  [
    'terms moved across a comparison',
    '%s = OpFAdd %f %a %b; %t = OpFOrdLessThan %bool %s %c; %r = OpSelect %f %t %c %s',
    [2 ** 26, -(2 ** 26), 1],
    {},
    [0, 1],
    [3],
  ],
  [
    'a sum that may not be regrouped',
    '%s = OpFAdd %f %a %b; %r = OpFAdd %f %s %c',
    [2 ** 26, -(2 ** 26), 1],
    strictly(),
    [1],
    [0],
  ],
  ['rounding to even', ADD, [1, 0.75 * ULP], strictly('RoundingModeRTE'), [1 + ULP], [1]],
  ['rounding to zero', ADD, [1, 0.75 * ULP], strictly('RoundingModeRTZ'), [1], [1 + ULP]],
  ['rounding to zero, far below an ULP', ADD, [1, -(2 ** -90)], strictly('RoundingModeRTZ'), [1 - ULP / 2], [1]],
  ['a subnormal', MULTIPLY, [2 ** -120, 2 ** -10], strictly(), [0, 2 ** -130], [2 ** -120]],
  ['a kept subnormal', MULTIPLY, [2 ** -120, 2 ** -10], strictly('DenormPreserve'), [2 ** -130], [0]],
  ['a flushed subnormal', MULTIPLY, [2 ** -120, 2 ** -10], strictly('DenormFlushToZero'), [0], [2 ** -130]],
  ['a zero', MULTIPLY, [-1, 0], strictly(), [0, -0], [2 ** -149]],
  ['a kept sign', MULTIPLY, [-1, 0], strictly(SPECIALS), [-0], [0]],
  [
    'a sign that a function may lose',
    '%r = OpExtInst %f %glsl FMin %a %b',
    [-0, 1],
    { modes: [SPECIALS] },
    [0, -0],
    [1],
  ],
  ['an infinity', ADD, [Infinity, 1], strictly(), [1, NaN], []],
  ['a kept infinity', ADD, [Infinity, 1], strictly(SPECIALS), [Infinity], [NaN, 1]],
  ['a kept NaN', ADD, [Infinity, -Infinity], strictly(SPECIALS), [NaN], [0, Infinity]],
  ['a NaN that regrouping may lose', '%r = OpFSub %f %a %a', [Infinity], { modes: [SPECIALS] }, [0, NaN], []],
])('%s', (_, code, operands, options, allowed, refused) => {
  const allows = allowance(code, operands, options);
  expect([...allowed, ...refused].map(allows)).toEqual([...allowed.map(() => true), ...refused.map(() => false)]);
});

describe('the test compilers', () => {
  test('the legal one changes most generated shaders, and is never blamed', () => {
    let changed = 0;
    for (let index = 0; index < 100; index++) {
      const random = randomFor(1, index);
      const { words, inputs } = floatSeed(random);
      const [oracle, compiled] = [ready(prepare(words, JSON.parse(inputs))), compileLegally(words, random)];
      expect(validate(compiled, { targetEnv: 'vulkan1.1' })).toBeUndefined();
      expect(oracle.compare(compiled, 'compiled'), `shader ${index}`).toEqual({ kind: 'same' });
      if (oracle.compare(compiled, 'variant').kind === 'differs') changed++;
    }
    expect(changed).toBeGreaterThan(70);
  }, 60_000);

  test('on the corpus the legal one is never blamed, and the faulty one mostly is', () => {
    const kinds = corpusSamples().map((seed, index) => {
      const [oracle, random] = [oracleFor(seed), randomFor(1, index)];
      expect(oracle.compare(compileLegally(seed.words, random), 'compiled'), seed.name).toEqual({ kind: 'same' });
      const wrong = compileWrongly(seed.words, random);
      expect(validate(wrong, seed.validation), seed.name).toBeUndefined();
      return oracle.compare(wrong, 'compiled').kind;
    });
    expect(kinds.filter((kind) => kind === 'differs' || kind === 'undefined-behaviour').length).toBeGreaterThan(
      0.75 * kinds.length,
    );
  }, 60_000);
});

test('a test compiler can be run as a command', () => {
  const [seed] = corpusSamples();
  const output = join(scratchFolder(), 'out.spv');
  execFileSync(process.execPath, [
    '--import',
    'tsx',
    packagePath('test-support', 'compilers', 'main.ts'),
    'faulty',
    seed.path,
    output,
  ]);
  const compiled = wordsOf(readFileSync(output));
  expect(validate(compiled, seed.validation)).toBeUndefined();
  expect(compiled).not.toEqual(seed.words);
}, 60_000);
