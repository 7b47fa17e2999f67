import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seal, statePaths, unseal } from '../campaign/state/state.ts';
import { summaryIn } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';

/** What the first release stored for its built-in corpus. */
const RELEASED_CORPUS = 'fdc3b5b8383e67a4';

test('a campaign on the built-in corpus of the first release resumes, although that has grown', () => {
  const folder = scratchFolder();
  const flags = ['--target', 'cmd:true {in}', '--no-generate', '--length', '1', '--jobs', '1', '--out', 'out'];
  expect(spvmorph(folder, ['campaign', ...flags, '--runs', '1']).status).toBe(0);
  for (const path of statePaths(join(folder, 'out'))) {
    const { content } = unseal(path);
    content.parts[0].identity['corpus or validation flags'] = RELEASED_CORPUS;
    content.parts[0].identity.donors = undefined;
    writeFileSync(path, seal(content));
  }
  expect(spvmorph(folder, ['campaign', ...flags, '--runs', '2']).stderr).not.toContain('differs');
  expect(summaryIn(join(folder, 'out')).runs).toBe(2);
});
