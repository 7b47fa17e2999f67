import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordsOf } from '../../spirv/binary.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { validate } from '../../test-support/spirv-tools.ts';

test('it writes programs that run on the inputs beside them, the same for the same seed', () => {
  const folder = scratchFolder();
  const flags = ['generate', '--count', '2', '--seed', '5', '--stage', 'vertex', '--target-env', 'vulkan1.0'];
  expect(JSON.parse(spvmorph(folder, [...flags, '--out', 'a', '--json']).stdout)).toEqual({
    seed: 5,
    programs: 2,
    output: 'a',
  });
  expect(spvmorph(folder, [...flags, '--out', 'b']).stderr).toBe('b: 2 programs\n');
  const files = ['program-0.inputs.json', 'program-0.spv', 'program-1.inputs.json', 'program-1.spv'];
  expect(readdirSync(join(folder, 'a')).sort()).toEqual(files);
  for (const file of files)
    expect(readFileSync(join(folder, 'a', file))).toEqual(readFileSync(join(folder, 'b', file)));
  expect(validate(wordsOf(readFileSync(join(folder, 'a', files[3]))), { targetEnv: 'vulkan1.0' })).toBeUndefined();
  expect(spvmorph(folder, ['run', 'a/program-1.spv'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('vertex 2'),
  });
});

test('it prints the seed that it chose, and replaces no file unless it is told to', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'program-0.spv'), 'mine');
  const refused = spvmorph(folder, ['generate', '--out', '.']);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/^seed: \d+\n.*program-0\.spv/) });
  expect(readFileSync(join(folder, 'program-0.spv'), 'utf8')).toBe('mine');
  expect(spvmorph(folder, ['generate', '--out', '.', '--overwrite']).status).toBe(0);
});

test('a folder holds the programs of one run, and what a user has put there', () => {
  const folder = scratchFolder();
  const generate = (...flags) => spvmorph(folder, ['generate', '--out', '.', ...flags]).status;
  generate('--count', '3', '--seed', '1');
  writeFileSync(join(folder, 'program-2.inputs.json'), '{ "version": 1 }');
  expect(generate('--count', '1', '--seed', '1')).toBe(2);
  expect(generate('--count', '1', '--seed', '2', '--overwrite')).toBe(0);
  expect(readdirSync(folder).sort()).toEqual([
    'program-0.inputs.json',
    'program-0.spv',
    'program-2.inputs.json',
    'program-2.spv',
  ]);
});

test('an environment with no shaders is bad input', () => {
  const folder = scratchFolder();
  const { status, stderr } = spvmorph(folder, ['generate', '--out', 'a', '--target-env', 'opencl2.0']);
  expect([status, stderr, readdirSync(folder)]).toEqual([2, expect.stringMatching(/^spvmorph: .*no shaders.*\n$/), []]);
});
