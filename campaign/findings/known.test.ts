import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseTarget } from '../../targets/spec.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { addKnown, readKnown } from './known.ts';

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
