import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { vetModule } from '../../corpus/shader.ts';
import { fixture } from '../../test-support/fixture.ts';
import { findValidator } from './validator.ts';

const folder = mkdtempSync(join(tmpdir(), 'spvmorph-old-validator-'));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

let copies = 0;

/** What a user is told when this release makes this complaint. The complaints are those of spirv-val 2023.1. */
function vetting(release, complaint, body = undefined) {
  const program = join(folder, `spirv-val-${copies++}`);
  const script = `[ "$1" = --version ] && echo "SPIRV-Tools v${release}" && exit\ncat >/dev/null\necho "error: ${complaint}" >&2\nexit 1`;
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('SPIRV_VAL', program);
  return () => vetModule(fixture({ body }).before.words, {}, findValidator());
}

test.each([
  'line 1: Invalid capability operand: 6022',
  'line 14: Invalid opcode: 4433',
  'line 5: Invalid execution mode operand: 6023',
  'Unrecognized target env: vulkan1.4',
])('an old spirv-val that says "%s" is called too old, and the module is not called invalid', (complaint) => {
  expect(vetting('2023.1', complaint)).toThrow(/^spirv-val 2023\.1 \(.*\) is too old for this module/);
});

test('any other complaint of an old spirv-val comes with a doubt', () => {
  expect(vetting('2023.1', 'expected operand Base Type')).toThrow(
    /^invalid module.*\nspirv-val 2023\.1 .* may be too old/,
  );
});

test('a current spirv-val is believed', () => {
  expect(vetting('2026.4', 'Invalid opcode: 4433')).toThrow(/^invalid module: Invalid opcode: 4433$/);
});

test('so is an old one where the structural checker agrees', () => {
  const body = '%1 = OpLabel %2 = OpIAdd %int %true %true OpReturn';
  expect(vetting('2023.1', 'Expected int', body)).toThrow(/^invalid module: Expected int$/);
});

test('a module on which spirv-val dies is not called invalid', () => {
  expect(vetting('2026.4', '')).toThrow(/^it cannot be vetted, as spirv-val died/);
});
