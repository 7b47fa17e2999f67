import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { NO_OFFER } from '../targets/spirv-opt-help.ts';
import { PassLists } from '../targets/spirv-opt-lists.ts';
import { meetsPreconditions } from '../targets/spirv-opt-passes.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { failureOfProgram } from './endings.ts';
import { saysUnsupported, statesLimit } from './excuses.ts';

function failureOf(printed, signal = null) {
  const ending = { status: signal ? null : 1, signal, ending: signal ?? 'exit status 1' };
  return failureOfProgram({ printed: `${printed}\n`, ...ending }, { untraced: true });
}

const verdictOn = async (type, printed, { signal, passes = [] } = {}) =>
  statesLimit(type, passes, await failureOf(printed, signal)) ? 'limit' : 'bug';

test.each([
  ['limit', 'Wave ops need SM 6.0.'],
  ['limit', 'Only flat textures supported.'],
  ['limit', 'This matrix type is only available in Vulkan.'],
  ['limit', 'The block cannot be expressed as std430.'],
  ['limit', 'No repacking of a nested struct.'],
  ['limit', 'Cannot declare pointer-to-pointer here.'],
  ['limit', 'Array size for CullDistance is no literal.'],
  ['limit', 'Such matrices must be square on this platform.'],
  ['limit', 'A helper query needs 2.3 on iOS.'],
  ['limit', 'Cannot use 64-bit selectors.'],
  ['bug', 'This built-in is handled specially in MSL.'],
  ['bug', 'That id is computed manually in MSL.'],
  ['bug', 'Unimplemented kind of block terminator.'],
  ['bug', 'No progress on GLSL, which is a bug.'],
  ['bug', 'Cannot resolve the type.'],
  ['bug', 'Cannot subdivide it.'],
  ['bug', 'nullptr'],
])('SPIRV-Cross, however it is built or run: %s: %s', async (verdict, message) => {
  const caught = `SPIRV-Cross threw an exception: ${message}`;
  const uncaught = `terminate called after throwing an instance of 'spirv_cross::CompilerError'\n  what():  ${message}`;
  expect([
    await verdictOn('spirv-cross', caught),
    await verdictOn('cmd', caught),
    await verdictOn('spirv-cross', uncaught, { signal: 'SIGABRT' }),
    await verdictOn('spirv-cross', `There was a compiler error: ${message}`, { signal: 'SIGABRT' }),
  ]).toEqual(Array(4).fill(verdict));
});

const UNREACHABLE = 'error: line 0: Run dead branch elimination before this.';

test.each([
  ['limit', 'spirv-opt', 'error: line 0: ID overflow.'],
  ['limit', 'spirv-opt', "error: Unknown flag '--newer-pass'."],
  ['limit', 'spirv-opt', "error: line 0: robust access: Can't process such pointers"],
  ['limit', 'spirv-opt', 'error: line 0: Variable cannot be replaced: odd index'],
  ['limit', 'spirv-opt', UNREACHABLE, ['--merge-return']],
  ['bug', 'spirv-opt', UNREACHABLE, ['--eliminate-dead-branches', '--merge-return']],
  ['bug', 'spirv-opt', UNREACHABLE, ['-O']],
  ['bug', 'spirv-opt', 'error: line 9: Invalid capability operand: 77', ['-O']],
  ['limit', 'cmd', 'error: doubles are not yet supported'],
  ['limit', 'cmd', "error: doubles aren't supported"],
  ['limit', 'cmd', 'error: Invalid capability operand: 6000'],
  ['limit', 'cmd', 'error: unknown extension SPV_X'],
  ['bug', 'cmd', 'internal compiler error: unsupported node in lowering'],
  ['bug', 'cmd', 'error: no register is left'],
  ['bug', 'vulkan', 'error: unsupported intrinsic'],
])('%s of %s: %s %j', async (verdict, type, printed, passes = []) => {
  expect(await verdictOn(type, printed, { passes })).toBe(verdict);
});

test('a crash is a bug whatever it says first', async () => {
  expect(await verdictOn('cmd', 'error: unsupported type', { signal: 'SIGSEGV' })).toBe('bug');
});

test.each([
  ['limit', '#version 460\n#extension GL_EXT_of_next_year : require'],
  ['limit', '#version 460\nlayout(set = 200, binding = 0) buffer B { int n; };'],
  ['limit', '#version 460\nlayout(local_size_z = 4096) in;'],
  ['bug', '#version 460\nvoid f() { discard; }'],
  ['bug', '#version 310 es\nvoid f() { double d; }'],
  ['bug', '#version 460\nvoid f() { missing = 1; }'],
])('what glslang says of GLSL is a %s: %j', async (verdict, source) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'output.comp'), `${source}\nvoid main() {}\n`);
  const { status, stdout, stderr } = spawnSync(requireTool('glslangValidator'), ['-V', 'output.comp'], { cwd });
  expect(status).not.toBe(0);
  const { signature } = await failureOf(`${stderr}${stdout}`);
  expect(saysUnsupported(signature) ? 'limit' : 'bug', signature).toBe(verdict);
});

test('random pass lists meet every precondition', () => {
  const lists = Array.from({ length: 300 }, (_, at) => new PassLists(randomFor(1, at), NO_OFFER).random());
  expect(lists.filter((passes) => passes.includes('--merge-return')).length).toBeGreaterThan(50);
  expect(lists.filter((passes) => !meetsPreconditions(passes))).toEqual([]);
});

const invalidIr = (cause) =>
  `Function [0] '' is invalid: \n\tExpression [4] is invalid\n\t${cause}\nGenerating SPIR-V output requires validation to succeed`;

test.each([
  ['limit', 'unknown instruction 9000'],
  ['limit', 'invalid barrier scope %7'],
  ['limit', invalidIr('Uses operations forbidden at this stage')],
  ['limit', "thread 'main' panicked at writer.rs:1:2:\nNo bind target was defined for the immediates block"],
  ['bug', "thread 'main' panicked at writer.rs:1:2:\ninternal error: entered unreachable code"],
  ['bug', 'invalid id %13'],
  ['bug', invalidIr("Operation Add can't work with [1] (of type Scalar) and [2] (of type Vector)")],
])('naga: %s: %s', async (verdict, message) => {
  expect(await verdictOn('naga', message)).toBe(verdict);
});

test("the signature of naga's refusal is its innermost cause, without the types", async () => {
  const { signature } = await failureOf(invalidIr("Operation Add can't work with [1] (of type Scalar) and [2]"));
  expect(signature).toBe("Operation Add can't work with [_]");
});
