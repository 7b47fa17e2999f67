import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { specFor } from '../../campaign/findings/repro.ts';
import { scriptOf } from '../../campaign/findings/reproducer.ts';
import { readShader } from '../../corpus/shader.ts';
import { packagePath } from '../../files/package-root.ts';
import { bufferOf } from '../../files/write.ts';
import { scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { compileGlsl, LIMITS, softwareIcds } from '../../test-support/drivers.ts';
import { examinerFor } from '../../test-support/examining.ts';
import { isCurrentLavapipe } from '../../test-support/icd-versions.ts';
import { STAGE_NAMES, shaderOfStage } from '../../test-support/pipeline-shaders.ts';
import { parseTarget } from '../spec.ts';
import { locatePreset } from './presets.ts';
import { launcherFor } from './system-root.ts';
import { withStrictness } from './validators.ts';

/** The machine's own RADV, even where a newer one has been set up. */
const SYSTEM = { SPVMORPH_MESA: '/' };
const RADV = 'vulkan-compile:radv';

const subjectOf = (words) => ({ words, seed: { words, validation: {} }, references: [] });
const sh = (cwd, script) => spawnSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });

function open(target, env = {}) {
  const all = { ...SYSTEM, ...env };
  const examiner = examinerFor(target, { ...LIMITS, env: all, publicEnv: Object.keys(all) });
  onTestFinished(() => examiner.close());
  return examiner;
}

const [lavapipe] = softwareIcds();

if (!isCurrentLavapipe(lavapipe))
  test('no current lavapipe could be installed, and an older one skips the stages that it lacks', async () => {
    const examiner = open(`vulkan-compile:${lavapipe}`);
    for (const stage of STAGE_NAMES.slice(6))
      expect(await examiner.examine(subjectOf(shaderOfStage(stage)), []), stage).toBeOneOf([
        { kind: 'skip', reason: expect.stringContaining('the device lacks') },
        expect.objectContaining({ kind: 'pass' }),
      ]);
  });

test.each([
  [RADV, STAGE_NAMES.slice(0, 6), 'tese'],
  ...(isCurrentLavapipe(lavapipe) ? [[`vulkan-compile:${lavapipe}`, STAGE_NAMES.slice(6), 'rchit']] : []),
])('%s creates the pipelines of %j, and so does the program for one', async (target, stages, shown) => {
  const examiner = open(target);
  for (const stage of stages)
    expect(await examiner.examine(subjectOf(shaderOfStage(stage)), []), stage).toMatchObject({
      kind: 'pass',
      compared: false,
    });
  const [folder, words] = [scratchFolder(), shaderOfStage(shown)];
  const { command, files } = examiner.reproduction(subjectOf(words), 'crash', { configuration: [], file: 'one.spv' });
  for (const [name, content] of Object.entries({ ...files, 'one.spv': words }))
    writeFileSync(join(folder, name), bufferOf(content));
  expect(sh(folder, command)).toMatchObject({ status: 0, stdout: 'The pipeline was created.\n' });
});

test('what the device lacks, or Vulkan forbids, is skipped', async () => {
  const examiner = open(RADV);
  const large = compileGlsl(
    'large.geom',
    'layout(points, invocations = 500) in; layout(line_strip, max_vertices = 2) out; void main() {}',
  );
  // The second word after the header is the first capability, and 6 is Kernel.
  const kernel = shaderOfStage('comp').with(6, 6);
  for (const [words, reason] of [
    [large.words, /maxGeometryShaderInvocations is only/],
    [kernel, /not valid for Vulkan/],
  ])
    expect(await examiner.examine(subjectOf(words), [])).toEqual({
      kind: 'skip',
      reason: expect.stringMatching(reason),
    });
});

test("a validator's complaint is the signature, though the pipeline was created", async () => {
  const plant = join(scratchFolder(), 'plant.mjs');
  writeFileSync(
    plant,
    `import { writeSync } from 'node:fs';
    const send = process.send.bind(process);
    const complaint = 'ACO ERROR:\\n    In file ../aco_validate.cpp:71\\n    Only 1 Literal allowed: v1: %12 = v_add3_u32 0x1234, 0x77, %3\\n';
    process.send = (message) => {
      if (message.kind && process.env.ACO_DEBUG.includes('validateir')) writeSync(2, complaint);
      return send(message);
    };`,
  );
  const examiner = open(RADV, { NODE_OPTIONS: `--import=${pathToFileURL(plant)}`, ACO_DEBUG: 'noopt' });
  expect(await examiner.examine(subjectOf(shaderOfStage('comp')), [])).toMatchObject({
    kind: 'error',
    signature: 'ACO ERROR: Only _ Literal allowed',
    generic: false,
  });
});

test("a real bug is named by the driver's words, and the script for it needs nothing of ours", async () => {
  const examiner = open(RADV);
  const { words } = readShader(packagePath('docs', 'findings', 'mesa-empty-struct-argument.spvasm'));
  const failure = await examiner.examine(subjectOf(words), [], { untraced: true });
  // This driver goes on to crash, and others do so only now and then.
  expect(failure).toMatchObject({
    kind: 'error',
    signature: expect.stringMatching(/^SPIR-V parsing FAILED: .*num_params/),
    log: expect.stringContaining('SIGSEGV'),
  });
  expect(await examiner.examine(subjectOf(shaderOfStage('comp')), [])).toMatchObject({ kind: 'pass' });
  const how = { configuration: [], file: 'reduced.spv', isPortable: true };
  const script = scriptOf({ words, ...examiner.reproduction(subjectOf(words), 'error', how) }, failure);
  expect(script).not.toContain('spvmorph');
  expect(sh(scratchFolder(), `${script} || echo $?`).stdout).toBe('139\n');
});

test.each([
  [RADV, RADV],
  ['vulkan-compile:/a/driver.json', 'vulkan-compile'],
])('`repro` tries a finding of %s on %s', (found, tried) => {
  expect(specFor({ record: { targetSpec: parseTarget(found) } }, {}).name).toBe(tried);
});

describe('presets', () => {
  const [ICD, LIBRARIES] = ['usr/share/vulkan/icd.d/nouveau_icd.json', 'usr/lib/x86_64-linux-gnu'];
  const SHIM = 'libnouveau_noop_drm_shim.so';

  function rootWith(...files) {
    const root = scratchFolder();
    for (const path of files.map((file) => join(root, file))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '');
    }
    return root;
  }
  const locate = (root) => locatePreset('nvk', { env: { SPVMORPH_MESA: root }, cwd: '.' });

  test("a driver in a root of its own gets the shim and the root's libraries", () => {
    const root = rootWith(ICD, `${LIBRARIES}/${SHIM}`, `${LIBRARIES}/ld-linux-x86-64.so.2`);
    const { icd, env } = locate(root);
    expect(icd).toBe(join(root, ICD));
    expect(env).toMatchObject({ LD_PRELOAD: SHIM, NOUVEAU_CHIPSET: '174' });
    expect(launcherFor(icd)).toEqual([
      join(root, LIBRARIES, 'ld-linux-x86-64.so.2'),
      '--library-path',
      join(root, LIBRARIES),
    ]);
    expect(launcherFor(`/${ICD}`)).toEqual([]);
  });

  test('one that is missing says how to get it', () => {
    expect(() => locate(rootWith(ICD))).toThrow(/libnouveau_noop_drm_shim.*debootstrap/);
    expect(() => open('vulkan-compile:nvidia').target).toThrow(/nvidia: no such ICD file.*nvk/);
    const { tools } = JSON.parse(spvmorph('.', ['doctor', '--json'], SYSTEM).stdout);
    const named = (wanted) => tools.find(({ name }) => name === wanted);
    expect(named('radv').found).toMatchObject([{ version: expect.stringMatching(/NAVI/i) }]);
    for (const name of ['radv', 'nvk', 'turnip', 'honeykrisp'])
      expect(named(name).install[0]).toContain('mesa-drm-shim');
  });

  test("the user's environment chooses the GPU, and adds to the driver's options", () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('NOUVEAU_CHIPSET', '192');
    vi.stubEnv('RADV_DEBUG', 'nongg');
    const { env } = locate(rootWith(ICD, `${LIBRARIES}/${SHIM}`));
    expect(withStrictness(env)).toMatchObject({ NOUVEAU_CHIPSET: '192', RADV_DEBUG: 'nocache,nongg' });
  });
});
