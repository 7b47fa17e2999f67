import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { builtInCorpusFolder } from '../../corpus/shader.ts';
import { Driver } from '../../targets/vulkan/driver.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { compileGlsl, softwareIcds } from '../../test-support/drivers.ts';
import { dataFolder } from '../../test-support/samples.ts';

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

const oracleCase = (path) => join(dataFolder, 'oracle-cases', `${path}.spvasm`);

function savedGlsl(folder, body) {
  const source = `layout(local_size_x = 2) in; layout(binding = 0) buffer B { int n; int m; }; void main() { ${body} }`;
  writeFileSync(join(folder, 'own.spv'), compileGlsl('own.comp', source).words);
  const buffers = [{ binding: 0, data: [{ i32: [1, 2] }] }];
  writeFileSync(join(folder, 'own.inputs.json'), JSON.stringify({ version: 1, workgroups: [1, 1, 1], buffers }));
  return 'own.spv';
}

test("a driver's own number is shown where the interpreter has none", () => {
  const folder = scratchFolder();
  const file = savedGlsl(folder, 'if (gl_LocalInvocationIndex == 0u) n = 5 << (m + 31);');
  expect(spvmorph(folder, ['run', file]).stdout).toContain('member 0: ?');
  expect(spvmorph(folder, ['run', file, '--on', vulkan]).stdout).toMatch(/member 0: -?\d+\?/);
  expect(spvmorph(folder, ['run', file, '--on', 'interpreter', '--on', vulkan])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/not compared:\n {2}set 0 binding 0, member 0: -?\d+\?/),
  });
});

test("a driver's outputs are shown where the interpreter objects, and are compared with nothing", () => {
  const folder = scratchFolder();
  const file = savedGlsl(folder, 'n = int(gl_LocalInvocationIndex) + 70;');
  const stdout = expect.stringMatching(/member 0: 7[01]\?/);
  const stderr = expect.stringContaining('a data race');
  expect(spvmorph(folder, ['run', file])).toMatchObject({ status: 2, stdout: '', stderr });
  expect(spvmorph(folder, ['run', file, '--on', vulkan])).toMatchObject({ status: 0, stdout, stderr });
  expect(spvmorph(folder, ['run', file, '--on', 'interpreter', '--on', vulkan])).toMatchObject({
    status: 2,
    stdout,
    stderr,
  });
});

test('no driver is blamed for a made-up address', () => {
  const args = ['run', oracleCase('pointers/made-up-address.vulkan1.2'), '--on', 'interpreter', '--on', vulkan];
  expect(spvmorph(scratchFolder(), args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('belongs to no buffer'),
  });
});

test('a driver is held to a negative remainder just if it has maintenance8', async () => {
  for (const icd of softwareIcds()) {
    const driver = new Driver(icd);
    const isCurrentLavapipe = /Mesa 2[6-9]/.test(await driver.describe());
    driver.close();
    if (isCurrentLavapipe) expect(driver.definesRemainders).toBe(true);
    const args = ['run', oracleCase('broken/signed-remainder.vulkan1.3'), '--on', `vulkan:${icd}`];
    expect(spvmorph(scratchFolder(), args).stdout).toMatch(
      driver.definesRemainders ? /member 2: -1\n/ : /member 2: -?\d+\?\n/,
    );
  }
});
