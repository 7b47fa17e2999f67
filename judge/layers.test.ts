import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { requireValidator } from '../spirv/validator/validator.ts';
import { parseTarget } from '../targets/spec.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { compileGlsl, oracleFor, softwareIcds } from '../test-support/drivers.ts';
import { PLANTED_LAYER, plantLayer } from '../test-support/planted-layer.ts';
import { Examiner } from './examiner.ts';

const storing = (statement) =>
  compileGlsl(
    'store.comp',
    `#extension GL_EXT_buffer_reference : require
    #extension GL_EXT_buffer_reference_uvec2 : require
    layout(buffer_reference) buffer Cell { uint value; };
    layout(binding = 0) buffer B { uint n; };
    void main() { ${statement} }`,
  );

function examine(env, seed, words = seed.words, timeMs = 60_000) {
  const spec = parseTarget(`vulkan:${softwareIcds()[0]}`, { env, publicEnv: Object.keys(env) });
  const examiner = new Examiner(spec, { validate: requireValidator('the test'), signatureRules: [] });
  onTestFinished(() => examiner.close());
  return examiner.examine({ words, seed, references: [oracleFor(seed)] }, [], { timeMs, untraced: true });
}

const excused = { kind: 'skip', reason: expect.stringMatching(`only under .*${PLANTED_LAYER}`) };

test.each([false, true])("a layer's crash is not the driver's (implicit: %s)", async (implicit) => {
  expect(await examine(plantLayer('crash', { implicit }), storing('n = 0xbadu;'))).toEqual(excused);
});

test("`run` does not call a layer's crash the driver's", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'store.spv'), storing('n = 0xbadu;').words);
  const words = ['run', 'store.spv', '--on', 'interpreter', '--on', `vulkan:${softwareIcds()[0]}`];
  expect(spvmorph(folder, words, plantLayer('crash'))).toMatchObject({ status: 2, stderr: excused.reason });
});

test("a layer's hang is not the driver's", async () => {
  const seed = storing('n = 0xbadu;');
  expect(await examine(plantLayer('hang'), seed, seed.words, 3000)).toEqual(excused);
});

test('under a layer, the driver still passes and fails on its own account', async () => {
  const [env, seed] = [plantLayer('hang'), storing('n = 1u;')];
  expect(await examine(env, seed)).toMatchObject({ kind: 'pass', compared: true });
  expect(await examine(env, seed, storing('n = 2u;').words)).toMatchObject({ kind: 'wrong-result' });
  const wild = storing('Cell(uvec2((n & 15u) * 16u + 16u, 0u)).value = 1u;');
  expect(await examine(env, seed, wild.words)).toMatchObject({ kind: 'crash', signature: 'SIGSEGV' });
});
