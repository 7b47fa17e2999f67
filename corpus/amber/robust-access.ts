// The one pass of SHADER_OPTIMIZATION that changes what a shader means.
import { spawnSync } from 'node:child_process';
import { InputError } from '../../files/input-error.ts';
import { locateTool } from '../../process/tools.ts';
import { bytesOf, wordsOf } from '../../spirv/binary.ts';

export const ROBUST_ACCESS = '--graphics-robust-access';

export function withRobustAccess(words: Uint32Array): Uint32Array {
  const { status, stdout, stderr, error } = spawnSync(
    locateTool('spirv-opt', ROBUST_ACCESS),
    [ROBUST_ACCESS, '--skip-validation', '-', '-o', '-'],
    { input: bytesOf(words), timeout: 60_000, killSignal: 'SIGKILL', maxBuffer: 1 << 28 },
  );
  if (status !== 0)
    throw new InputError(`spirv-opt ${ROBUST_ACCESS} failed: ${error?.message ?? `${stderr}`.trim().slice(0, 500)}`);
  return wordsOf(stdout);
}
