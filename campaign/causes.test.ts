// One finding for each cause, on this night and the next, against a compiler with known answers.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildPlantedCompiler } from '../bench/planted-rules/build.ts';
import { findingsIn, summaryIn } from '../test-support/campaigns.ts';
import { spvmorph } from '../test-support/cli.ts';
import { runReadme, writeShader } from '../test-support/planted-rules.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const folder = mkdtempSync(join(tmpdir(), 'spvmorph-test-'));
const [SHIFT, CHAIN, CASE, CRASH] = [
  'sdiv-to-shift',
  'subtract-chain-sign',
  'negative-case-truncated',
  'segv-oblong-outer-product',
];
const SIGNATURES = {
  shift: 'wrong result: OpSDiv becomes OpShiftRightArithmetic, with a constant',
  chain: 'wrong result: OpISub is altered, with OpISub, a constant',
  switch: 'wrong result: OpSwitch is altered',
  crash: 'SIGSEGV, with OpOuterProduct',
};
let program: string;
const target = (...rules: string[]) => `cmd:${program} --rules=${rules} {in} {out}`;
const check = (shaders: string, out: string, ...flags: string[]) =>
  spvmorph(folder, ['check', shaders, '--out', out, '--jobs', '1', ...flags]);
const findings = (out: string) => findingsIn(join(folder, out));
const signatures = (out: string) =>
  findings(out)
    .map(({ signature }) => signature)
    .sort();

beforeAll(() => {
  program = buildPlantedCompiler(join(folder, 'cc'));
  const first = join(folder, 'first');
  writeShader(first, 'a', 'row.x = x / 16;');
  writeShader(first, 'b', 'for (int k = 0; k <= i; k++) row.y += (x - k) / 32 * 3;');
  // The common bug is in every shader that has a rare one.
  writeShader(first, 'c', 'row.x = x / 64; row.z = 7 - (i - 2); switch (x | 2) { case -21: row.w = 1; }');
  writeShader(first, 'd', 'row.xy = ivec2(outerProduct(vec2(x), vec3(i))[2]);');
  const second = join(folder, 'second');
  writeShader(second, 'e', 'if (i == 3) row = ivec4(float(x / 128) * 2.0);');
  writeShader(second, 'f', 'if (9 - (x - 5) > 30) row.x = 1; row.y = int(outerProduct(vec4(x), vec2(i))[0].x) * 0;');
  writeShader(second, 'g', 'row.x = abs(9 - (x - 5));');
  check('first', 'night-1', '--target', target(SHIFT, CHAIN, CASE, CRASH));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('each cause has one finding, also one that only ever comes with another', () => {
  expect(signatures('night-1')).toEqual(Object.values(SIGNATURES).sort());
  expect(findings('night-1').find(({ signature }) => signature === SIGNATURES.shift)?.hits).toBe(3);
  expect(summaryIn(join(folder, 'night-1'))).toMatchObject({ unattributed: 0, unfiled: [], newFindings: 4 });
});

test('a wrong result comes down to one invocation and one number, and its README alone shows it', () => {
  const { folder: path, reducedInstructions } = findings('night-1').find(
    ({ signature }) => signature === SIGNATURES.shift,
  );
  const text = (name: string) => readFileSync(join(path, name), 'utf8');
  expect(reducedInstructions).toBeLessThanOrEqual(40);
  expect(text('reduced.spvasm')).toContain('LocalSize 1 1 1');
  expect(JSON.parse(text('reduced.inputs.json')).workgroups).toEqual([1, 1, 1]);
  expect(text('README.md')).toMatch(
    /The first value that goes wrong is `%\w+ = OpSDiv .*`\. It should be -?\d, and is -\d\./,
  );
  expect(runReadme(path)).toEqual({ status: 1, output: expect.stringMatching(/^< .*\n---\n> .*-\d/m) });
});

test('known bugs stay known in other shaders', () => {
  const same = target(SHIFT, CHAIN, CASE, CRASH);
  spvmorph(folder, ['known', 'night-1', '--known', 'known.json']);
  const { status } = check('second', 'night-2', '--target', same, '--known', 'known.json');
  expect([status, signatures('night-2')]).toEqual([0, [SIGNATURES.crash, SIGNATURES.chain, SIGNATURES.shift]]);
});

test('repro tells a fixed bug from another that its variant has too', () => {
  const { stdout } = spvmorph(folder, ['repro', 'night-1', '--json', '--target', target(SHIFT)]);
  const still = JSON.parse(stdout).filter(({ status }) => status === 'still-there');
  expect(still).toMatchObject([{ signature: SIGNATURES.shift }]);
});

test('a compiler that numbers its ids afresh has the same causes', () => {
  const script = `"${program}" --rules=${SHIFT},${CHAIN} "$1" "$2" && exec "${requireTool('spirv-opt')}" --compact-ids "$2" -o "$2"`;
  writeFileSync(join(folder, 'renumbering'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  check('first/c.spv', 'renumbered', '--target', 'cmd:./renumbering {in} {out}');
  expect(signatures('renumbered')).toEqual([SIGNATURES.chain, SIGNATURES.shift]);
});

test('only what the baseline does not have is a regression', () => {
  const base = target(SHIFT, CASE, CRASH);
  const { status, stdout } = check(
    'first',
    'changed',
    '--target',
    target(SHIFT, CASE, CRASH, CHAIN),
    '--baseline',
    base,
  );
  // The baseline's own bugs get little time, so on a busy machine one of them may stay unexamined.
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^1 regression, [23] in the baseline too/)]);
  expect(findings('changed').filter(({ regression }) => regression)).toMatchObject([{ signature: SIGNATURES.chain }]);
  expect(readFileSync(join(folder, 'changed', 'junit.xml'), 'utf8').match(/<failure/g)).toHaveLength(1);

  const campaign = [
    'campaign',
    '--corpus',
    'first/a.spv',
    '--runs',
    '2',
    '--length',
    '5',
    '--out',
    'same',
    '--seed',
    '1',
  ];
  expect(spvmorph(folder, [...campaign, '--target', base, '--baseline', base]).status).toBe(0);
  expect(new Set(findings('same').map(({ regression }) => regression))).toEqual(new Set([false]));
});

test('a baseline that fails on everything excuses nothing, and one of another type is refused', () => {
  writeFileSync(join(folder, 'broken'), '#!/bin/sh\nkill -SEGV $$\n', { mode: 0o755 });
  const flags = [
    'campaign',
    '--corpus',
    'first/d.spv',
    '--time',
    '1s',
    '--target',
    target(CRASH),
    '--out',
    'broken-base',
  ];
  expect(spvmorph(folder, [...flags, '--baseline', 'cmd:./broken {in}'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('its baseline is out of order'),
  });
  expect(spvmorph(folder, [...flags, '--baseline', 'spirv-opt']).stderr).toContain('another build of the same tool');
});

test('the next nights say what is new, still there, fixed and back again', () => {
  writeShader(join(folder, 'idle'), 'idle', 'row.x = x;');
  const night = (out: string, previous: string, shaders: string, ...rules: string[]) => {
    const { status } = check(shaders, out, '--target', target(...rules), '--previous', previous);
    const statuses = Object.fromEntries(findings(out).map(({ signature, status: own }) => [signature, own]));
    return {
      status,
      statuses,
      fixed: summaryIn(join(folder, out))
        .previous?.fixed.map(({ signature }) => signature)
        .sort(),
    };
  };
  expect(night('mended', 'night-1', 'idle', SHIFT, CASE)).toEqual({
    status: 1,
    statuses: { [SIGNATURES.shift]: 'still-there', [SIGNATURES.switch]: 'still-there' },
    fixed: [SIGNATURES.crash, SIGNATURES.chain],
  });
  expect(night('clean', 'mended', 'idle')).toEqual({
    status: 0,
    statuses: {},
    fixed: [SIGNATURES.shift, SIGNATURES.switch],
  });
  writeShader(join(folder, 'other'), 'other', 'row.x = min(min(-x, 3), 9);');
  expect(Object.values(night('relapsed', 'clean', 'other', CRASH, 'nested-bound-dropped').statuses).sort()).toEqual([
    'back-again',
    'new',
  ]);
  expect(readFileSync(join(folder, 'relapsed', 'report.html'), 'utf8')).toContain(
    '1 new, 0 still there, 0 fixed, 1 back again',
  );
  expect(check('idle', 'clean', '--target', target(), '--previous', 'clean').stderr).toContain('name one folder');
  expect(check('idle', 'x', '--target', target(), '--previous', 'first').stderr).toContain(
    "first: not a campaign's folder",
  );
});

test('a bug is not put down to another that removes the same instruction, only because a call is there too', () => {
  const call = 'int g; void set() { g = 2; }';
  writeShader(join(folder, 'loads'), 'a', 'g = 1; set(); row.x = g;', call);
  writeShader(join(folder, 'loads'), 'b', 'int a[2]; a[1] = 5; a[x & 1] = 6; row.x = a[1]; set();', call);
  check('loads', 'loaded', '--target', target('forward-across-call', 'forward-across-index'));
  expect(signatures('loaded')).toEqual([
    'wrong result: OpLoad is removed, with OpFunctionCall',
    'wrong result: OpLoad is removed, with an access chain',
  ]);
});
