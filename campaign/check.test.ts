import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn, PLANTED_TARGET, plantedFolder, summaryIn, writeCompiler } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { runReadme } from '../test-support/planted-rules.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const readmeOf = (finding: string) => readFileSync(join(finding, 'README.md'), 'utf8');
const CRASH = ['OpTypeMatrix', 'echo "fatal: matrix"; kill -ABRT $$'] as const;

function checkWith(args: string[], target: string, ...given: string[]) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ targets: [{ target, args }] }));
  const { status } = spvmorph(folder, ['check', ...given, '--config', 'config.json', '--out', 'out', '--jobs', '1']);
  return { status, folder, findings: findingsIn(join(folder, 'out')) };
}

test('a real wrong result of -O is put down to one pass, on the module that reached it', () => {
  const seed = join(dataFolder, 'failing-seeds', 'flag-set-in-inner-loop.vulkan1.1.spvasm');
  const { status, findings } = checkWith(['-O'], `spirv-opt:${requireTool('spirv-opt')}`, seed);
  const [{ folder, pass, reducedConfiguration, reachedBy }] = findings;
  expect([status, findings.length, reducedConfiguration, reachedBy[0]]).toEqual([1, 1, [pass], '-O']);
  expect(readmeOf(folder)).toContain(`\`${pass}\` is the first pass that goes wrong. Plain \`-O\``);
  expect(readmeOf(folder)).not.toContain(requireTool('spirv-opt'));
  expect(runReadme(folder)).toEqual({ status: 1, output: expect.stringMatching(/^< .*\n(< .*\n)*---\n> /m) });
});

test('the pass that writes an invalid module is blamed, and not the one that chokes on it', () => {
  const folder = plantedFolder([]);
  const script = `#!/bin/sh
for word; do input=$before; before=$previous; previous=$word; done
case "$*" in
  --help | --version) exec '${requireTool('spirv-opt')}' "$1" ;;
esac
'${requireTool('spirv-dis')}' "$input" | grep -q OpFAdd || exec cp "$input" "$word"
case "$*" in
  *--ccp*--vector-dce*) echo "Assertion \\\`whole' failed." >&2; kill -ABRT $$ ;;
  *--ccp*) head -c -4 "$input" > "$word" ;;
  *) cp "$input" "$word" ;;
esac`;
  writeFileSync(join(folder, 'opt'), script, { mode: 0o755 });
  const args = ['--merge-blocks', '--ccp', '--compact-ids', '--vector-dce'];
  const checked = checkWith(args, `spirv-opt:${join(folder, 'opt')}`, join(folder, 'seeds', 'tiny.spvasm'));
  expect(checked.findings).toMatchObject([
    { kind: 'invalid-output', pass: '--ccp', configuration: ['--ccp'], reachedBy: [] },
  ]);
  writeFileSync(join(folder, 'known.json'), JSON.stringify([{ signature: 'Assertion whole failed', kind: 'crash' }]));
  expect(
    spvmorph(folder, ['report', join(checked.folder, 'out'), '--known', 'known.json', '--fail-on-new']).status,
  ).toBe(0);
});

test('a crash that takes two passes is reported with those alone', () => {
  const folder = plantedFolder([]);
  const script = `#!/bin/sh
for word; do input=$before; before=$previous; previous=$word; done
case "$*" in --help | --version) exec '${requireTool('spirv-opt')}' "$1" ;; esac
'${requireTool('spirv-dis')}' "$input" | grep -q OpFAdd || exec cp "$input" "$word"
case "$*" in *--ccp*--vector-dce*) echo "Assertion \\\`whole' failed." >&2; kill -ABRT $$ ;; esac
cp "$input" "$word"`;
  writeFileSync(join(folder, 'opt'), script, { mode: 0o755 });
  const args = ['--preserve-bindings', '--merge-blocks', '--ccp', '--compact-ids', '--vector-dce'];
  const { findings } = checkWith(args, `spirv-opt:${join(folder, 'opt')}`, join(folder, 'seeds', 'tiny.spvasm'));
  expect(findings).toMatchObject([{ pass: '--vector-dce', reducedConfiguration: ['--ccp', '--vector-dce'] }]);
});

test("a translator's README quotes the offending line, and alone shows the complaint", () => {
  const home = join(dataFolder, 'shrink-cases', 'cross-block-instance-name');
  const given = [join(home, 'seed.spv'), join(home, 'peer.transformations'), '--reduce-calls', '6'];
  const { findings } = checkWith(['--vulkan-semantics', '--version', '460', '--no-es'], 'spirv-cross', ...given);
  expect(findings).toMatchObject([{ kind: 'invalid-output', entries: 2 }]);
  expect(readmeOf(findings[0].folder)).toMatch(/^> +\d+ .*;$/m);
  expect(runReadme(findings[0].folder)).toEqual({
    status: expect.toSatisfy(Boolean),
    output: expect.stringContaining('instance name'),
  });
});

test('an archive is a regression suite that can be run again, and an entry that cannot be read is no pass', () => {
  const folder = plantedFolder([CRASH]);
  const variant = (name: string, kind: string) =>
    spvmorph(folder, [
      'fuzz',
      'seeds/tiny.spvasm',
      '-o',
      `${name}.spv`,
      '--only',
      kind,
      '--length',
      '2',
      '--seed',
      '1',
    ]);
  variant('bad', 'add_type_matrix');
  variant('good', 'split_block');
  const run = (out: string, ...names: string[]) => {
    const list = names.map((name) => ({ seed: 'seeds/tiny.spvasm', case: `${name}.transformations` }));
    writeFileSync(join(folder, 'list.json'), JSON.stringify(list));
    return spvmorph(folder, ['check', '--batch', 'list.json', '--target', PLANTED_TARGET, '--out', out]);
  };
  expect(run('out', 'good', 'bad').status).toBe(1);
  expect(findingsIn(join(folder, 'out'))).toMatchObject([{ shader: 'tiny with bad.transformations', kind: 'crash' }]);
  writeCompiler(folder, []);
  expect([run('out', 'good', 'bad').status, findingsIn(join(folder, 'out'))]).toEqual([0, []]);
  expect(run('out', 'good').stderr).toContain('differs in its cases to check');
  expect(run('partly', 'good', 'lost')).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/a case was not checked: .*lost/),
  });
  expect(run('none', 'lost', 'gone').stderr).toContain('none of the cases can be checked');
  expect(run('empty').stderr).toContain('nothing to check');
  expect(spvmorph(folder, ['check', '--target', PLANTED_TARGET, '--out', 'x']).stderr).toContain('give a shader');
});

/** Its ids are in the order in which they first appear, so the assembler keeps them. */
const OVERWRITTEN_BY_A_CALL = `; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %1 "main" %2
OpExecutionMode %1 OriginUpperLeft
OpDecorate %2 Location 0
%3 = OpTypeVoid
%4 = OpTypeFunction %3
%5 = OpTypeFloat 32
%6 = OpTypePointer Output %5
%7 = OpTypePointer Private %5
%8 = OpConstant %5 1
%9 = OpConstant %5 2
%2 = OpVariable %6 Output
%10 = OpVariable %7 Private %8
%11 = OpFunction %3 None %4
%12 = OpLabel
OpStore %10 %9
OpReturn
OpFunctionEnd
%1 = OpFunction %3 None %4
%13 = OpLabel
%14 = OpLoad %5 %10
%15 = OpFunctionCall %3 %11
OpStore %2 %14
OpReturn
OpFunctionEnd
`;

test('a hazardous step that changed the meaning is named, and no compiler is blamed', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'seed.spvasm'), OVERWRITTEN_BY_A_CALL);
  const at = (id: number, opcode: number) => ({
    baseInstructionResultId: id,
    targetInstructionOpcode: opcode,
    numOpcodesToIgnore: 0,
  });
  const step = {
    replaceLoadStoreWithCopyMemory: { loadInstructionDescriptor: at(14, 61), storeInstructionDescriptor: at(15, 62) },
  };
  writeFileSync(join(folder, 'steps.json'), JSON.stringify({ transformation: [step] }));
  const { status, stdout } = spvmorph(folder, [
    'check',
    'seed.spvasm',
    'steps.json',
    '--target',
    'cmd:cp {in} {out}',
    '--out',
    'out',
  ]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/hazardous step 0 \(replace_load_store_with_copy_memory: .*changed the meaning/),
  ]);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ findings: 0, discarded: 0, targets: [{ compared: 1 }] });
});
