import { InputError } from '../../files/input-error.ts';
import { newestMinorVersionOf, vulkanEnvironmentsFor } from '../../spirv/environment.ts';
import type { Chooser } from '../../transformations/engine/generation/chooser.ts';

/** What a program is written for. */
export interface Environment {
  readonly targetEnv: string;
  /** The N of SPIR-V 1.N. */
  readonly minor: number;
  /** OpenGL has no push constants, no VertexIndex, and of the optional types only doubles. */
  readonly isOpenGl: boolean;
}

/** Throws an `InputError` for an environment that is unknown or has no shaders. */
export function checkEnvironment(targetEnv: string): void {
  newestMinorVersionOf(targetEnv);
  if (targetEnv.startsWith('opencl'))
    throw new InputError(
      `the target environment "${targetEnv}" has kernels and no shaders, so no program can be generated for it; use one such as vulkan1.1`,
    );
}

export function drawEnvironment(choose: Chooser, asked: string | undefined): Environment {
  const minor =
    asked === undefined ? choose.oneOf([0, 0, 1, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6]) : newestMinorVersionOf(asked);
  const targetEnv = asked ?? vulkanEnvironmentsFor(minor)[0];
  return { targetEnv, minor, isOpenGl: targetEnv.startsWith('opengl') };
}
