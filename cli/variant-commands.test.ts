import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSequence } from '../case/sequence-files.ts';
import { wordsOf } from '../spirv/binary.ts';
import { Op } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/read-module.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { dataFolder } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { transformations } from '../transformations/registry.ts';

const cases = join(dataFolder, 'replay-cases');
const manifest = JSON.parse(readFileSync(join(cases, 'manifest.json'), 'utf8'));
const thinned = manifest.find((row) => row.case.startsWith('thinned/') && row.skipped.length > 0);
const NO_TOOLS = { PATH: '', SPIRV_VAL: 'absent' };

function setUp() {
  const folder = scratchFolder();
  for (const extension of ['spv', 'facts'])
    copyFileSync(join(cases, 'seeds', `discard-mask.${extension}`), join(folder, `in.${extension}`));
  return {
    folder,
    run: (line: string, env = {}) => spvmorph(folder, line.split(' '), env),
    read: (name: string) => readFileSync(join(folder, name)),
    write: (name: string, content) => writeFileSync(join(folder, name), content),
  };
}

describe('fuzz', () => {
  test('writes three files that replay, and the same ones without any native tool', () => {
    const { run, read } = setUp();
    const { stderr } = run('fuzz in.spv -o a.spv --validate');
    expect(run(`fuzz in.spv -o b.spv --seed ${/seed: (\d+)/.exec(stderr)[1]}`, NO_TOOLS).status).toBe(0);
    expect(run('replay in.spv a.transformations -o c.spv --strict', NO_TOOLS).status).toBe(0);
    expect(run('replay in.spv a.transformations_json -o d.spv --strict').status).toBe(0);
    for (const stem of 'bcd') {
      for (const extension of ['spv', 'transformations', 'transformations_json'])
        expect(read(`${stem}.${extension}`)).toEqual(read(`a.${extension}`));
    }
  });

  test('--count goes round the shaders of a folder, and reports a broken one', () => {
    const { folder, run, write } = setUp();
    copyFileSync(join(cases, 'seeds', 'bit-scramble.spv'), join(folder, 'other.spv'));
    write('broken.spv', 'x');
    const { stdout, stderr } = run('fuzz . --count 3 --out out --seed 1 --length 10 --except split_block --json');
    expect(JSON.parse(stdout)).toMatchObject({ seed: 1, variants: 3 });
    expect(stderr).toMatch(/skipped broken.spv/);
    expect(
      readdirSync(join(folder, 'out'))
        .filter((name) => !name.endsWith('.facts'))
        .sort(),
    ).toEqual(
      ['in-0', 'in-2', 'other-1'].flatMap((stem) =>
        ['inputs.json', 'spv', 'transformations'].map((end) => `${stem}.${end}`),
      ),
    );
  });

  test('where nothing applies, the variant is the shader', () => {
    const { folder, run, read } = setUp();
    copyFileSync(join(cases, 'seeds', 'bit-scramble.spv'), join(folder, 'compute.spv'));
    expect(run('fuzz compute.spv -o a.spv --only wrap_op_kill').status).toBe(0);
    expect(read('a.spv')).toEqual(read('compute.spv'));
  });
});

describe('replay', () => {
  test("says what it skipped and why, and adds no record to spirv-fuzz's files", () => {
    const { folder } = setUp();
    const args = ['replay', join(cases, thinned.seed), join(cases, thinned.case), '-o', 'a.spv'];
    const { stdout, stderr } = spvmorph(folder, [...args, '--verbose', '--json']);
    expect(JSON.parse(stdout).skipped.map(({ index }) => index)).toEqual(thinned.skipped);
    expect(stderr).toContain(`skipped entry ${thinned.skipped[0]} (`);
    expect(readSequence(join(folder, 'a.transformations')).origin).toBeUndefined();
    expect(spvmorph(folder, [...args, '--strict']).status).toBe(2);
  });

  test('--batch keeps going past a bad case', () => {
    const { folder, run, read, write } = setUp();
    run('fuzz in.spv -o a.spv --seed 1');
    mkdirSync(join(folder, 'lists'));
    write(
      'lists/list.json',
      JSON.stringify(['absent', 'a'].map((stem) => ({ seed: '../in.spv', case: `../${stem}.transformations` }))),
    );
    expect(run('replay --batch lists/list.json --out out')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/case 0: .*absent/),
    });
    expect(read('out/1.spv')).toEqual(read('a.spv'));
  });

  test('reads big-endian shaders and UTF-16 JSON, and reports an unknown kind', () => {
    const { run, read, write } = setUp();
    run('fuzz in.spv -o a.spv --seed 2');
    write('in.spv', read('in.spv').swap32());
    const json = JSON.parse(read('a.transformations_json'));
    json.transformation.unshift({ teleport: {} });
    write('edited', Buffer.from(`\ufeff${JSON.stringify(json)}`, 'utf16le'));
    expect(run('replay in.spv edited -o b.spv').stderr).toMatch(/entry 0: unknown kind \("teleport"\)/);
    expect(read('b.spv')).toEqual(read('a.spv'));
  });
});

test.each([
  ['fuzz text.spv -o out.spv', /text.spv: .*GLSL/],
  ['fuzz empty.spv -o out.spv', /empty.spv: .*empty/],
  ['fuzz cut.spv -o out.spv', /cut.spv: .*cut short/],
  ['fuzz huge.spv -o out.spv', /huge.spv: .*bound/],
  ['fuzz absent.spv -o out.spv', /absent.spv: .*no such file/],
  ['fuzz in.spv -o absent/out.spv', /out.spv: cannot write/],
  ['fuzz in.spv -o in.spv', /in.spv: .*overwrite/],
  ['fuzz in.spv -o out.spv --only teleport', /no transformation "teleport"/],
  ['fuzz in.spv -o out.spv --length many', /--length takes a whole number/],
  ['fuzz in.spv --no-output', /--no- goes only before a flag that takes no value/],
  ['run in.spv --no-on', /--no- goes only before a flag that takes no value/],
  ['fuzz in.spv -o out.spv --target-env metal', /unknown target environment/],
  ['replay in.spv broken.json -o out.spv', /broken.json: broken JSON/],
  ['replay in.spv cut.transformations -o out.spv', /cut.transformations: cut short after \d+ of/],
  ['replay a.spv a.transformations -o out.spv', /a.transformations: wrong seed/],
  ['replay in.spv in.spv -o out.spv', /not a sequence/],
  ['in.spv -o out.spv --replay=a.transformations --shrink=a.transformations', /cannot be used together/],
  ['frobnicate', /frobnicate/],
])('bad input: %s', (line, complaint) => {
  const { folder, run, read, write } = setUp();
  run('fuzz in.spv -o a.spv --seed 1 --length 20 --only split_block');
  write('text.spv', '#version 450\nvoid main() {}\n');
  write('empty.spv', '');
  write('cut.spv', read('in.spv').subarray(0, -8));
  write('huge.spv', read('in.spv').fill(0xff, 12, 16));
  write('broken.json', '{"transformation": [');
  write('cut.transformations', read('a.transformations').subarray(0, -3));
  const { status, stderr } = run(line, NO_TOOLS);
  expect(status).toBe(2);
  expect(stderr).toMatch(complaint);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(existsSync(join(folder, 'out.spv'))).toBe(false);
});

describe("spirv-fuzz's own form", () => {
  test('fuzzes with a CRLF donor list, and replays a range', () => {
    const { folder, run, write } = setUp();
    write('donors', `\r\n${join(cases, 'seeds', 'many-parameters.spv')}\r\n\r\n`);
    const flags =
      '--seed=7 --enable-all-passes --fuzzer-pass-validation --repeated-pass-strategy=looped --fuzzing-target=wgsl';
    expect(run(`in.spv -o a.spv --donors=donors ${flags} --relax-block-layout`).status).toBe(0);
    expect(run('--replay=a.transformations --replay-range=-5 --replay-validation in.spv -o b.spv').status).toBe(0);
    const [a, b] = ['a', 'b'].map((stem) => readSequence(join(folder, `${stem}.transformations`)).entries);
    expect(b).toEqual(a.slice(0, -5));
  });

  test('--force-render-red stores red and guards the old body', () => {
    const { run, read } = setUp();
    expect(run('in.spv --force-render-red -o red.spv').status).toBe(0);
    const words = wordsOf(read('red.spv'));
    expect(validate(words, { targetEnv: 'vulkan1.1' })).toBeUndefined();
    const { entry } = readModule(words).functions.find((fn) => fn.isEntryPoint);
    expect(entry.body.toArray().map(({ opcode }) => opcode)).toEqual(
      expect.arrayContaining([Op.CompositeConstruct, Op.Store, Op.BranchConditional]),
    );
    expect(entry.mergeBlock.first.opcode).toBe(Op.Return);
  });
});

test('show takes a range of entries, by the numbers that it prints', () => {
  const { run } = setUp();
  run('fuzz in.spv -o a.spv --seed 1 --length 5 --only split_block');
  const { entries, diff } = JSON.parse(run('show a.transformations in.spv --range 1-2 --json').stdout);
  const row = { kind: 'split_block', message: {}, needs: expect.any(Array), diff: expect.stringContaining('OpLabel') };
  expect(entries).toMatchObject([1, 2].map((index) => ({ ...row, index })));
  expect(diff.match(/^\+.*OpLabel/gm)).toHaveLength(2);
  expect(run('show a.transformations --range 3').stdout).toMatch(/`replay --range 4`.*\n\n3 {2}split_block .*\n$/);
  for (const range of ['-2', '2-1', '99'])
    expect(run(`show a.transformations --range=${range}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--range'),
    });
});

test('list describes one kind', () => {
  const { run } = setUp();
  expect(run('list add-dead-block').stdout).toMatch(
    /Theme: Control flow\nNumber: \d+\nspirv-fuzz can replay it, unless.*\n.*enable it: .*add_constant_boolean[\s\S]*existing_block: uint32/,
  );
  expect(run('list dead_blok')).toMatchObject({ status: 2, stderr: expect.stringContaining('add_dead_block') });
});

test('show prints the steps and the diff, and list names every kind', () => {
  const { run } = setUp();
  run('fuzz in.spv -o a.spv --seed 1 --length 1 --only split_block');
  expect(run('show a.transformations in.spv').stdout).toMatch(/0 {2}split_block .*fresh_id=%\d+[\s\S]*^\+.*OpLabel/m);
  expect(JSON.parse(run('list --json').stdout).map(({ name }) => name)).toEqual(
    transformations.map(({ kind }) => kind),
  );
});

test('of a repeated choice the last counts', () => {
  const { run, read } = setUp();
  run('fuzz in.spv -o once.spv --seed 1 --length 40 --fuzzing-target wgsl');
  run('fuzz in.spv -o twice.spv --seed 1 --length 40 --fuzzing-target spir-v --fuzzing-target wgsl');
  expect(read('twice.spv')).toEqual(read('once.spv'));
});
