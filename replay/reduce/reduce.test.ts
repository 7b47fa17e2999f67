import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readShader } from '../../corpus/shader.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/read-module.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { allSamples, dataFolder } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { reduce } from './reduce.ts';

const seed = (name) => readShader(join(dataFolder, 'replay-cases', 'seeds', `${name}.spv`));
const holds = (words, ...opcodes) => opcodes.every((opcode) => readModule(words).withOpcode(opcode).length > 0);
const vulkan = { validate, validation: { targetEnv: 'vulkan1.1' } };

test('where anything is interesting, every sample ends as an empty shader', async () => {
  for (const { name, words, validation } of allSamples()) {
    const result = await reduce(words, async () => true, { validate, validation });
    expect(validate(result.words, validation), name).toBeUndefined();
    expect(result.codeInstructions, `${name}\n${disassemble(result.words)}`).toBeLessThanOrEqual(4);
    expect(result.calls, name).toBeLessThan(30);
  }
});

test.each([
  ['nested-loop-stripes', [Op.LoopMerge, Op.IAdd], 24],
  ['switch-palette-ssa', [Op.Switch, Op.Phi], 24],
  ['many-parameters', [Op.FunctionCall, Op.FunctionParameter], 22],
  ['struct-lights', [Op.AccessChain, Op.Dot], 28],
  ['texture-blend', [Op.ImageSampleImplicitLod], 24],
])('%s keeps what the test needs and little else, by valid and distinct candidates', async (name, opcodes, most) => {
  const seen = [];
  const isInteresting = async (words) => {
    seen.push(words);
    return holds(words, ...opcodes);
  };
  const result = await reduce(seed(name).words, isInteresting, vulkan);
  expect(holds(result.words, ...opcodes)).toBe(true);
  expect(result.instructions, disassemble(result.words)).toBeLessThanOrEqual(most);
  expect(result).toMatchObject({ outcome: 'complete', calls: new Set(seen.map(String)).size });
  expect(seen.map((words) => validate(words, vulkan.validation)).filter(Boolean)).toEqual([]);
});

test('the result does not depend on the number of jobs, with or without a limit on calls', async () => {
  const isInteresting = async (words) => {
    await new Promise((resolve) => setTimeout(resolve, words.length % 3));
    return holds(words, Op.LoopMerge, Op.Store, Op.IAdd) && words.length % 5 !== 0;
  };
  const { words } = ['sort-five-values', 'state-machine'].map(seed).find((each) => each.words.length % 5 !== 0);
  for (const maxCalls of [undefined, 15]) {
    const [one, ...others] = await Promise.all(
      [1, 2, 5].map((jobs) => reduce(words, isInteresting, { ...vulkan, jobs, maxCalls })),
    );
    expect(one.outcome).toBe(maxCalls ? 'out-of-calls' : 'complete');
    for (const other of others) expect(other.words).toEqual(one.words);
  }
});

test('a struct loses the members around the one that is used', async () => {
  const words = assembleText(`; Version: 1.3
    OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %1 "main" OpExecutionMode %1 LocalSize 1 1 1
    %2 = OpTypeVoid %3 = OpTypeFunction %2 %4 = OpTypeInt 32 1 %5 = OpTypeFloat 32 %6 = OpTypeStruct %5 %4 %5 %7 = OpUndef %6
    %1 = OpFunction %2 None %3 %8 = OpLabel %9 = OpCompositeExtract %4 %7 1 OpReturn OpFunctionEnd`);
  const result = await reduce(words, async (candidate) => holds(candidate, Op.CompositeExtract), vulkan);
  expect(disassemble(result.words)).toMatch(/OpTypeStruct %int\n[\s\S]*OpCompositeExtract %int %7 0/);
});

test('without spirv-val, capabilities and decorations stay', async () => {
  const result = await reduce(seed('texture-blend').words, async (words) => holds(words, Op.ImageSampleImplicitLod));
  expect(validate(result.words, vulkan.validation)).toBeUndefined();
  expect(result.instructions).toBeLessThan(30);
});

describe('the command', () => {
  const { path } = seed('sort-five-values');
  const hasLoop = ['sh', '-c', 'spirv-dis "$0" | grep -q OpLoopMerge'];

  test('writes the result and leaves nothing else', () => {
    const folder = scratchFolder();
    const { status, stdout } = spvmorph(folder, [
      'reduce',
      path,
      '-o',
      'out.spv',
      '--json',
      '-j',
      '2',
      '--',
      ...hasLoop,
    ]);
    expect([status, readdirSync(folder)]).toEqual([0, ['out.spv']]);
    const words = wordsOf(readFileSync(join(folder, 'out.spv')));
    expect(holds(words, Op.LoopMerge)).toBe(true);
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'complete', instructions: readModule(words).size });
    expect(readModule(words).size).toBeLessThan(18);
  });

  test.each([
    [['false'], 'the input is not interesting'],
    [['./no-such-test'], 'the test cannot be started'],
    [[], 'name the test'],
  ])('with the test %j it says: %s', (command, message) => {
    const folder = scratchFolder();
    const { status, stderr } = spvmorph(folder, ['reduce', path, '-o', 'out.spv', '--', ...command]);
    expect([status, existsSync(join(folder, 'out.spv'))]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });

  test('warns of a test that accepts anything, and keeps its input safe', () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'in.spv'), readFileSync(path));
    expect(spvmorph(folder, ['reduce', 'in.spv', '-o', 'out.spv', '--', 'true']).stderr).toContain('check the test');
    expect(spvmorph(folder, ['reduce', 'in.spv', '-o', 'in.spv', '--', 'true']).stderr).toContain('overwrite');
  });
});

test('the computed length of an array does not become 0', async () => {
  const words = assembleText(`OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %pair = OpTypeVector %uint 2
    %two = OpConstant %uint 2
    %twos = OpConstantComposite %pair %two %two
    %length = OpSpecConstantOp %uint CompositeExtract %twos 0
    %array = OpTypeArray %uint %length
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    OpFunctionEnd`);
  const result = await reduce(words, async (each) => holds(each, Op.TypeArray, Op.SpecConstantOp), { validate });
  expect([holds(result.words, Op.ConstantNull), holds(result.words, Op.ConstantComposite)]).toEqual([false, true]);
});
