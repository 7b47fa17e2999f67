// Runs the manual's examples as a reader would, with short budgets.
import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { settingsOf } from '../campaign/config.ts';
import { readKnown, slipIn } from '../campaign/findings/known.ts';
import { builtInCorpusFolder } from '../corpus/shader.ts';
import { packagePath } from '../files/package-root.ts';
import { findingsIn } from '../test-support/campaigns.ts';
import { binary } from '../test-support/cli.ts';
import { softwareIcds } from '../test-support/drivers.ts';

const folder = mkdtempSync(join(tmpdir(), 'spvmorph-manual-'));
const seed = join(builtInCorpusFolder(), 'flat-gradient.spv');
const PATH = [join(folder, 'bin'), dirname(process.execPath), process.env.PATH].join(':');
const SHORT = '--runs 1 --corpus shaders --seed 1 --only split_block --length 2 --reduce-calls 2 --jobs 1';

const read = (page: string) => readFileSync(packagePath(page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, 'gm'))].map(([, text]) => text);
const write = (name: string, text: string) => {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text, { mode: 0o755 });
};
const sh = (script: string, env = {}) =>
  spawnSync('sh', ['-ec', script], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, PATH, HOME: folder, ...env },
  });

beforeAll(() => {
  const hasGrown = (file: string) => `[ $(wc -c < "${file}") -gt ${readFileSync(seed).length} ]`;
  write('bin/spvmorph', `#!/bin/sh\nexec '${process.execPath}' '${binary}' "$@"\n`);
  write(
    'bin/mycc',
    `#!/bin/sh\nif ${hasGrown('$1')}; then echo "fatal: too big" >&2; exit 1; fi\nif [ -n "$3" ]; then cp "$1" "$3"; else cat "$1"; fi\n`,
  );
  write('bin/mylink', '#!/bin/sh\ncat > "$2"\n');
  write('is-interesting.sh', `#!/bin/sh\nfor last; do :; done\n${hasGrown('$last')}\n`);
  write('nightly.json', JSON.stringify({ targets: ['cmd:mycc {in} -o {out}'] }));
  write('list.json', '[{"seed": "blur.spv", "case": "out.transformations"}]');
  write('archive/list.json', '[{"seed": "../blur.spv", "case": "../input.transformations"}]');
  write('known.json', '[]');
  write('package.json', '{"type": "module"}');
  for (const name of ['shaders', 'node_modules']) mkdirSync(join(folder, name));
  for (const name of ['blur.spv', 'crash.spv', 'seed.spv', 'shader.spv', 'shaders/blur.spv'])
    copyFileSync(seed, join(folder, name));
  symlinkSync(packagePath(), join(folder, 'node_modules', 'spvmorph'));
  for (const name of ['fast-check', 'vitest'])
    symlinkSync(packagePath('node_modules', name), join(folder, 'node_modules', name));
  sh(
    `spvmorph fuzz blur.spv -o out.spv --seed 1 --length 9; cp out.transformations input.transformations; spvmorph campaign --config nightly.json --out found --exit-zero ${SHORT}`,
  );
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test.each([
  'README.md',
  ...['commands', 'campaigns', 'triage', 'shrinking', 'vulkan', 'vulkan-compile', 'programs'].map(
    (name) => `docs/${name}.md`,
  ),
])('the commands of %s run', (page) => {
  const lines = blocksOf(page, 'sh').flatMap((block) =>
    block.split('\n').filter((line) => /^(spvmorph|protoc) /.test(line) && !line.includes(' FINDING ')),
  );
  expect(lines.length).toBeGreaterThan(1);
  for (const line of lines) {
    const isCampaign = line.startsWith('spvmorph campaign');
    const words = line
      .replace(/ +#.*/, '')
      .replace(/--(time|runs) \w+/, '')
      .replace('--count 1000', '--count 2')
      .replace(/vulkan:\S+/, `vulkan:${softwareIcds()[0]}`)
      .replace(/(?<!--out) out(?=\/findings| )/g, ' found')
      .replace('/ID', `/${findingsIn(join(folder, 'found'))[0].id}`);
    const { status, stderr } = sh(
      isCampaign ? `rm -rf ${/--out (\S+)/.exec(words)[1]}; ${words} ${SHORT} --seed 2` : words,
    );
    expect(status, `${line}\n${stderr}`).toBeLessThan(/^spvmorph (campaign|check|repro|report)/.test(line) ? 2 : 1);
  }
});

test("the library's examples run", () => {
  const programs = blocksOf('docs/library.md', 'js');
  expect(programs.length).toBeGreaterThan(3);
  for (const program of programs) {
    write('example.js', program);
    expect(sh('node example.js')).toMatchObject({ status: 0, stderr: '' });
  }
});

test("the README's test finds a miscompilation, and type-checks with fast-check 4 and 5", () => {
  write('user.test.ts', blocksOf('README.md', 'ts')[0]);
  // Once a shader has a constant condition, its sums become differences.
  const compiler = `export async function compile(binary: Uint8Array): Promise<Uint32Array> {
    const words = new Uint32Array(binary.slice().buffer);
    return words.includes(0x3_0029) ? words.map((word) => (word === 0x5_0081 ? 0x5_0083 : word === 0x5_0085 ? 0x5_0081 : word)) : words;
  }`;
  write('my-compiler.ts', compiler);
  const { status, stdout, stderr } = sh(
    `node '${packagePath('node_modules', 'vitest', 'vitest.mjs')}' run --root . user.test.ts`,
    { NO_COLOR: '1' },
  );
  expect([status, stdout + stderr]).toEqual([
    1,
    expect.stringMatching(/variant of [12] steps?[\s\S]*does not compute what its input does/),
  ]);
  for (const copy of ['fast-check', 'fast-check-5']) {
    const paths = {
      'fast-check': [
        packagePath(
          'node_modules',
          copy,
          JSON.parse(read(`node_modules/${copy}/package.json`)).exports['.'].import?.types ?? 'lib/fast-check.d.ts',
        ),
      ],
    };
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      target: 'esnext',
      noEmit: true,
      skipLibCheck: true,
      paths,
    };
    write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['user.test.ts'] }));
    expect(sh(`node '${packagePath('node_modules', 'typescript', 'bin', 'tsc')}'`)).toMatchObject({
      status: 0,
      stdout: '',
    });
  }
});

test('the config and the known bugs are read', () => {
  write('config.json', blocksOf('docs/campaigns.md', 'json')[0]);
  write('bugs.json', blocksOf('docs/triage.md', 'json')[0]);
  expect(settingsOf({ config: join(folder, 'config.json') }).targets).toHaveLength(3);
  expect(readKnown(join(folder, 'bugs.json')).map(slipIn)).toEqual([undefined, undefined]);
});

test('the crontab works with nothing but its own PATH, and prints the log of a night with a bug', () => {
  const [path, entry] = blocksOf('docs/nightly.md', 'crontab')[0].split('\n');
  const command = entry.split(' ').slice(5).join(' ').replace('\\%', '%').replace('--time 8h', SHORT);
  symlinkSync('.', join(folder, 'fuzz'));
  const env = { HOME: folder, PATH: path.replace('PATH=/usr/local/bin', join(folder, 'bin')) };
  expect(spawnSync('/bin/sh', ['-c', command], { env, encoding: 'utf8' }).stdout).toContain('1 new bug');
});

test('in the pipeline, a failure of the first program is seen', () => {
  const [target] = /cmd:bash[^`]*/.exec(read('docs/targets.md'));
  sh(`spvmorph campaign --target "$TARGET" --out piped --exit-zero ${SHORT}`, { TARGET: target });
  expect(findingsIn(join(folder, 'piped'))).toMatchObject([{ kind: 'error', signature: 'fatal: too big' }]);
});

test('every link between the pages leads somewhere', () => {
  const pages = [
    'README.md',
    ...readdirSync(packagePath('docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
  ];
  const slugsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, slug]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(packagePath(target)) && (!slug || slugsOf(target).includes(slug)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
