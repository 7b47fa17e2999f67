import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../files/input-error.ts';
import { damaged } from '../../test-support/mutate.ts';
import { allSamples, trickySamples } from '../../test-support/samples.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';
import { bytesOf, wordsOf } from '../binary.ts';
import { assemble } from './assemble.ts';
import { diffModules } from './diff.ts';
import { disassemble } from './disassemble.ts';

function run(tool, input, ...flags) {
  const { status, stdout } = spawnSync(requireTool(tool), [...flags, '-o', '-', '-'], { input });
  return status === 0 ? stdout : undefined;
}

/** Without the header words that tell versions of the tool apart. */
const bodyOf = (words) => [...words.subarray(3)];

function expectAgreement(text) {
  for (const keepNumericIds of [false, true]) {
    const theirs = wordsOf(
      run('spirv-as', text, '--target-env', 'spv1.6', ...(keepNumericIds ? ['--preserve-numeric-ids'] : [])),
    );
    expect(bodyOf(assemble(text, { keepNumericIds }))).toEqual(bodyOf(theirs));
  }
}

function expectSameText(words) {
  expect(disassemble(words)).toBe(String(run('spirv-dis', bytesOf(words))));
  expect(disassemble(words, { rawIds: true, header: false })).toBe(
    String(run('spirv-dis', bytesOf(words), '--raw-id', '--no-header')),
  );
}

const TYPES = `%i8 = OpTypeInt 8 1 %u16 = OpTypeInt 16 0 %i32 = OpTypeInt 32 1 %u32 = OpTypeInt 32 0
  %i64 = OpTypeInt 64 1 %u64 = OpTypeInt 64 0 %f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64\n`;
const constants = (rows) => TYPES + rows.map((row, at) => `%c${at} = OpConstant %${row}\n`).join('');

// Older tools know some enumerants by names that are aliases now.
const knownToAll = ({ words }) => run('spirv-as', disassemble(words), '--target-env', 'spv1.6') !== undefined;

describe('agreement with spirv-as and spirv-dis', () => {
  test('on the samples', () => {
    const plain = allSamples().filter(({ words }) => !/OpExtension|OpCapability (?!Shader)/.test(disassemble(words)));
    expect(plain.length).toBeGreaterThan(20);
    for (const { words } of plain) expectSameText(words);
    for (const { path } of trickySamples().filter(knownToAll)) expectAgreement(readFileSync(path, 'utf8'));
  });

  test('on every form of literal, mask and string', () => {
    const text = `${constants([
      ...[
        'i8 -128',
        'i8 0xff',
        'u16 65535',
        'i32 -0x10',
        'i32 0x80000000',
        'u32 017',
        'u32 +4',
        'u64 0xffffffffffffffff',
      ],
      ...[
        'i64 -9223372036854775808',
        'f16 1.1',
        'f16 -0x1.8p-20',
        'f16 65519',
        'f16 0x1p+16',
        'f32 -0',
        'f32 .5e1',
        'f32 7.',
      ],
      ...[
        'f32 0x1.8p+128',
        'f32 0x1p-149',
        'f32 0x.008p0',
        'f32 0x1.ffffffffp1',
        'f32 0x1p500',
        'f32 1.001953125',
        'f32 1e-5',
      ],
      ...[
        'f32 16777217.000000000000000001',
        'f32 16777217',
        'f32 123456789012',
        'f64 0.1',
        'f64 -0x1p+1024',
        'f64 1e100',
      ],
    ])}
      %set = OpExtInstImport "GLSL.std.450" %own = OpExtInstImport "NonSemantic.Ours"
      OpName %7 "a \\"b\\" \\\\ \\c; é\nd" OpName %8 "" OpName %9 "7" OpName %10 "7" OpDecorate %11 BuiltIn WorkgroupId
      OpDecorate %12 LinkageAttributes "f" Export  OpDecorate %13 FPFastMathMode NSZ|NotNaN
      %a = OpSpecConstantOp %i32 CompositeExtract %c0 1 2
      %b = OpExtInst %f32 %set FMix %a %a %a  %c = OpExtInst %f32 %own 77 %a
      OpCopyMemory %a %b Aligned|Volatile 4 Nontemporal
      %d = OpImageSampleExplicitLod %f32 %a %b ConstOffset|Grad %a %b %c
      OpSwitch %c8 %20 -1 %21 0x100000000 %22
      %e = OpLoad %f32 !7 2 4  OpStore !1 %a  !0x00030005 %a "abc"  %f = OpUndef !1 ; a comment with "quotes`;
    expectAgreement(text);
    expectSameText(assemble(text));
  });

  test('on random floats', () => {
    const word = fc.noBias(fc.integer({ min: 0, max: 2 ** 32 - 1 }));
    const rows = fc
      .sample(fc.tuple(word, word), { numRuns: 300, seed: 1 })
      .flatMap(([a, b]) => [
        `f16 !${a >>> 16}`,
        `f32 !${a}`,
        `f32 !${a >>> 9}`,
        `f32 ${a / 1024}`,
        `f64 !${a} !${b}`,
        `f16 ${a / b / 999}`,
      ]);
    const words = assemble(constants(rows));
    expectAgreement(constants(rows));
    expectSameText(words);
    expectAgreement(disassemble(words));
  });

  test.each([
    ['OpNop\n\nOpFoo', "line 3: unknown instruction 'OpFoo'"],
    ['OpCapability Shadre', "'Shadre' is no Capability"],
    ['OpCapability\nOpNop', 'line 1: OpCapability lacks an operand'],
    ['OpNop\nOpName %a "open\n', 'line 2: the string has no closing quote'],
    ['OpTypeVoid', 'needs a result id'],
    ['%a = OpNop', 'has no result id'],
    ['OpBranch %a %b', 'an operand too many'],
    ['OpBranch %a.b', 'expected an id'],
    [constants(['i8 128']), "line 3: '128' is not a signed 8-bit integer"],
    [constants(['u32 -1']), 'not an unsigned 32-bit integer'],
    [constants(['f32 1e39']), 'not a 32-bit float'],
    [constants(['f32 inf']), 'not a 32-bit float'],
    ['%a = OpConstant %b 1', 'no integer or float type'],
    ['%s = OpExtInstImport "GLSL.std.450" %a = OpExtInst %t %s Sine %b', "'Sine' is no instruction"],
  ])('on refusing %j', (text, message) => {
    expect(run('spirv-as', text)).toBeUndefined();
    expect(() => assemble(text)).toThrow(message);
  });
});

test('any module that can be split into instructions comes back from its disassembly', () => {
  const modules = [...allSamples(), ...fc.sample(damaged(allSamples().slice(0, 20)), { numRuns: 200, seed: 1 })];
  let checked = 0;
  for (const { words } of modules) {
    let text = '';
    try {
      text = disassemble(words, { rawIds: true });
      const back = assemble(text, { keepNumericIds: true });
      expect([back[1], ...back.subarray(5)]).toEqual([words[1], ...words.subarray(5)]);
      checked++;
    } catch (error) {
      if (!(error instanceof InputError) || (text !== '' && !error.message.includes('below the limit'))) throw error;
    }
  }
  expect(checked).toBeGreaterThan(0.8 * modules.length);
});

describe('diffModules', () => {
  const module = (text) => assemble(`%1 = OpTypeInt 32 1 ${text}`, { keepNumericIds: true });

  test('shows what changed, with the names of the second module on both sides', () => {
    const before = module('%2 = OpConstant %1 5');
    const after = module('%3 = OpConstant %1 5 %2 = OpConstant %1 5');
    expect(diffModules(before, before)).toBe('');
    expect(diffModules(before, after, { beforeName: 'seed.spv' }).split('\n')).toEqual([
      '--- seed.spv',
      '+++ after',
      '@@ -1,3 +1,4 @@',
      ' ; Version: 1.6',
      '         %int = OpTypeInt 32 1',
      '+      %int_5 = OpConstant %int 5',
      '     %int_5_0 = OpConstant %int 5',
      '',
    ]);
  });
});
