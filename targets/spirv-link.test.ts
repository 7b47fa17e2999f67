import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInCorpusFolder, readShader } from '../corpus/shader.ts';
import { readModule } from '../spirv/read-module.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { examinerFor, script, subjectFor, subjectShowing } from '../test-support/examining.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { halvesOf } from './link-halves.ts';

const subjectOf = (name: string) => subjectFor(readShader(join(builtInCorpusFolder(), `${name}.spv`)));
const subject = subjectOf('many-parameters');

test('a module is parted into two valid ones, and the library has functions of it', () => {
  const { main, library } = halvesOf(subject.words);
  expect([validate(main, {}), validate(library, {})]).toEqual([undefined, undefined]);
  expect(readModule(library).functions.length).toBeGreaterThan(0);
});

test.each([[[]], [['main', 'library']], [['library', 'main']]])('linking %j gives the seed again', async (halves) => {
  expect(await examinerFor('spirv-link').examine(subject, halves)).toMatchObject({ kind: 'pass', compared: true });
});

test('the linker is not asked to match arrays whose length is computed', async () => {
  const computed = subjectShowing('%result = OpFAdd %float %x %seven', {
    declarations: `%uint = OpTypeInt 32 0
      %two = OpSpecConstant %uint 2
      %four = OpSpecConstantOp %uint IAdd %two %two
      %floats = OpTypeArray %float %four
      %toFloats = OpTypePointer Function %floats
      %taking = OpTypeFunction %void %toFloats`,
    functions:
      '%take = OpFunction %void None %taking\n%given = OpFunctionParameter %toFloats\n%only = OpLabel\nOpReturn\nOpFunctionEnd',
  });
  expect(await examinerFor('spirv-link').examine(computed, ['main', 'library'])).toMatchObject({ kind: 'pass' });
});

test('a linker that fails is blamed, unless it was given an invalid half', async () => {
  const target = examinerFor(`spirv-link:${script('echo "error: no way"; exit 1')}`);
  expect(await target.examine(subject, ['main', 'library'])).toMatchObject({ kind: 'error' });
  expect(await target.examine(subjectOf('corner-marks-debug'), ['main', 'library'])).toMatchObject({ kind: 'skip' });
});

test("a finding's command assembles and links the halves", () => {
  const how = { configuration: ['library', 'main'], file: 'reduced.spv', isPortable: true };
  const { command } = examinerFor('spirv-link').reproduction(subject, 'invalid-output', how);
  const env = { PATH: `${join(requireTool('spirv-link'), '..')}:${process.env.PATH}` };
  expect(command).toContain('library.spv main.spv');
  expect(spawnSync('sh', ['-ec', command], { cwd: scratchFolder(), env, encoding: 'utf8' })).toMatchObject({
    status: 0,
  });
});
