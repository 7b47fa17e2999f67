// No command loses a user's file, or parts a variant from what makes it equivalent.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSequence } from '../case/sequence-files.ts';
import { builtInCorpusFolder } from '../corpus/shader.ts';
import { execute } from '../index.ts';
import { binary, scratchFolder, spvmorph } from '../test-support/cli.ts';
import { dataFolder } from '../test-support/samples.ts';
import { assembleText } from '../test-support/spirv-tools.ts';

const released = join(dataFolder, 'released', '1');
const SUM = assembleText(readFileSync(join(released, 'seeds', 'sum.spvasm'), 'utf8'));
const GREY = assembleText(readFileSync(join(released, 'seeds', 'grey.spvasm'), 'utf8'));
const stored = (name: string) => readFileSync(join(released, name));

function setUp(files: Record<string, unknown> = {}) {
  const folder = scratchFolder();
  const write = (name: string, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  };
  const given = {
    'a.spv': SUM,
    'a.facts': stored('seeds/sum.facts'),
    'grey.spv': GREY,
    'test.sh': '#!/bin/sh\nexit 0\n',
    ...files,
  };
  for (const [name, content] of Object.entries(given)) write(name, content);
  const contents = () =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true })
        .filter((name) => statSync(join(folder, name)).isFile())
        .map((name) => [name, readFileSync(join(folder, name), 'base64')]),
    );
  return {
    folder,
    write,
    contents,
    run: (line: string) => spvmorph(folder, line.split(' ')),
    outputsOf: (name: string) => execute(join(folder, name)),
  };
}

const repro = { 'bug.transformations': stored('variant.transformations') };
const overriding = '{"version": 1, "buffers": [{"binding": 0, "data": [{"i32": [11]}]}]}';

test.each([
  ['fuzz a.spv a-0.spv --count 1 --out .', { 'a-0.spv': GREY }],
  [
    'replay --batch list.json --out .',
    {
      ...repro,
      '1.spv': SUM,
      'list.json': JSON.stringify(['a.spv', '1.spv'].map((seed) => ({ seed, case: 'bug.transformations' }))),
    },
  ],
  ['fuzz a.spv -o b.spv --pin-inputs', { 'b.inputs.json': overriding }],
  ['fuzz grey.spv -o b.spv', { 'b.facts': stored('seeds/sum.facts') }],
  ['fuzz a.spv -o a.spvasm', {}],
  ['fuzz a.spv -o grey.spv --donors grey.spv', {}],
  ['fuzz a.spv -o bug.spv', repro],
  ['shrink a.spv bug.transformations -o test.sh -- ./test.sh', repro],
  ['shrink a.spv bug.transformations -o bug.spv -- ./test.sh', repro],
  ['reduce a.spv -o test.sh -- sh test.sh', {}],
  ['run grey.spv --png grey.spv', {}],
  ['grey.spv --replay=bug.transformations -o bug.spv --any-seed', { ...repro, 'bug.spv': GREY }],
  ['campaign --target spirv-opt --runs 1 --out docs', { 'docs/summary.md': 'mine' }],
  ['campaign --target spirv-opt --runs 1 --out app', { 'app/state/drafts/letter': 'mine' }],
])('`%s` is refused, and changes nothing', (line, files) => {
  const { run, contents } = setUp(files);
  const before = contents();
  expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(/choose another/) });
  expect(contents()).toEqual(before);
});

test('random commands change no input and no bystander, except a file that they name as the output', () => {
  const files = {
    ...repro,
    'a.inputs.json': overriding,
    'a-0.spv': GREY,
    '0.spv': GREY,
    'notes.transformations': 'my notes',
    'out.inputs.json': overriding,
    'grey.transformations_json': 'more notes',
    'out.facts': 'yet more',
    'summary.md': 'mine',
    'try0000.spv': GREY,
    'list.json': '[{"seed": "a.spv", "case": "bug.transformations"}]',
  };
  const stems = ['a', 'a-0', 'bug', 'grey', 'notes', 'out', 'new'];
  const output = fc.constantFrom(
    ...Object.keys(files),
    'test.sh',
    'a.facts',
    ...stems.flatMap((stem) => [stem, `${stem}.spv`, `${stem}.spvasm`]),
  );
  const command = fc.constantFrom(
    'fuzz a.spv --length 3 --pin-inputs --donors grey.spv -o OUT',
    'fuzz grey.spv --length 3 -o OUT',
    'fuzz a.spv grey.spv --length 3 --count 2 --out .',
    'replay a.spv bug.transformations -o OUT',
    'replay --batch list.json --out .',
    'grey.spv --replay=bug.transformations --any-seed -o OUT',
    'shrink a.spv bug.transformations --temp-prefix try -o OUT -- ./test.sh',
    'reduce grey.spv --step-limit 2 -o OUT -- ./test.sh',
    'render-red grey.spv -o OUT',
    'run grey.spv --png OUT',
    'campaign --target spirv-opt --runs 1 --corpus grey.spv --out .',
  );
  let successes = 0;
  const property = fc.property(command, output, (line, named) => {
    const { run, contents } = setUp(files);
    const before = contents();
    if (run(line.replace('OUT', named)).status === 0) successes++;
    const isInput = line.split(/[ =]/).includes(named) && !line.startsWith(named);
    if (line.includes('OUT') && !isInput) delete before[named];
    expect(contents()).toMatchObject(before);
  });
  fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
  expect(successes).toBeGreaterThan(2);
});

test('our own outputs are replaced, side files and all', () => {
  const { folder, run, outputsOf } = setUp();
  for (const shader of ['a.spv', 'grey.spv']) {
    expect(run(`fuzz ${shader} -o out.spv --only split_block`).status).toBe(0);
    expect(outputsOf('out.spv')).toEqual(outputsOf(shader));
  }
  expect(existsSync(join(folder, 'out.facts'))).toBe(false);
  rmSync(join(folder, 'out.spv'));
  expect(run('fuzz a.spv -o out.spv').status).toBe(0);
});

test('a folder holds the variants of one run', () => {
  const { folder, run, contents } = setUp();
  const fuzz = (flags: string) => run(`fuzz grey.spv --out many --length 5 ${flags}`).status;
  fuzz('--count 3 --seed 1');
  const before = contents();
  expect([fuzz('--count 3 --seed 1'), fuzz('--count 2 --seed 1'), fuzz('--count 4 --seed 2')]).toEqual([0, 2, 2]);
  expect(contents()).toEqual(before);
  expect(fuzz('--count 1 --seed 2 --overwrite')).toBe(0);
  expect(readdirSync(join(folder, 'many')).sort()).toEqual([
    'grey-0.inputs.json',
    'grey-0.spv',
    'grey-0.transformations',
  ]);
});

test('a case that cannot be replayed leaves no variant of an earlier run under its name', () => {
  const listOf = (...cases) => JSON.stringify(cases.map((name) => ({ seed: 'grey.spv', case: name })));
  const { folder, run } = setUp({
    none: '',
    'good.json': listOf('none', 'none'),
    'bad.json': listOf('absent', 'none'),
  });
  expect(run('replay --batch good.json --out many').status).toBe(0);
  expect(run('replay --batch bad.json --out many --overwrite').status).toBe(2);
  expect(readdirSync(join(folder, 'many')).sort()).toEqual(['1.inputs.json', '1.spv', '1.transformations']);
});

test('a file in the way that cannot be read is named, with the cause', () => {
  const { folder, run } = setUp();
  // Not even root can read it.
  symlinkSync('/proc/self/mem', join(folder, 'out.facts'));
  expect(run('fuzz grey.spv -o out.spv --seed 1')).toMatchObject({
    status: 2,
    stderr: 'spvmorph: out.facts: cannot read: i/o error\n',
  });
});

test('out.1 and out.2 have a sequence each', () => {
  const { folder, run } = setUp();
  for (const length of [1, 2]) run(`fuzz a.spv -o out.${length} --only split_block --length ${length}`);
  expect([1, 2].map((length) => readSequence(join(folder, `out.${length}.transformations`)).entries.length)).toEqual([
    1, 2,
  ]);
});

describe('a variant gives what its seed gives', () => {
  test('for every shader of the corpus, with the files that fuzz writes', () => {
    const { folder, run } = setUp();
    cpSync(builtInCorpusFolder(), join(folder, 'corpus'), { recursive: true });
    run(
      'fuzz corpus --count 83 --out out --seed 1 --length 40 --only add_dead_block,wrap_region_in_loop,replace_constant_with_uniform,add_entry_point',
    );
    const variants = readdirSync(join(folder, 'out')).filter((name) => name.endsWith('.spv'));
    expect(variants).toHaveLength(83);
    for (const name of variants)
      expect(execute(join(folder, 'out', name)), name).toEqual(
        execute(join(folder, 'corpus', name.replace(/-\d+\.spv/, '.spv'))),
      );
  });

  test.each(['', '--pin-inputs'])('where the inputs override a fact, after fuzz %s, replay and shrink', (flag) => {
    const { run, outputsOf } = setUp({
      'a.inputs.json': overriding,
      'test.sh': '#!/bin/sh\n[ $(wc -c < $1) -gt 600 ]\n',
    });
    run(
      `fuzz a.spv -o b.spv --seed 1 --length 30 --only replace_constant_with_uniform${flag && `,select_on_predicate ${flag}`}`,
    );
    run('replay a.spv b.transformations -o c.spv');
    run('shrink a.spv b.transformations -o d.spv -- ./test.sh');
    for (const name of ['b.spv', 'c.spv', 'd.spv']) expect(outputsOf(name)).toEqual(outputsOf('a.spv'));
  });

  test("as a sequence's record covers its facts and inputs", () => {
    const { folder, run, write } = setUp();
    run('fuzz a.spv -o b.spv --seed 1 --only select_on_predicate');
    const replayed = () => run('replay a.spv b.transformations -o c.spv');
    write('a.inputs.json', '{"version": 1, "buffers": [{"binding": 1, "data": [{"i32": [77]}]}]}');
    expect(replayed()).toMatchObject({ status: 2, stderr: expect.stringContaining('wrong inputs') });
    for (const name of ['a.inputs.json', 'a.facts']) rmSync(join(folder, name));
    expect(replayed()).toMatchObject({ status: 2, stderr: expect.stringContaining('wrong facts') });
  });
});

describe('traps', () => {
  test("--range 0 applies nothing, and spirv-fuzz's --replay-range=0 everything", () => {
    const { run, contents } = setUp(repro);
    run('replay a.spv bug.transformations --range 0 -o none.spv');
    run('a.spv --replay=bug.transformations --replay-range=0 -o all.spv');
    expect(contents()).toMatchObject({
      'none.spv': contents()['a.spv'],
      'all.spv': stored('variant.spv').toString('base64'),
    });
  });

  test('-o x.spvasm writes assembly', () => {
    const { folder, run } = setUp(repro);
    run('replay a.spv bug.transformations -o x.spvasm');
    const words = assembleText(readFileSync(join(folder, 'x.spvasm'), 'utf8'));
    expect(Buffer.from(words.buffer).subarray(20)).toEqual(stored('variant.spv').subarray(20));
  });

  test.each(['replay - x.transformations -o -', '- --replay=x.transformations -o -'])(
    '- is standard input and output in `%s`',
    (line) => {
      const { folder, run, contents } = setUp();
      run('fuzz grey.spv -o x.spv');
      const before = contents();
      const { stdout } = spawnSync(process.execPath, [binary, ...line.split(' ')], {
        cwd: folder,
        input: Buffer.from(GREY.buffer),
      });
      expect([stdout.toString('base64'), contents()]).toEqual([before['x.spv'], before]);
    },
  );

  test('what is nested 10,000 deep is refused', () => {
    const types = Array.from({ length: 10_000 }, (_, at) => `%t${at + 1} = OpTypeStruct %t${at}`).join('\n');
    const deep = `OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%t0 = OpTypeFloat 32\n${types}`;
    const { run } = setUp({
      'deep.spvasm': deep,
      'deep.json': `{"transformation": ${'['.repeat(10_000)}${']'.repeat(10_000)}}`,
    });
    expect(run('fuzz deep.spvasm -o x.spv').stderr).toBe(
      'spvmorph: deep.spvasm: types may be nested at most 512 deep\n',
    );
    expect(run('replay a.spv deep.json -o x.spv').stderr).toBe(
      'spvmorph: deep.json: JSON may be nested at most 100 deep\n',
    );
  });

  test("a file name's escape bytes do not reach the terminal", () => {
    const name = 'bad\u001b[2J.spv';
    const { run } = setUp({ [name]: 'x' });
    for (const line of [`fuzz ${name} -o x.spv`, 'fuzz . --count 1 --out out'])
      expect(run(line).stderr).toMatch(/bad\?\[2J\.spv/);
  });
});
