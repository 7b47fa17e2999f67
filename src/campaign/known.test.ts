import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test-support/cli.ts';
import { parseTarget } from '../targets/spec.ts';
import { addKnown, readKnown } from './known.ts';

const targetSpec = parseTarget('spirv-opt');
const crash = (signature: string) => ({ kind: 'crash', signature, target: 'spirv-opt', targetSpec }) as const;

test.each([
  [
    ['old', 'new'],
    ['issue 1', 'issue 2', 'triage'],
  ],
  [['old'], ['triage', 'issue 2']],
  [['in a loop'], ['issue 1', 'issue 2']],
])('after adding %j with a note, the notes are %j', (signatures, notes) => {
  const path = join(scratchFolder(), 'known.json');
  writeFileSync(
    path,
    JSON.stringify([
      { signature: 'old', note: 'issue 1' },
      { pattern: 'loop', note: 'issue 2' },
    ]),
  );
  addKnown(path, signatures.map(crash), { note: 'triage' });
  expect(readKnown(path).map(({ note }) => note)).toEqual(notes);
});
