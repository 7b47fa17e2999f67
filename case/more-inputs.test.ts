import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readShader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { profileOf } from '../interpreter/profile.ts';
import { replay } from '../replay/replayer.ts';
import { Op } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/read-module.ts';
import { compileGlsl } from '../test-support/drivers.ts';
import { differenceInMeaning } from '../test-support/meaning.ts';
import { campaignCaseOf } from '../test-support/pinning.ts';
import { corpusSamples } from '../test-support/samples.ts';
import { filesOfCase } from './case-files.ts';
import { checkOrigin, inputsOfSequence, sequenceOf } from './origin.ts';
import { bareCaseOf, pinnedSeedOf, referenceOf, referencesOf } from './reference.ts';

const OUT = 'layout(binding = 0) buffer Out { int made[8]; };';
const seedOf = (source, name = 'a.comp') => ({ ...compileGlsl(name, source), validation: {} });
const coldBlocks = (given) => profileOf(given.seed.words, pinnedSeedOf(given).inputs).unexecutedBlocks;
const parsed = ({ inputSets }) => inputSets.map((text) => JSON.parse(text));
const valuesOf = (set, binding) => set.buffers[binding].data.flatMap(({ i32 }) => i32);

const MODES = `${OUT} layout(binding = 1) uniform In { int a, b, c, d, e, mode; };
  void main() {
    if (gl_WorkGroupID.x > 0) return;
    made[0] = a + b + c + d + e;
    if (mode == 1000) made[1] = 1;
    if (mode * 0 == 1) made[2] = 2;
  }`;

test('further sets run cold blocks, and a block is unexecuted only if none runs it', () => {
  const seed = seedOf(MODES);
  const [bare, whole] = [bareCaseOf(seed, { learn: true }), campaignCaseOf(seed)];
  expect(whole.inputSets[0]).toBe(bare.inputSets[0]);
  expect([coldBlocks(bare).length, coldBlocks(whole).length]).toEqual([2, 1]);
  expect(campaignCaseOf(seed).inputSets).toEqual(whole.inputSets);
});

test('a block that only a far pixel runs gets a thin framebuffer', () => {
  const source = 'layout(location = 0) out vec4 o; void main() { o = vec4(0); if (gl_FragCoord.y > 12) o.x = 1; }';
  expect(parsed(campaignCaseOf(seedOf(source, 'a.frag'))).map(({ framebuffer }) => `${framebuffer}`)).toEqual([
    '8,8',
    '2,16',
  ]);
});

test('some learnt facts stay, and each holds on every set', () => {
  const seed = seedOf(MODES.replace('if (mode == 1000)', '').replace('if (mode * 0 == 1)', ''));
  const whole = campaignCaseOf(seed);
  expect(whole.inputSets.length).toBeGreaterThan(1);
  expect(whole.seed.facts.length).toBeGreaterThanOrEqual(2);
  expect(whole.seed.facts.length).toBeLessThan(6);
  for (const { constantUniformFact: fact } of whole.seed.facts)
    for (const set of parsed(whole))
      expect(valuesOf(set, 1)[fact.uniformBufferElementDescriptor.index[0]]).toBe(fact.constantWord[0] | 0);
});

test('what the files of a seed fix is the same in every set', () => {
  const uniformBufferElementDescriptor = { descriptorSet: 0, binding: 1, index: [5] };
  const overrides = { version: 1, workgroups: [3, 1, 1], buffers: [{ binding: 1, data: [{ i32: [41] }] }] };
  const sets = parsed(
    campaignCaseOf({
      ...seedOf(MODES),
      facts: [{ constantUniformFact: { uniformBufferElementDescriptor, constantWord: [9] } }],
      overrides: overridesFromJson(JSON.stringify(overrides)),
    }),
  );
  expect(sets.length).toBeGreaterThan(1);
  for (const set of sets) expect([set.workgroups[0], valuesOf(set, 1)[0], valuesOf(set, 1)[5]]).toEqual([3, 41, 9]);
});

test('the values of an id cover every set, and are unknown if one set leaves them open', () => {
  const { words } = seedOf(`${OUT} void main() { made[0] = made[1] << made[2]; }`);
  const inputsFor = (...i32) =>
    referenceOf(
      { words },
      JSON.stringify({ version: 1, workgroups: [1, 1, 1], buffers: [{ binding: 0, data: [{ i32 }] }] }),
    ).inputs;
  const [{ id }] = readModule(words).withOpcode(Op.ShiftLeftLogical);
  const [six, minusFour, open] = [inputsFor(0, 3, 1), inputsFor(0, -1, 2), inputsFor(0, 1, 40)];
  expect(profileOf(words, [minusFour]).observed.get(id).high).toBe(-4);
  expect(profileOf(words, [six, minusFour]).observed.get(id)).toEqual({ low: -4, high: 6, values: new Set([6, -4]) });
  expect(profileOf(words, [open, six]).observed.has(id)).toBe(false);
});

test('only specialisation constants that may take any value get others', () => {
  const seed = seedOf(`layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int SHARED = 2; layout(constant_id = 2) const int BUFFER = 4;
    layout(constant_id = 3) const int LOCAL = 3; layout(constant_id = 4) const int DIVISOR = 2;
    layout(constant_id = 5) const int FIXED = 2;
    const int UNUSED = 8 / (DIVISOR & 2);
    shared int pool[SHARED];
    layout(binding = 0) buffer Out { int made[BUFFER]; };
    void main() { int own[LOCAL - 1]; own[0] = LOCAL; made[0] = own[0] * DIVISOR + FIXED; }`);
  const overrides = overridesFromJson('{"version": 1, "specConstants": [{"id": 5, "value": 77}]}');
  const specialised = parsed(campaignCaseOf({ ...seed, overrides }))
    .map(({ specConstants }) => Object.fromEntries(specConstants.map(({ id, value }) => [id, value])))
    .filter((values) => Object.keys(values).length > 1);
  expect(specialised.length).toBeGreaterThan(0);
  for (const values of specialised) {
    expect(Object.keys(values)).toEqual(['3', '4', '5']);
    expect([values[3] > 1 && values[3] < 258, values[4] & 2, values[5]]).toEqual([true, 2, 77]);
  }
});

test('a compiler that freezes specialisation constants is not held to other values', () => {
  const wordsOf = (declarations) => seedOf(`${OUT} ${declarations} void main() { made[0] = N; }`).words;
  const references = referencesOf(
    campaignCaseOf(seedOf(`${OUT} layout(constant_id = 0) const int N = 99; void main() { made[0] = N; }`)),
  );
  const reference = references.find(({ inputs }) => inputs.specConstants.length > 0);
  expect(reference.compare(wordsOf('const int N = 99;'), 'compiled').kind).toBe('unsupported');
  expect(reference.compare(wordsOf('const int N = 99;'), 'variant').kind).toBe('differs');
  const misfolded = wordsOf('layout(constant_id = 0) const int M = 99; const int N = 99;');
  expect(reference.compare(misfolded, 'compiled').kind).toBe('differs');
});

test('a case that is narrowed to any one of its sets is stored, opened and replayed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'spvmorph-sets-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let pinned = 0;
  for (const [index, shader] of corpusSamples().entries()) {
    const start = campaignCaseOf(shader);
    const { words, steps } = generate(pinnedSeedOf(start), randomFor(1, index), { length: 20 });
    expect(differenceInMeaning({ ...shader, ...start }, words, steps), shader.name).toBeUndefined();
    for (const inputSet of start.inputSets.slice(1)) {
      const narrowed = { seed: start.seed, inputSets: [inputSet], steps };
      for (const [name, content] of Object.entries(filesOfCase(narrowed, words)))
        writeFileSync(join(folder, name), content);
      const opened = bareCaseOf(readShader(join(folder, 'seed.spv'), shader.validation));
      const sequence = sequenceOf(narrowed);
      checkOrigin(sequence, opened.seed, shader.name);
      expect(inputsOfSequence(sequence, opened.inputSets), shader.name).toEqual([inputSet]);
      expect(replay(pinnedSeedOf(opened), steps), shader.name).toMatchObject({ words, skipped: [], hazards: [] });
      pinned += Number(sequence.origin.inputsSha256 !== '');
    }
  }
  expect(pinned).toBeGreaterThan(10);
}, 120_000);
