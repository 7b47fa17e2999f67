import { closeSync, copyFileSync, openSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readShader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { CannotStart } from '../process/run-program.ts';
import { requireValidator } from '../spirv/validator/validator.ts';
import { minimiseArguments } from '../targets/argument-list.ts';
import { meetsPreconditions } from '../targets/spirv-opt-passes.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { examinerFor as open, script, subjectFor } from '../test-support/examining.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';

const seed = readShader(join(dataFolder, 'replay-cases', 'seeds', 'struct-lights.spv'), { targetEnv: 'vulkan1.1' });
const subject = subjectFor(seed);

test.each([
  ['cp "$1" "$2"', { kind: 'pass' }],
  ['kill -SEGV $$', { kind: 'crash', signature: 'SIGSEGV', generic: true }],
  ['echo "Segmentation fault"; exit 139', { kind: 'crash', signature: 'SIGSEGV' }],
  ['echo "ran out of slot 7"; kill -ABRT $$', { kind: 'crash', signature: 'ran out of slot _' }],
  [
    'echo "$1: error: no way"; exit 1',
    { kind: 'error', signature: '_: error: no way', log: 'variant.spv: error: no way\n[exit status 1]\n' },
  ],
  ['exit 7', { kind: 'error', signature: 'exit status 7' }],
  ['echo "error: 16-bit floats are not supported"; exit 1', { kind: 'skip' }],
  ['true', { kind: 'invalid-output', signature: 'no output file' }],
  ['echo text > "$2"', { kind: 'invalid-output' }],
  ['head -c 400 "$1" > "$2"', { kind: 'invalid-output' }],
  ['mkdir "$2"', { kind: 'invalid-output', signature: 'no output file' }],
  ['rm "$1"; rmdir "$(dirname "$1")"', { kind: 'invalid-output', signature: 'no output file' }],
])('a command that does `%s`', async (text, outcome) => {
  const target = open('cmd:./tool {in} {out}', { cwd: join(script(text), '..') });
  expect(await target.examine(subject, [])).toMatchObject(outcome);
});

function setVariable(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each([
  ['cp "$1" "$2"', 'skip'],
  ['head -c 400 "$1" > "$2"', 'invalid-output'],
])('where spirv-val dies on the output of `%s`, our own checker decides', async (text, kind) => {
  setVariable('SPIRV_VAL', script('kill -SEGV $$'));
  const target = open('cmd:./tool {in} {out}', { cwd: join(script(text), '..') }, requireValidator('Testing'));
  expect(await target.examine(subject, [])).toMatchObject({ kind });
});

test('an environment that spirv-val does not know is a complaint', () => {
  expect(validate(seed.words, { targetEnv: 'newer' })).toContain('newer');
});

test("a tool's variable may hold a relative path, and is named if it holds no program", async () => {
  setVariable('SPIRV_OPT', relative('.', requireTool('spirv-opt')));
  expect(await open('spirv-opt', { cwd: dataFolder }).examine(subject, [])).toMatchObject({ kind: 'pass' });
  setVariable('SPIRV_OPT', 'no/such/program');
  expect(() => open('spirv-opt').target).toThrow('SPIRV_OPT=no/such/program is no program');
});

test('a command that hangs', async () => {
  expect(await open('cmd:sh -c "sleep 100" {in}', { timeMs: 100 }).examine(subject, [])).toMatchObject({
    kind: 'hang',
  });
});

test('a silent crash of a native program is traced', async () => {
  requireTool('gdb');
  const outcome = await open(`cmd:sh -c 'ulimit -c 0; kill -SEGV $$' {in}`).examine(subject, []);
  expect(outcome).toMatchObject({ kind: 'crash', log: expect.stringMatching(/^#0 .*kill/m) });
});

test.each([
  ['llvm', '"llvm" is no target'],
  ['cmd:cc in.spv', 'needs {in}'],
  ['cmd:cc "{in}', 'cmd:cc "{in}: '],
  ['cmd:no-such-compiler {in}', 'no-such-compiler: not on PATH'],
  ['spirv-opt:/no/such/file', '/no/such/file: there is no such program'],
])('%s is refused', (text, message) => {
  expect(() => open(text).target).toThrow(message);
});

test('spirv-opt knows every pass that is drawn', async () => {
  const target = open('spirv-opt');
  const drawn = Array.from({ length: 60 }, (_, at) => target.target.configurations(randomFor(1, at))).flat(2);
  const empty = readShader(join(dataFolder, 'replay-cases', 'seeds', 'flat-gradient.spv'));
  expect(await target.examine(subjectFor(empty), [...new Set(drawn)])).toMatchObject({ kind: 'pass' });
});

test('a spirv-opt that refuses the module without any pass is not blamed', async () => {
  const complain = 'echo "error: line 3: Invalid opcode: 9000"; exit 1';
  expect(await open(`spirv-opt:${script(complain)}`).examine(subject, ['-O'])).toMatchObject({ kind: 'skip' });
  const inPass = script(`case "$*" in *--ccp*) ${complain};; esac; exec '${requireTool('spirv-opt')}' "$@"`);
  expect(await open(`spirv-opt:${inPass}`).examine(subject, ['--ccp'])).toMatchObject({ kind: 'error' });
});

test("spirv-opt is also run with no environment, and then owes nothing to Vulkan's rules", async () => {
  const vulkan = { ...subject, seed: { ...subject.seed, validation: { targetEnv: 'vulkan1.3' } } };
  const plain = open('spirv-opt').target.configurations(randomFor(1), { isThorough: true })[1];
  const needsEnvironment = script(
    `case "$*" in *--target-env*) ;; *-O*) kill -SEGV $$;; esac; exec '${requireTool('spirv-opt')}' "$@"`,
  );
  expect(await open(`spirv-opt:${needsEnvironment}`).examine(vulkan, ['-O'])).toMatchObject({ kind: 'pass' });
  expect(await open(`spirv-opt:${needsEnvironment}`).examine(vulkan, plain)).toMatchObject({ kind: 'crash' });
  const linking = open(
    `spirv-opt:${script(`for word; do [ -f "$word" ] && in=$word; done; '${requireTool('spirv-dis')}' "$in" | sed 's/OpCapability Shader/&\\nOpCapability Linkage/' | '${requireTool('spirv-as')}' --target-env spv1.3 - -o "$word"`)}`,
  );
  expect(await linking.examine(vulkan, ['-O'])).toMatchObject({ kind: 'invalid-output' });
  expect(await linking.examine(vulkan, plain)).toMatchObject({ kind: 'pass' });
});

test('-O is minimised to the passes that matter', async () => {
  const stillFails = async (passes: readonly string[]) => /--merge-return.*--ccp/.test(passes.join());
  expect(await open('spirv-opt').target.minimise?.(['-O'], stillFails)).toEqual(['--merge-return', '--ccp']);
});

test('an argument that can go only after another has gone, goes', async () => {
  const failing = ['a,b,c', 'b,c', 'b'];
  expect(await minimiseArguments(['a', 'b', 'c'], async (list) => failing.includes(list.join()))).toEqual(['b']);
});

test("spirv-cross's GLSL is compiled again", async () => {
  const target = open('spirv-cross');
  const [glsl, ...others] = target.target.configurations(randomFor(1));
  for (const flags of [glsl, ...others]) expect(await target.examine(subject, flags)).toMatchObject({ kind: 'pass' });
  const broken = script(
    `'${requireTool('spirv-cross')}' "$@"; for out; do :; done; echo 'int f() { return _12; }' >> "$out"`,
  );
  expect(await open(`spirv-cross:${broken}`).examine(subject, glsl)).toMatchObject({
    kind: 'invalid-output',
    signature: 'ERROR: _ : undeclared identifier',
  });
});

test("merge-return's refusal is a bug once its precondition is met, as it is in -O and in every random list", async () => {
  const refuse =
    'echo "error: line 0: Module contains unreachable blocks during merge return.  Run dead branch elimination before merge return."; exit 1';
  const target = open(
    `spirv-opt:${script(`case "$*" in *-O*|*merge-return*) ${refuse};; esac; exec '${requireTool('spirv-opt')}' "$@"`)}`,
  );
  expect(await target.examine(subject, ['-O'])).toMatchObject({ kind: 'error' });
  expect(await target.examine(subject, ['--merge-return'])).toMatchObject({ kind: 'skip' });
  const lists = Array.from({ length: 60 }, (_, at) => target.target.configurations(randomFor(1, at))).flat();
  expect(lists.flat()).toContain('--merge-return');
  expect(lists.filter((list) => !meetsPreconditions(list))).toEqual([]);
});

test('of a stored configuration, only known passes and the own arguments are passed on', async () => {
  const stored = ['--ccp', '-Oconfig=list', '-o', '/tmp/x', '--scalar-replacement=100', '--no-such-pass', '--mine=yes'];
  expect(await open('spirv-opt', { args: ['--mine=yes'] }).adopt(stored)).toEqual([
    '--ccp',
    '--scalar-replacement=100',
    '--mine=yes',
  ]);
  expect(await open('spirv-cross').adopt(['--hlsl', '--output', 'x', '--shader-model', '60'])).toEqual([
    '--hlsl',
    '--shader-model',
    '60',
  ]);
});

test('a program that is being written cannot be started', async () => {
  const path = join(scratchFolder(), 'cc');
  copyFileSync('/bin/true', path);
  const linker = openSync(path, 'r+');
  onTestFinished(() => closeSync(linker));
  await expect(open('cmd:./cc {in}', { cwd: join(path, '..') }).examine(subject, [])).rejects.toThrow(CannotStart);
});
