import { expect, test } from 'vitest';
import { allSamples } from '../test-support/samples.ts';
import { assembleText } from '../test-support/spirv-tools.ts';
import { bytesOf, wordsOf } from './binary.ts';
import { checkModule } from './checker/check.ts';
import { readModule } from './read-module.ts';
import { writeModule } from './write-module.ts';

const expectLossless = (words) => expect(writeModule(readModule(words)).join()).toBe(words.join());

const shader = (globals, body) =>
  assembleText(`OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %1 "main" OpExecutionMode %1 LocalSize 1 1 1
    %2 = OpTypeVoid %3 = OpTypeFunction %2 %4 = OpTypeInt 32 0 ${globals}
    %1 = OpFunction %2 None %3 %5 = OpLabel ${body} OpFunctionEnd`);

test('samples of every version are written as they were read, from either endianness', () => {
  expect(new Set(allSamples().map(({ words }) => readModule(words).minorVersion)).size).toBe(7);
  for (const { words } of allSamples()) {
    expectLossless(words);
    expect(wordsOf(Buffer.from(bytesOf(words)).swap32()).join()).toBe(words.join());
  }
});

test('unknown opcodes survive, and may define ids and end blocks', () => {
  const words = shader('OpUnknown(60000, 3) %4 %20', '%21 = OpIAdd %4 %20 %20 OpUnknown(60001, 2) 4294967295');
  expectLossless(words);
  expect(checkModule(readModule(words))).toBeUndefined();
});

test('the highest id, a loose bound and odd header words survive', () => {
  const words = shader('%4194302 = OpConstant %4 1', '%2000000 = OpCopyObject %4 %4194302 OpReturn');
  expectLossless(words.with(2, 0xdeadbeef).with(4, 7));
  expectLossless(shader('', 'OpReturn').with(3, 4_194_303));
  expect(checkModule(readModule(words))).toBeUndefined();
  expect(() => readModule(words.with(3, 4_194_304))).toThrow('above the limit');
});

test('repeated lines and decorations, and misplaced instructions, survive', () => {
  const lines = 'OpLine %9 1 1 OpLine %9 1 1 OpNoLine OpNoLine';
  expectLossless(
    shader(`%9 = OpString "a" OpDecorate %4 Flat OpDecorate %4 Flat ${lines}`, `${lines} OpReturn ${lines}`),
  );
});
