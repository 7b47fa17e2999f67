import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../test-support/cli.ts';
import { fixture } from '../../test-support/fixture.ts';
import { requireValidator } from './validator.ts';

afterEach(() => vi.unstubAllEnvs());

test('a spirv-val that fails without a word has not accepted the module', () => {
  const { words } = fixture({}).before;
  const program = join(scratchFolder(), 'spirv-val');
  writeFileSync(program, '#!/bin/sh\ncat >/dev/null\nexit 3\n', { mode: 0o755 });
  vi.stubEnv('SPIRV_VAL', program);
  expect(requireValidator('this test')(words, {})).toBe('spirv-val died on a module with exit status 3 and no message');
});
