import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { builtInCorpusFolder } from '../../corpus/shader.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { compileGlsl, softwareIcds } from '../../test-support/drivers.ts';

const shader = (name) => join(builtInCorpusFolder(), `${name}.spv`);
const vulkan = `vulkan:${softwareIcds()[0]}`;

test.each(['state-machine', 'buffer-references'])('a driver prints the same text for %s as the interpreter', (name) => {
  const folder = scratchFolder();
  const interpreted = spvmorph(folder, ['run', shader(name)]);
  expect(interpreted).toMatchObject({ status: 0, stdout: expect.stringContaining('set 0 binding 0') });
  expect(spvmorph(folder, ['run', shader(name), '--on', vulkan])).toMatchObject({
    status: 0,
    stdout: interpreted.stdout,
  });
});

test('--png saves the picture, and --json names the device', () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'ramp.spv'),
    compileGlsl(
      'ramp.frag',
      'layout(location = 0) out vec3 c; void main() { c = vec3(floor(gl_FragCoord.x), 0.0, 0.2); }',
    ).words,
  );
  const { status, stdout } = spvmorph(folder, [
    'run',
    'ramp.spv',
    '--on',
    vulkan,
    '--on',
    'interpreter',
    '--png',
    'ramp.png',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    agree: true,
    results: [{ device: expect.stringContaining('Vulkan') }, { on: 'interpreter' }],
  });
  expect([...PNG.sync.read(readFileSync(join(folder, 'ramp.png'))).data.subarray(0, 8)]).toEqual([
    0, 0, 51, 255, 255, 0, 51, 255,
  ]);
  expect(status).toBe(0);
});

test('inputs come from the file beside the shader, unless --inputs names another', () => {
  const folder = scratchFolder();
  const { words } = compileGlsl(
    'count.comp',
    'layout(binding = 0) buffer B { uint n; }; void main() { if (gl_WorkGroupID.x == 0u) n = gl_NumWorkGroups.x * 1111u; }',
  );
  writeFileSync(join(folder, 'count.spv'), words);
  writeFileSync(join(folder, 'count.inputs.json'), '{"version": 1, "workgroups": [5, 1, 1]}');
  writeFileSync(join(folder, 'other.json'), '{"version": 1, "workgroups": [7, 1, 1]}');
  expect(spvmorph(folder, ['run', 'count.spv']).stdout).toContain('5555');
  expect(spvmorph(folder, ['run', 'count.spv', '--inputs', 'other.json']).stdout).toContain('7777');
});

test('a driver that disagrees gives exit status 1', () => {
  const folder = scratchFolder();
  const plant = join(folder, 'plant.mjs');
  writeFileSync(
    plant,
    `const send = process.send?.bind(process);
    if (send) process.send = (message) => { message.outputs?.forEach((bytes) => bytes[0]++); return send(message); };`,
  );
  const args = ['run', shader('bit-scramble'), '--on', 'interpreter', '--on', vulkan];
  const result = spvmorph(folder, args, { NODE_OPTIONS: `--import=${pathToFileURL(plant)}` });
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('disagrees with interpreter') });
});

test.each([
  [['--on', 'metal'], /--on takes/],
  [['--on', 'vulkan:absent.json'], /absent\.json/],
  [['--inputs', 'absent.json'], /absent\.json/],
  [['--png', 'out.png'], /--png needs a colour output/],
])('%j is bad usage', (flags, cause) => {
  const folder = scratchFolder();
  const result = spvmorph(folder, ['run', shader('bit-scramble'), ...flags]);
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(existsSync(join(folder, 'out.png'))).toBe(false);
});
