import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireReference } from '../case/reference.ts';
import { bytesOf } from '../spirv/binary.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import { folderWith } from '../test-support/cli.ts';
import { readShader } from './shader.ts';

const outputsOf = (folder: string, name: string) => requireReference(readShader(join(folder, name))).describe();
const fragment = (uniforms: string) => `#version 310 es
precision highp float;
${uniforms}
layout(location = 0) out vec4 colour;
void main() { colour = vec4(pair.y + float(count)); }`;
const JOB = `{
  "pair": {"func": "glUniform2f", "args": [0.0, 100.25], "binding": 1},
  "count": {"func": "glUniform1i", "args": [-3], "binding": 0},
  "gone": {"func": "glUniform1f", "args": [1.0], "binding": 7}
}`;
const BLOCKS = 'layout(binding = 0) uniform A { int count; }; layout(binding = 1) uniform B { vec2 pair; };';

test('a job gives loose uniforms their values, and names what it cannot place', () => {
  const folder = folderWith({ 'a.json': JOB, 'a.frag': fragment('uniform int count; uniform vec2 pair;') });
  expect(outputsOf(folder, 'a.json')).toContain('97.25');
  expect(readShader(join(folder, 'a.frag')).notes).toEqual([`${folder}/a.json:4: the shader has no uniform gone`]);
});

test('its assembly and its stripped binary get them too, and an inputs file wins', () => {
  const { words } = readShader(join(folderWith({ 'a.frag': fragment(BLOCKS) }), 'a.frag'));
  const stripped = disassemble(words, { rawIds: true }).replace(/^ *Op(Member)?Name .*\n/gm, '');
  const folder = folderWith({ 'a.json': JOB, 'a.frag.asm': stripped, 'b.json': JOB, 'b.frag.spv': bytesOf(words) });
  expect(outputsOf(folder, 'a.json')).toContain('97.25');
  expect(outputsOf(folder, 'b.frag.spv')).toContain('97.25');
  const inputs = { version: 1, buffers: [{ set: 0, binding: 0, data: [{ i32: [5] }] }] };
  writeFileSync(join(folder, 'b.frag.inputs.json'), JSON.stringify(inputs));
  expect(outputsOf(folder, 'b.json')).toContain('105.25');
});

const COMPUTE = `#version 310 es
layout(std430, binding = 0) buffer B { float scale; int v[]; };
void main() { v[gl_WorkGroupID.x] *= int(scale) * v.length(); }`;
const fields = [
  { type: 'float', data: [2] },
  { type: 'int', data: [100, 101, 7777] },
];

test('a compute job gives its workgroups and its buffer', () => {
  const job = { $compute: { num_groups: [2, 1, 1], buffer: { binding: 0, fields } } };
  const folder = folderWith({ 'a.json': JSON.stringify(job), 'a.comp': COMPUTE });
  expect(outputsOf(folder, 'a.json')).toMatch(/\b600\b[\s\S]*\b606\b[\s\S]*\b7777\b/);
});

test("another tool's JSON beside a shader is no job", () => {
  const folder = folderWith({ 'a.json': '{ not even JSON', 'a.comp': COMPUTE });
  expect(readShader(join(folder, 'a.comp')).overrides).toBeUndefined();
});

test.each([
  [{ 'a.json': JOB }, /a\.json: .*a shader job, but no NAME\.frag/],
  [{ 'a.json': JOB.replace('[-3]', '"-3"'), 'a.frag': fragment(BLOCKS) }, /a\.json:3: the "args" of count must be/],
  [{ 'a.json': '', 'a.frag': fragment(BLOCKS) }, /a\.json: /],
  [{ 'a.json': '{"entryPoints": []}', 'a.frag': fragment(BLOCKS) }, /a\.json: it is no shader job/],
  [{ 'a.json': JOB.slice(0, -2), 'a.frag': fragment(BLOCKS) }, /a\.json: /],
  [{ 'a.json': '{"$compute": {"num_groups": [1], "buffer": {}}}', 'a.comp': COMPUTE }, /a\.json:1: .*"fields"/],
])('bad job %# is refused with its place', (files, message) =>
  expect(() => readShader(join(folderWith(files), 'a.json'))).toThrow(message),
);
