import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseTarget } from '../../targets/spec.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { addKnown, KnownBugs, readKnown, slipIn } from './known.ts';

const targetSpec = parseTarget('spirv-opt');
const crash = (signature: string) => ({ kind: 'crash', signature, target: 'spirv-opt', targetSpec }) as const;

test.each([
  [
    ['old', 'new'],
    ['ticket 1', 'ticket 2', 'triage'],
  ],
  [['old'], ['triage', 'ticket 2']],
  [['in a loop'], ['ticket 1', 'ticket 2']],
])('after adding %j with a note, the notes are %j', (signatures, notes) => {
  const path = join(scratchFolder(), 'known.json');
  writeFileSync(
    path,
    JSON.stringify([
      { signature: 'old', note: 'ticket 1' },
      { pattern: 'loop', note: 'ticket 2' },
    ]),
  );
  addKnown(path, signatures.map(crash), { note: 'triage' });
  expect(readKnown(path).map(({ note }) => note)).toEqual(notes);
});

test.each([
  [{ pattern: '' }, 'is empty'],
  [{ signature: 'other', pattern: '' }, 'is empty'],
  [{ pattern: 'old|' }, 'every signature'],
  [{ pattern: '.+', target: 'spirv-opt' }, 'every signature'],
  [{ signature: 'old', taget: 'other' }, 'unknown key "taget"'],
  [{ signatur: 'old' }, 'unknown key "signatur"'],
  [{ target: 'cmd' }, 'no "signature"'],
])('the slip in %j opens, matches nothing and is named', (entry, cause) => {
  const path = join(scratchFolder(), 'known.json');
  writeFileSync(path, JSON.stringify([entry]));
  const bugs = readKnown(path);
  expect([new KnownBugs(bugs).find(crash('old')), slipIn(bugs[0])]).toEqual([
    undefined,
    expect.stringContaining(cause),
  ]);
});

test("one command's bug is not known for another", () => {
  const path = join(scratchFolder(), 'known.json');
  const [mine, other] = ['cmd:mine {in}', 'cmd:other {in}'].map((target) => ({
    ...crash('SIGSEGV'),
    generic: true,
    target,
    targetSpec: parseTarget(target),
  }));
  addKnown(path, [mine], {});
  expect([mine, other].map((finding) => new KnownBugs(readKnown(path)).find(finding) !== undefined)).toEqual([
    true,
    false,
  ]);
  expect(new KnownBugs([{ signature: 'SIGSEGV', target: 'cmd' }], 2).find(other)).toBeUndefined();
});

test('a file that is not UTF-8 is left as it is', () => {
  const path = join(scratchFolder(), 'known.json');
  const bytes = Buffer.from('[{"signature": "old", "note": "café"}]', 'latin1');
  writeFileSync(path, bytes);
  expect(() => addKnown(path, [crash('new')], {})).toThrow(/known.json: it is not UTF-8/);
  expect(readFileSync(path)).toEqual(bytes);
});

test('a cause is known under a narrower name, but not with other operands or in another pass', () => {
  const trigger = { names: ['OpSDiv', 'OpUDiv'], becomes: ['nothing'], operands: [['OpIMul']], beside: [] };
  const known = new KnownBugs([
    { signature: 's', cause: 'wrong result in --ccp: an integer division is removed', triggers: [trigger] },
  ]);
  const isKnown = (pass: string, operands: string[][]) =>
    !!known.find({
      kind: 'wrong-result',
      generic: true,
      signature: 't',
      cause: `wrong result in ${pass}: OpSDiv is removed`,
      patterns: [{ ...trigger, names: ['OpSDiv'], operands }],
      target: 'spirv-opt',
      targetSpec,
    });
  expect([
    isKnown('--ccp', [['OpIMul']]),
    isKnown('--ccp', [['OpIAdd']]),
    isKnown('--vector-dce', [['OpIMul']]),
  ]).toEqual([true, false, false]);
});

test("one preset's bug is not known for another", () => {
  const path = join(scratchFolder(), 'known.json');
  const on = (target: string) => ({ ...crash('SIGSEGV'), target, targetSpec: parseTarget(target) });
  addKnown(path, [on('vulkan-compile:nvk')], {});
  const known = new KnownBugs(readKnown(path));
  expect(known.find({ ...on('vulkan-compile:nvk'), target: 'renamed' })).toBeDefined();
  expect(known.find(on('vulkan-compile:turnip'))).toBeUndefined();
});
