import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../files/input-error.ts';
import { bytesOf } from '../spirv/binary.ts';
import { assembleText, requireTool, validate } from '../test-support/spirv-tools.ts';
import { listShaders, readShader } from './shader.ts';

const folder = mkdtempSync(join(tmpdir(), "it's a $folder "));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const body = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" ; the one entry point
OpExecutionMode %main LocalSize 1 1 1
OpName %main "größe"
%void = OpTypeVoid
%40 = OpTypeFunction %void
%main = OpFunction %void None %40
%entry = OpLabel
OpReturn
OpFunctionEnd
`;
const text = `; Version: 1.2\n${body}`;
const words = assembleText(text);
const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['little.spv', bytesOf(words)],
  ['big.spv', Buffer.from(bytesOf(words)).swap32()],
  ['binary.spvasm', bytesOf(words)],
  ['plain.spvasm', text],
  ['text.spv', text],
  ['bom.spvasm', `\ufeff${text}`],
  ['crlf.spvasm', text.replaceAll('\n', '\r\n')],
  ['cr.spvasm', text.replaceAll('\n', '\r')],
  ['utf16le.spvasm', utf16],
  ['utf16be.spvasm', Buffer.from(utf16).swap16()],
  ['capitals.SPVASM', text],
])('%s is read', (name, content) => {
  expect(readShader(file(name, content)).words).toEqual(words);
});

test('the version comes from the comment, then the environment, and is 1.6 otherwise', () => {
  const minorOf = (content, targetEnv) => (readShader(file('v.spvasm', content), { targetEnv }).words[1] >> 8) & 0xff;
  expect([minorOf(text, 'vulkan1.2'), minorOf(body, 'vulkan1.1'), minorOf(body, undefined)]).toEqual([2, 3, 6]);
  expect(() => minorOf(text, 'vulkan1.0')).toThrow('too new for vulkan1.0');
});

test.each([
  ['empty.spv', '', 'the file is empty'],
  ['blank.spvasm', '\ufeff\r\n', 'the file is empty'],
  ['comments.spvasm', '; nothing\n', 'OpMemoryModel'],
  ['cut.spv', bytesOf(words.subarray(0, -1)), 'cut short'],
  ['odd.spv', bytesOf(words).subarray(0, -1), 'cut short'],
  ['bound.spv', bytesOf(words.with(3, 4_194_304)), 'above the limit'],
  ['glsl.spv', '// A comment\n#version 450\nvoid main() {}', 'GLSL'],
  ['glsl.spvasm', '#version 310 es\nvoid main() {}', 'GLSL'],
  ['a.fx', 'float4 f() { return 0; }', 'HLSL'],
  ['a.txt', 'float4 main() : SV_Target { return 0; }', 'HLSL'],
  ['a.transformations', Uint8Array.of(10, 2, 8, 1), 'a sequence'],
  ['noise.spv', Uint8Array.of(1, 2, 3, 4, 5), 'magic number'],
  ['typo.spvasm', text.replace('OpReturn', 'OpRetrun'), "line 11: unknown instruction 'OpRetrun'"],
  ['invalid.spvasm', text.replace('OpReturn', 'OpBranch %entry'), 'invalid module'],
])('%s is refused with its name and the cause', (name, content, cause) => {
  const read = () => readShader(file(name, content));
  expect(read).toThrow(InputError);
  expect(read).toThrow(`${join(folder, name)}: `);
  expect(read).toThrow(cause);
});

test("a caller's validator has the last word", () => {
  const needsCapability = file('long.spvasm', text.replace('%40 =', '%long = OpTypeInt 64 0 %40 ='));
  expect(readShader(needsCapability).name).toBe('long');
  expect(() => readShader(needsCapability, {}, validate)).toThrow('Int64');
  const invalid = file('loop.spvasm', text.replace('OpReturn', 'OpBranch %entry'));
  expect(readShader(invalid, {}, () => undefined).name).toBe('loop');
});

test('a folder stands for each shader below it once, whatever its links', () => {
  const tree = join(folder, 'tree');
  mkdirSync(join(tree, 'inner.spv'), { recursive: true });
  symlinkSync('..', join(tree, 'inner.spv', 'up'));
  const paths = [file('tree/a.spvasm', text), file('tree/inner.spv/b.SPV', text)];
  expect(listShaders(tree)).toEqual(paths);
});

test('a path that leads through a file is bad input', () => {
  const path = join(file('plain.spvasm', text), 'inner.spv');
  expect(() => listShaders(path).map((found) => readShader(found))).toThrow(`${path}: cannot read: not a directory`);
});

test('assembly may be in colour', () => {
  const path = file('plain.spv', bytesOf(assembleText(text)));
  const coloured = execFileSync(requireTool('spirv-dis'), ['--color', '--raw-id', path], { encoding: 'utf8' });
  expect(coloured).toContain('\x1b[');
  expect(readShader(file('coloured.txt', coloured)).words).toEqual(readShader(path).words);
});
