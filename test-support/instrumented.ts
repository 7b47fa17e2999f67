import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { requireTool } from './spirv-tools.ts';

/** Builds data/instrumented-compiler.c as `cc` in the folder, and answers its path. */
export function buildInstrumented(folder: string, ...flags: readonly string[]): string {
  const program = join(folder, 'cc');
  const source = packagePath('test-support', 'data', 'instrumented-compiler.c');
  execFileSync(requireTool('afl-clang-fast'), [...flags, '-o', program, source], {
    env: { ...process.env, AFL_QUIET: '1' },
  });
  return program;
}
