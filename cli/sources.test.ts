// GLSL, HLSL, scripts and jobs, as the commands take them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, spvmorph } from '../test-support/cli.ts';

const SOURCE =
  '#version 450\n#include "six.glsl"\nbuffer B { int v[]; };\nvoid main() { v[gl_WorkGroupID.x] *= six(); }\n';
const FILES = { 'in/a.comp': SOURCE, 'in/six.glsl': 'int six() { return 6; }\n' };
const SCRIPT = `#!amber
SHADER compute s GLSL FILE a.comp
BUFFER b DATA_TYPE int32 DATA 1000 END
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
RUN p 1 1 1
`;
const WITHOUT_GLSLANG = { GLSLANGVALIDATOR: 'no-such-program', GLSLANG: 'no-such-program' };

test("a script's variant computes what it does, and each sequence finds its own seed again", () => {
  const other = 'SHADER compute t GLSL\n#version 450\nvoid main() {}\nEND\n';
  const cwd = folderWith({ ...FILES, 'in/b.amber': SCRIPT + other });
  expect(spvmorph(cwd, ['run', 'in/b.amber']).stdout).toMatch(/\b36000\b/);
  expect(
    spvmorph(cwd, ['fuzz', 'in/b.amber', '--count', '3', '--out', 'v', '--seed', '1', '--length', '9']).status,
  ).toBe(0);
  expect(spvmorph(cwd, ['run', 'v/b.s.1-1.spv']).stdout).toMatch(/\b6000\b/);
  expect(spvmorph(cwd, ['replay', 'in/b.amber', 'v/b.t-0.transformations', '-o', 'again.spv']).status).toBe(0);
  expect(readFileSync(join(cwd, 'again.spv'))).toEqual(readFileSync(join(cwd, 'v/b.t-0.spv')));
});

test('a folder gives its sources, names the broken ones and counts the rest by suffix', () => {
  const others = { 'in/bad.frag': '#version 450\nvoid main() { lost; }', 'in/1.md': '', 'in/2.md': '', 'in/x.png': '' };
  const cwd = folderWith({ ...FILES, ...others });
  const { status, stderr } = spvmorph(cwd, ['fuzz', 'in', '--count', '1', '--out', 'v', '--donors', 'in/a.comp']);
  expect(status).toBe(0);
  expect(stderr).toMatch(/skipped in\/bad\.frag:2: 'lost'/);
  expect(stderr).toContain('in: passed over 3 files: 2 .md, 1 .png');
  expect(readdirSync(join(cwd, 'v'))).toContain('a.comp-0.spv');
});

test.each([
  ['fuzz', 'in/a.comp', '-o', 'in/six.glsl'],
  ['in/a.comp', '-o', 'in/a.comp'],
])('no output replaces a source or an include: %s %s %s', (...args) => {
  const cwd = folderWith(FILES);
  expect(spvmorph(cwd, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('overwrite this input') });
  for (const [name, text] of Object.entries(FILES)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
});

test('a finding keeps its sources, and needs no glslang', () => {
  const cwd = folderWith(FILES);
  const target = `cmd:sh -c 'if grep -q six "$0"; then echo no six >&2; exit 1; fi' {in}`;
  const flags = ['--target', target, '--corpus', 'in', '--runs', '2', '--jobs', '1', '--length', '2', '--seed', '1'];
  expect(spvmorph(cwd, ['campaign', ...flags, '--out', 'out']).status).toBe(1);
  const finding = join(cwd, 'out', 'findings', readdirSync(join(cwd, 'out', 'findings'))[0]);
  const kept = ['source-a.comp', 'source-six.glsl'].map((name) => readFileSync(join(finding, name), 'utf8'));
  expect(kept).toEqual(Object.values(FILES));
  expect(spvmorph(cwd, ['repro', finding, '--target', target], WITHOUT_GLSLANG).status).toBe(1);
  expect(spvmorph(cwd, ['run', 'in/a.comp'], WITHOUT_GLSLANG)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/in\/a\.comp: compiling it needs glslangValidator/),
  });
});

test('a campaign that was begun on the modules of a folder resumes on them, whatever else is there', () => {
  const cwd = folderWith({ 'a.comp': SOURCE, 'six.glsl': FILES['in/six.glsl'], 'in/notes.txt': '' });
  expect(spvmorph(cwd, ['fuzz', 'a.comp', '-o', 'in/m.spv', '--length', '1']).status).toBe(0);
  const flags = ['--target', 'cmd:cp {in} {out}', '--corpus', 'in', '--jobs', '1', '--length', '2', '--out', 'out'];
  expect(spvmorph(cwd, ['campaign', ...flags, '--runs', '1']).status).toBe(0);
  writeFileSync(join(cwd, 'in', 'b.vert'), '#version 450\nvoid main() {}');
  const { status, stderr } = spvmorph(cwd, ['campaign', ...flags, '--runs', '2']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('1 .vert')]);
});
