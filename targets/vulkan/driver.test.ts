import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../files/input-error.ts';
import { failureOfDriver } from '../../judge/endings.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { compileGlsl, LIMITS, oracleFor, softwareIcds } from '../../test-support/drivers.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';
import { Driver, findDrivers } from './driver.ts';
import { planJob } from './plan.ts';

const [icd] = softwareIcds();
const driver = new Driver(icd);
afterAll(() => driver.close());

const counter = compileGlsl(
  'counter.comp',
  'layout(binding = 0) buffer B { uint n; }; void main() { atomicAdd(n, 1u); }',
);
const oracle = oracleFor(counter);
const ordinary = planJob(counter.words, oracle.inputs);

async function expectToWork(which = driver) {
  const { outputs } = await which.run(ordinary, LIMITS);
  expect(oracle.compareOutputs(outputs)).toEqual({ kind: 'same' });
}

test('a crash comes with a backtrace, and the next job runs', async () => {
  requireTool('gdb');
  const { words } = compileGlsl(
    'null-pointer.comp',
    `#extension GL_EXT_buffer_reference : require
    #extension GL_EXT_buffer_reference_uvec2 : require
    layout(buffer_reference) buffer Cell { uint value; };
    layout(binding = 0) buffer B { uint n; };
    void main() { Cell(uvec2((n & 15u) * 16u + 16u, 0u)).value = 1u; }`,
  );
  const ending = await driver.run(planJob(words, oracle.inputs), LIMITS);
  const result = await failureOfDriver(ending, {});
  expect(result).toMatchObject({ kind: 'crash', signature: expect.stringContaining('SIGSEGV') });
  expect(result.log).toMatch(/^#0 /m);
  const untraced = await failureOfDriver(ending, { untraced: true });
  expect(untraced).toMatchObject({ kind: 'crash', signature: 'SIGSEGV', log: 'SIGSEGV' });
  await expectToWork();
});

test('a job that does not end is a hang, and the next job runs', async () => {
  const endless = planJob(counter.words, { ...oracle.inputs, workgroups: [65535, 65535, 1] });
  expect(await driver.run(endless, { ...LIMITS, timeMs: 300 })).toMatchObject({ exceeded: 'time' });
  await expectToWork();
});

test('a lost device is a crash, and the next job gets a new one', async () => {
  const plant = join(scratchFolder(), 'plant.mjs');
  writeFileSync(
    plant,
    `const send = process.send.bind(process);
    let answers = 0;
    const lost = { kind: 'failed-call', message: 'vkQueueWaitIdle returned VK_ERROR_DEVICE_LOST', isDeviceLost: true };
    process.send = (message) => send(message.kind && ++answers >= 2 ? lost : message);`,
  );
  const failing = new Driver(icd, { NODE_OPTIONS: `--import=${pathToFileURL(plant)}` });
  onTestFinished(() => failing.close());
  await expectToWork(failing);
  expect(await failureOfDriver(await failing.run(ordinary, LIMITS), {})).toMatchObject({
    kind: 'crash',
    signature: expect.stringContaining('DEVICE_LOST'),
  });
  await expectToWork(failing);
});

test.each([
  ['shared vec4 s[50000]; void main() { s[1] = s[2]; }', /maxComputeSharedMemorySize/],
  [
    'layout(push_constant) uniform P { vec4 v[900]; }; shared vec4 s; void main() { s = v[1]; }',
    /maxPushConstantsSize/,
  ],
  [
    '#extension GL_EXT_shader_atomic_float2 : require\nshared float s; void main() { atomicMin(s, 1.0); }',
    /lacks capability AtomicFloat32MinMax/,
  ],
])('what the device lacks is a reason to skip: %s', async (source, reason) => {
  const plan = planJob(compileGlsl('large.comp', source).words, undefined);
  expect(await driver.run(plan, LIMITS)).toEqual({ kind: 'unable', reason: expect.stringMatching(reason) });
});

test.each([
  ['{"name": "something else"}', /not a Vulkan ICD file/],
  [
    '{"file_format_version": "1.0.0", "ICD": {"library_path": "./absent.so", "api_version": "1.3.0"}}',
    /no usable Vulkan device/,
  ],
])('a bad ICD file is bad input: %s', async (text, cause) => {
  const path = join(scratchFolder(), 'icd.json');
  writeFileSync(path, text);
  const error = await new Driver(path).describe().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(path);
  expect(error.message).toMatch(cause);
});

test('the installed drivers are found with their versions', async () => {
  expect(await findDrivers()).toContainEqual({ icd, description: expect.stringMatching(/Vulkan 1\.\d/) });
});
