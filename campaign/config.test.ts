import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { configJsonSchema, parseShard, settingsOf } from './config.ts';

function configFile(content: unknown): string {
  const path = join(scratchFolder(), 'config.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

function codeBlocks(page: string, language: string): string[] {
  const text = readFileSync(packagePath('docs', page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, block]) => block);
}

test('flags override the file, and paths start from its folder', () => {
  const targets = ['spirv-opt', { name: 'slow', target: 'cmd:cc {in}', timeout: '1m', memory: '1G' }];
  const config = configFile({ targets, corpus: ['a', 'b'], time: '8h', timeout: 2, seed: 1, jobs: 4 });
  expect(settingsOf({ config })).toMatchObject({
    corpus: [join(config, '../a'), join(config, '../b')],
    time: 8 * 3_600_000,
    targets: [{ timeMs: 2000 }, { name: 'slow', timeMs: 60_000, memoryBytes: 2 ** 30, cwd: join(config, '..') }],
  });
  expect(settingsOf({ config, runs: 5, seed: 2, jobs: undefined, timeout: 100, target: ['slow'] })).toMatchObject({
    time: undefined,
    runs: 5,
    seed: 2,
    jobs: 4,
    targets: [{ name: 'slow', timeMs: 100 }],
  });
});

test.each([
  ['{', 'broken JSON'],
  ['{\n  "jobs": 2,\n}', 'on line 3'],
  [{ formatVersion: '1' }, 'formatVersion: expected the number 1'],
  [[], 'expected object'],
  [{ taregts: [] }, 'Unrecognized key: "taregts"'],
  [{ time: 'soon' }, 'time: it takes a duration'],
  [{ runs: -1 }, 'runs: Too small'],
  [{ targets: [{ target: 'spirv-opt', args: '-O' }] }, 'targets[0].args: expected array'],
  [{ targets: [{ target: 'spirv-opt', memory: 'lots' }] }, 'targets[0].memory: it takes a size'],
  [{ targets: [{ name: 'x' }] }, 'targets[0].target: expected a string or a list'],
  [{ targets: [{ target: ['cmd:cp {in} {out}', 'spirv-opt'] }] }, 'link 2 of a chain must be a command'],
  [{ targets: [{ target: ['cmd:cp {in} {out}', 'cmd:true'] }] }, 'the command needs {in}'],
  [{ targets: [{ target: ['cmd:cp {in} {out}'], args: ['-v'] }] }, 'a chain takes no "args"'],
  [{ targets: [{ target: ['cmd:run {in} {inputs} {outputs}', 'cmd:cat {in}'] }] }, 'only the last command'],
  [{ targets: ['cmd:run {in} {outputs}'] }, 'needs {inputs}'],
  [{ targets: ['cmd:cc {in} {out} {out.glsl}'] }, 'writes one file'],
  [{ targets: [{ target: 'naga', skip: ['('] }] }, 'targets[0].skip[0]'],
  [{ targets: [{ target: 'naga', dialect: 'msl' }] }, 'targets[0].dialect'],
  [{ targets: ['gcc'] }, '"gcc" is no target'],
  [{ only: ['nothing'] }, 'only[0]: there is no transformation "nothing"'],
  [{ signatures: [{ pattern: '(' }] }, 'signatures[0].pattern: Invalid regular expression'],
  [{ formatVersion: 2 }, 'needs a newer spvmorph'],
])('%j is refused', (content, cause) => {
  const config = configFile(content);
  expect(() => settingsOf({ config })).toThrow(`${config}: `);
  expect(() => settingsOf({ config })).toThrow(cause);
});

test('shards may be counted from 0 or from 1', () => {
  const indexes = (...texts: string[]) => texts.map((text) => parseShard(text).index).sort();
  expect([indexes('1/3', '2/3', '3/3'), indexes('0/3', '1/3', '2/3')]).toEqual([
    [0, 1, 2],
    [0, 1, 2],
  ]);
  for (const text of ['4/3', '1/0', '0/0', '1', 'a/b']) expect(() => parseShard(text)).toThrow('--shard takes');
});

test("the manual's config is valid, and its table has every key", () => {
  const [example] = codeBlocks('campaigns.md', 'json');
  expect(settingsOf({ config: configFile(example) }).targets.length).toBeGreaterThan(1);
  const manual = readFileSync(packagePath('docs', 'campaigns.md'), 'utf8');
  const { properties } = configJsonSchema() as { properties: object };
  expect(Object.keys(properties).filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});

test("the manual's chain is valid", () => {
  const [example] = codeBlocks('targets.md', 'json');
  expect(settingsOf({ config: configFile(example) }).targets[0].chain).toHaveLength(3);
});

test.each([0, 1])("the manual's workflow %i passes actionlint", (at) => {
  const input = codeBlocks('nightly.md', 'yaml')[at];
  expect(input).toContain('spvmorph campaign');
  expect(spawnSync(requireTool('actionlint'), ['-'], { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
