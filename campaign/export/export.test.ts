import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../files/package-root.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { ARGUMENTS, COMMON_PASSES } from '../../targets/spirv-opt-passes.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { dataFolder } from '../../test-support/samples.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';
import { cppString } from './cpp-text.ts';
import { exportFinding } from './export.ts';
import { passClassOf } from './passes.ts';

const released = join(dataFolder, 'released', '1', 'finished', 'findings');
const RELEASED_WRONG_RESULT = join(released, 'cmd-wrong-result-d416638a');
const HOSTILE = `x\nthrow 1;\r\u2028*/ \`\${1}\` )" END ??/\\`;

/** Stores `number` times its input. */
const moduleWith = (number: number, { name = 'main', note = 'note' } = {}) =>
  assemble(`; Version: 1.3
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "${name}"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %main "${note.replace(/["\\]/g, '\\$&')}"
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %block = OpTypeStruct %int
    %to_block = OpTypePointer StorageBuffer %block
    %to_int = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %to_block StorageBuffer
    %zero = OpConstant %int 0
    %number = OpConstant %int ${number}
    %main = OpFunction %void None %action
    %entry = OpLabel
    %place = OpAccessChain %to_int %buffer %zero
    %old = OpLoad %int %place
    %new = OpIMul %int %old %number
    OpStore %place %new
    OpReturn
    OpFunctionEnd`);
const INPUTS = { version: 1, workgroups: [1, 1, 1], buffers: [{ set: 0, binding: 0, data: [{ i32: [6] }] }] };

/** The reduced module computes 42, and the variant 30. */
function finding(type: string, kind: string, changes = {}, words = moduleWith(7, { note: HOSTILE })): string {
  const folder = scratchFolder();
  const record = JSON.parse(readFileSync(join(RELEASED_WRONG_RESULT, 'finding.json'), 'utf8'));
  const targetSpec = { ...record.targetSpec, type, timeMs: kind === 'hang' ? 1000 : 30_000 };
  const reducedConfiguration = { 'spirv-opt': ['--ccp'], 'spirv-cross': ['-V', '--version', '460'] }[type];
  const files = {
    'finding.json': JSON.stringify({
      ...record,
      id: HOSTILE,
      signature: HOSTILE,
      kind,
      targetSpec,
      reducedConfiguration,
      ...changes,
    }),
    'reduced.spv': words,
    'reduced.inputs.json': JSON.stringify(INPUTS),
    'seed.spv': moduleWith(5),
    'variant.spv': moduleWith(5),
    'seed.inputs.json': JSON.stringify(INPUTS),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

async function exported(folder: string, format, target?: string): Promise<string> {
  const output = join(scratchFolder(), 'test');
  await exportFinding({ finding: folder, format, output, target });
  return readFileSync(output, 'utf8');
}

/** Does `fault` if `BUGGY` is set, with its last argument in `$out`, and is otherwise the real `tool`. */
function plant(tool: string, fault: string): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'wrong.spv'), moduleWith(8));
  const script = `#!/bin/sh\nulimit -c 0\nfor out; do :; done\nhere=$(dirname "$0")\ncase "$BUGGY $*" in 1*variant.spv*) ${fault};; esac\nexec '${tool}' "$@"\n`;
  writeFileSync(join(folder, 'tool'), script, { mode: 0o755 });
  return join(folder, 'tool');
}
const MISCOMPILE = 'exec cp "$here/wrong.spv" "$out"';

test('vitest files fail while the bug is there, and pass once it is fixed', async () => {
  const project = scratchFolder();
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(packagePath(), join(project, 'node_modules', 'spvmorph'));
  symlinkSync(packagePath('node_modules', 'vitest'), join(project, 'node_modules', 'vitest'));
  const optimiser = (fault: string) => `spirv-opt:${plant(requireTool('spirv-opt'), fault)}`;
  const tests = {
    crash: [finding('spirv-opt', 'crash'), optimiser('kill -SEGV $$')],
    error: [finding('spirv-opt', 'error'), optimiser('exit 1')],
    hang: [finding('spirv-opt', 'hang'), optimiser('exec sleep 60')],
    invalid: [finding('spirv-opt', 'invalid-output'), optimiser('head -c 100 "$here/wrong.spv" > "$out"; exit')],
    wrong: [finding('spirv-opt', 'wrong-result'), optimiser(MISCOMPILE)],
    unchanged: [finding('spirv-opt', 'wrong-result', {}, moduleWith(1)), optimiser(MISCOMPILE)],
    translator: [finding('spirv-cross', 'crash'), `spirv-cross:${plant(requireTool('spirv-cross'), 'kill -SEGV $$')}`],
    released: [RELEASED_WRONG_RESULT, 'cmd:sh ./cc {in} {out}'],
  };
  cpSync(join(RELEASED_WRONG_RESULT, 'output.spv'), join(project, 'wrong.spv'));
  writeFileSync(join(project, 'cc'), 'if [ "$BUGGY" ]; then cp wrong.spv "$2"; else cp "$1" "$2"; fi');
  for (const [name, [folder, target]] of Object.entries(tests))
    await exportFinding({ finding: folder, format: 'vitest', target, output: join(project, `${name}.test.mjs`) });
  await exportFinding({ finding: RELEASED_WRONG_RESULT, format: 'vitest', output: join(project, 'unnamed.test.mjs') });
  const run = (env: object, ...filters: string[]) => {
    const flags = ['run', '--reporter=json', '--no-isolate', '--maxWorkers=1', ...filters];
    const { stdout } = spawnSync(process.execPath, [packagePath('node_modules', 'vitest', 'vitest.mjs'), ...flags], {
      cwd: project,
      env: { ...process.env, ...env },
      encoding: 'utf8',
    });
    return Object.fromEntries(
      JSON.parse(stdout).testResults.map(({ name, assertionResults: [{ status, failureMessages }] }) => [
        /(\w+)\.test\.mjs$/.exec(name)[1],
        failureMessages[0] ?? status,
      ]),
    );
  };
  const unnamed = expect.stringContaining('set SPVMORPH_COMPILER');
  expect(run({ BUGGY: '1' })).toEqual({
    crash: expect.stringContaining('SIGSEGV'),
    error: expect.stringContaining('expected 1 to be'),
    hang: expect.stringContaining('ETIMEDOUT'),
    invalid: expect.stringContaining('error:'),
    wrong: expect.stringMatching(/does not compute.*42/s),
    unchanged: expect.stringContaining('does not compute'),
    translator: expect.stringContaining('SIGSEGV'),
    released: expect.stringContaining('does not compute'),
    unnamed,
  });
  expect(run({})).toEqual({ ...Object.fromEntries(Object.keys(tests).map((name) => [name, 'passed'])), unnamed });
  expect(run({ SPVMORPH_COMPILER: `sh -c 'cp "$0" "$1"' {in} {out}` }, 'unnamed')).toEqual({ unnamed: 'passed' });
});

test.each(['amber', 'vitest'])("%s leaves out a finding's command and variables", async (format) =>
  expect(await exported(RELEASED_WRONG_RESULT, format)).not.toMatch(/made-up-licence|\.\/cc|\/srv/),
);

describe('amber', () => {
  test('has the reduced module with its passes, inputs and expected result', async () => {
    const script = await exported(finding('spirv-opt', 'wrong-result', { configuration: ['-O'] }), 'amber');
    expect(script).toMatch(/^#!amber\n(# .*\n)+\nSHADER compute/);
    const [, text] = /^SHADER compute .*\n([\s\S]*?)END/m.exec(script);
    expect(assemble(text, { keepNumericIds: true }).slice(5)).toEqual(moduleWith(7, { note: HOSTILE }).slice(5));
    expect(script).toContain('  SHADER_OPTIMIZATION compute_shader\n    --ccp\n  END\n');
    expect(script).toContain('DATA\n  6\nEND');
    expect(script).toContain('EXPECT buffer_0_0 IDX 0 EQ 42');
  });

  test('says that it does not run a command', async () =>
    expect(await exported(RELEASED_WRONG_RESULT, 'amber')).toMatch(/# Amber cannot run this compiler[\s\S]*^EXPECT /m));
});

describe('spirv-tools', () => {
  test('runs one pass through the fixture, and a list through the optimiser', async () => {
    const single = await exported(
      finding('spirv-opt', 'hang', { reducedConfiguration: ['--loop-unroll-partial=2'] }),
      'spirv-tools',
    );
    expect(single).toMatch(
      /SPV_ENV_VULKAN_1_1;[\s\S]*alarm\(2\)[\s\S]*AndDisassemble<LoopUnroller>\(\n.* true, false, 2\);/,
    );
    expect(single).toMatch(/^(\/\/ [ -~]*[^\\]\n)+\n#include/);
    const list = await exported(
      finding('spirv-opt', 'crash', { reducedConfiguration: ['--target-env=spv1.6', '-O'] }),
      'spirv-tools',
    );
    expect(list).toMatch(/SPV_ENV_UNIVERSAL_1_6;[\s\S]*0x00010300[\s\S]*flags = \{"-O"\}[\s\S]*tools\.Validate/);
  });

  test('has a class for every pass that campaigns draw', () =>
    expect(
      COMMON_PASSES.map((pass) => (ARGUMENTS[pass]?.[0] ? `${pass}=${ARGUMENTS[pass][0]}` : pass)).filter(
        (pass) => !passClassOf(pass),
      ),
    ).toEqual([]));

  test('takes the wrong output from the build that is named, or else from the folder', async () => {
    const folder = finding('spirv-opt', 'wrong-result');
    const faulty = plant(requireTool('spirv-opt'), MISCOMPILE);
    writeFileSync(faulty, readFileSync(faulty, 'utf8').replace('$BUGGY', '1'));
    const constants = (text: string) => [...text.matchAll(/OpConstant %\d+ ([1-9])/g)].map(([, number]) => +number);
    expect(constants(await exported(folder, 'spirv-tools', `spirv-opt:${faulty}`))).toEqual([7, 8]);
    await expect(exported(folder, 'spirv-tools')).rejects.toThrow('name a build that has the bug');
    writeFileSync(join(folder, 'output.spv'), moduleWith(9));
    expect(constants(await exported(folder, 'spirv-tools'))).toEqual([5, 9]);
  });

  test('any text stays text in C++', () => {
    const text = `plain\n)"\n${HOSTILE}\n${'é)'.repeat(1000)}"\n??/\n\\\n${'line\n'.repeat(5000)}end`;
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.cpp'), `#include <stdio.h>\nint main() { fputs(${cppString(text)}, stdout); }`);
    execFileSync('c++', ['-std=c++11', '-trigraphs', 'a.cpp'], { cwd: folder });
    expect(execFileSync(join(folder, 'a.out'), { encoding: 'utf8' })).toBe(text);
  });
});

test.each([
  ['spirv-tools', () => [finding('cmd', 'crash')], 'only a finding of spirv-opt'],
  ['spirv-tools', () => [finding('spirv-opt', 'crash'), 'vulkan'], 'must be spirv-opt'],
  ['spirv-tools', () => [finding('spirv-opt', 'wrong-result'), 'spirv-opt:/no/such/tool'], '/no/such/tool'],
  [
    'spirv-tools',
    () => [finding('spirv-opt', 'crash', { reducedConfiguration: ['--preserve-bindings'] })],
    'is no pass',
  ],
  ['vitest', () => [finding('spirv-opt', 'crash', { reducedConfiguration: ['-o', 'precious'] })], 'may not pass "-o"'],
  ['vitest', () => [finding('vulkan', 'crash'), 'spirv-opt'], 'needs a vulkan target'],
  ['vitest', () => [finding('cmd', 'crash'), 'cmd:cc --token=abcdefgh {in}'], 'seems to hold a secret'],
  ['amber', () => [finding('spirv-opt', 'crash', { reducedConfiguration: ['--ccp', '--ccp'] })], 'runs --ccp twice'],
  ['amber', () => [finding('vulkan', 'crash', {}, moduleWith(7, { name: 'a\nEND' }))], 'no plain word'],
  ['amber', () => [finding('vulkan', 'crash'), 'vulkan'], 'means nothing'],
  ['amber', () => [released], 'it holds 3 findings'],
])('%s refuses case %#', async (format, make, message) => {
  const [folder, target] = make();
  await expect(exported(folder, format, target)).rejects.toThrow(message);
});

test("the command replaces neither a user's file nor the finding's without --overwrite", () => {
  const folder = finding('vulkan', 'crash');
  const run = (...flags: string[]) => spvmorph(folder, ['export', '.', '--format', 'amber', ...flags]);
  for (const name of ['reduced.spv', 'variant.spv']) {
    const before = readFileSync(join(folder, name));
    expect(run('-o', name)).toMatchObject({ status: 2, stderr: expect.stringContaining('--overwrite') });
    expect(readFileSync(join(folder, name))).toEqual(before);
  }
  expect(run('-o', 'variant.spv', '--overwrite').status).toBe(0);
  expect(run('-o', 'variant.spv').status).toBe(0);
  expect(run('-o', '-').stdout).toBe(readFileSync(join(folder, 'variant.spv'), 'utf8'));
  expect(existsSync(join(folder, '-'))).toBe(false);
});
