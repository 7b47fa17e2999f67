// How glslang is to read a translator's source code.

export interface Reading {
  /** As glslang names it, such as `frag`. */
  readonly stage: string;
  readonly isHlsl?: boolean;
  /** Of the Vulkan that it is compiled for. Without one, it is GLSL for OpenGL, and is only checked. */
  readonly vulkanMinor?: 1 | 2;
}

/** Without -Od, glslang would run spirv-opt, whose bugs are not the translator's. HLSL's `min` and `max` pass over a NaN. */
const READING_HLSL = ['-D', '-Od', '--nan-clamp', '-e', 'main', '--amb', '--aml'];

export function argumentsFor({ stage, isHlsl, vulkanMinor }: Reading, input: string, output: string): string[] {
  if (vulkanMinor === undefined) return [input];
  const hlsl = isHlsl ? [...READING_HLSL, '-S', stage] : [];
  return ['-V', ...hlsl, '--target-env', `vulkan1.${vulkanMinor}`, input, '-o', output];
}

export interface LibraryJob extends Reading {
  readonly text: string;
}

export type LibraryAnswer =
  | { readonly kind: 'accepted'; readonly module: Uint8Array | undefined }
  | { readonly kind: 'refused'; readonly log: string };
