import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { subjectOf } from '../judge/outcome.ts';
import { checkReported } from '../judge/reported-outputs.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import { everythingIn, findingsIn, plantedFolder, writeCompiler } from '../test-support/campaigns.ts';
import { binary, spvmorph } from '../test-support/cli.ts';
import { examinerFor, script, subjectFor, subjectShowing } from '../test-support/examining.ts';
import { drawPrograms } from '../test-support/programs.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const sum = subjectShowing('%result = OpFAdd %float %x %seven');
const command = (text: string, words: string) => `cmd:${quote(script(text))} ${words}`;
const tool = (name: string) => quote(requireTool(name));
const MATRICES = '--corpus seeds --only add_type_matrix --length 1 --runs 2 --jobs 1 --seed 1 --out out'.split(' ');
const COPY = 'cmd:cp {in} {out}';
const MISCOMPILE = `${tool('spirv-dis')} "$1" | sed s/OpFAdd/OpFSub/ | ${tool('spirv-as')} --target-env spv1.0 - -o`;
const RUN = `${quote(process.execPath)} ${quote(binary)} run "$1" --inputs "$2" --json`;

const named = (name: string) =>
  subjectFor({ ...sum.seed, words: assemble(disassemble(sum.words).replace('"main"', JSON.stringify(name))) });

test('a command is told the stage, the entry point, the seed and the inputs', async () => {
  const seed = named('paint');
  const target = examinerFor(
    command('echo "$2 $3 $(wc -c < "$4")"; cat "$5"', '{in} {stage} -e={entry} {seed} {inputs}'),
  );
  const { printed } = await target.examine({ ...seed, words: named('a longer name').words }, []);
  expect(printed).toBe(`frag -e=paint ${seed.words.byteLength}\n${seed.references[0].inputsJson()}`);
});

test("a shell's variable is no placeholder", async () => {
  const target = examinerFor(`cmd:sh -c 'stage=own; echo $\{stage}' {in}`);
  expect(await target.examine(sum, [])).toMatchObject({ printed: 'own\n' });
});

test.each([
  ['cmd:echo {in} {entry}', '--version'],
  ["cmd:sh -c 'echo {entry}' {in}", 'a; exit 3'],
])("`%s` is not run with an entry point's name of `%s`", async (target, name) => {
  expect(await examinerFor(target).examine(named(name), [])).toMatchObject({ kind: 'skip' });
});

test('a command with {inputs} is not run on a module that has none', async () => {
  const outcome = await examinerFor('cmd:cat {in} {inputs}').examine({ ...sum, references: [] }, []);
  expect(outcome).toMatchObject({ kind: 'skip' });
});

test("a failure that matches one of a target's patterns is a skip", async () => {
  const crash = command('echo "too many registers"; kill -ABRT $$', '{in}');
  expect(await examinerFor(crash, { skip: ['stack'] }).examine(sum, [])).toMatchObject({ kind: 'crash' });
  expect(await examinerFor(crash, { skip: ['stack', '^too many'] }).examine(sum, [])).toEqual({
    kind: 'skip',
    reason: 'it matches the pattern ^too many',
  });
});

test("a refusal of what is outside a target's dialect is a skip, and a crash on it is not", async () => {
  const outside = subjectShowing('%result = OpQuantizeToF16 %float %x');
  const kindOf = async (text, subject) =>
    (await examinerFor(command(text, '{in}'), { dialect: 'wgsl' }).examine(subject, [])).kind;
  expect([await kindOf('exit 1', sum), await kindOf('exit 1', outside)]).toEqual(['error', 'skip']);
  expect(await kindOf('echo oh; kill -ABRT $$', outside)).toBe('crash');
});

test('a chain may go through source code and past a checker', async () => {
  const chain = examinerFor([
    `cmd:${tool('spirv-val')} {in}`,
    `cmd:${tool('spirv-cross')} {in} --vulkan-semantics --output {out.glsl}`,
    `cmd:${tool('glslangValidator')} -V -S {stage} {in} -o {out}`,
  ]);
  expect(await chain.examine(sum, [])).toMatchObject({ kind: 'pass', compared: true });
});

test('a bad output counts, whatever later links make of it', async () => {
  const wrong = command(`${MISCOMPILE} "$2"`, '{in} {out}');
  const outcomeOf = (...chain) => examinerFor(chain).examine(sum, []);
  expect(await outcomeOf(COPY, wrong, 'cmd:cp {seed} {out} --suffix={in}')).toMatchObject({ kind: 'wrong-result' });
  expect(await outcomeOf(command('echo text > "$2"', '{in} {out}'), 'cmd:false {in}')).toMatchObject({
    kind: 'invalid-output',
  });
  expect(await outcomeOf('cmd:true {in} {out}', COPY)).toMatchObject({ signature: 'no output file' });
});

test('a campaign blames the link, gives a command for it alone, and publishes no secret of any link', () => {
  const cwd = plantedFolder([]);
  writeCompiler(cwd, [['OpTypeMatrix', 'echo "fatal: $3 $KEY"; exit 1']], 'back-end');
  const target = ['cmd:./cc {in} {out} --password quince-word', 'cmd:./back-end {in} {out} --token=damson-token', COPY];
  writeFileSync(join(cwd, 'config.json'), JSON.stringify({ targets: [{ target, env: { KEY: 'medlar-key' } }] }));
  const { status, stdout, stderr } = spvmorph(cwd, ['campaign', '--config', 'config.json', ...MATRICES]);
  expect(status).toBe(1);
  expect(stdout + stderr + everythingIn(join(cwd, 'out'))).not.toMatch(/quince|damson|medlar/);
  const [finding, ...others] = findingsIn(join(cwd, 'out'));
  expect([finding.pass, others]).toEqual(['link-2:back-end', []]);
  expect(finding.command).not.toContain('&&');
  expect(spawnSync('sh', ['-c', finding.command], { cwd: finding.folder, encoding: 'utf8' }).stdout).toContain('fatal');
  expect(readFileSync(join(finding.folder, 'README.md'), 'utf8')).toContain('`link-2:back-end` is the first link');
  expect(spvmorph(cwd, ['repro', finding.folder, '--config', 'config.json']).status).toBe(1);
  writeCompiler(cwd, [], 'back-end');
  expect(spvmorph(cwd, ['repro', finding.folder, '--config', 'config.json']).status).toBe(0);
});

test("a runner's outputs are compared", async () => {
  const outcomeOf = (text) => examinerFor(command(text, '{in} {inputs} {outputs}')).examine(sum, []);
  expect(await outcomeOf(`${RUN} > "$3"`)).toMatchObject({ kind: 'pass', compared: true });
  expect(await outcomeOf(`${MISCOMPILE} "$1.spv"; set "$1.spv" "$2" "$3"; ${RUN} > "$3"`)).toMatchObject({
    kind: 'wrong-result',
  });
  expect(await outcomeOf('true')).toMatchObject({ kind: 'invalid-output' });
});

function outcomeOfReport(report, { references } = sum) {
  const text = typeof report === 'string' ? report : JSON.stringify({ results: [{ outputs: report }] });
  return checkReported({ printed: '', reports: [Buffer.from(text)] }, references.slice(0, 1));
}
const inText = (outputs: string) => JSON.stringify({ results: [{ outputs }] });

test('the text of `run` is read back to the same numbers, also with a BOM and CRLF', () => {
  for (const subject of drawPrograms(25).map(subjectOf)) {
    const text = subject.references[0].describe().replaceAll('\n', '\r\n');
    expect(outcomeOfReport(`\ufeff${inText(text)}`, subject)).toMatchObject({ kind: 'pass', compared: true });
  }
});

test('a report may give words, or leave an output out, but must be whole and well formed', () => {
  const [reference] = sum.references;
  const words = [...new Uint32Array(reference.expected.get('location 1').slice().buffer)];
  expect(outcomeOfReport({ 'location 1': words })).toMatchObject({ kind: 'pass', compared: true });
  expect(outcomeOfReport({ 'location 1': words.with(0, 1) })).toMatchObject({ kind: 'wrong-result' });
  expect(outcomeOfReport({})).toMatchObject({ kind: 'pass', compared: false });
  for (const report of ['{', '{}', { 'location 1': [-1] }, inText(reference.describe().replace(/\n.*$/, ''))])
    expect(outcomeOfReport(report)).toMatchObject({ kind: 'invalid-output' });
});

test('an exported test of a command with other placeholders goes through `repro`, and a folder keeps its dialect', () => {
  const cwd = plantedFolder([['OpTypeMatrix', 'echo "fatal: $3"; exit 1']]);
  const campaign = (dialect: string) => {
    writeFileSync(
      join(cwd, 'config.json'),
      JSON.stringify({ targets: [{ target: 'cmd:./cc {in} {out} {stage}', dialect }] }),
    );
    return spvmorph(cwd, ['campaign', '--config', 'config.json', ...MATRICES, '--reduce-calls', '0']);
  };
  campaign('wgsl');
  spvmorph(cwd, ['export', findingsIn(join(cwd, 'out'))[0].folder, '--format', 'vitest', '-o', 'bug.test.ts']);
  expect(readFileSync(join(cwd, 'bug.test.ts'), 'utf8')).toContain("'repro'");
  expect(campaign('spir-v').stderr).toContain('differs in its dialects');
});

test('a picture that a runner cuts short is filed as text alone', () => {
  const failure = outcomeOfReport({ 'location 1': [7] });
  expect(failure.kind).toBe('wrong-result');
  expect(Object.keys(failure.files())).toEqual(['expected.txt', 'actual.txt', 'outputs.json']);
});
