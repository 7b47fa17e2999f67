import { vulkanEnvironmentsFor } from '../../spirv/environment.ts';
import { findValidator } from '../../spirv/validator/validator.ts';
import { minorVersionOf } from '../../spirv/version.ts';

/** Why no version of Vulkan accepts a module, as far as spirv-val is there to say. */
export function vulkanComplaint(words: Uint32Array): string | undefined {
  const validate = findValidator();
  let first: string | undefined;
  for (const targetEnv of vulkanEnvironmentsFor(minorVersionOf(words))) {
    // Devices get every layout feature that they have.
    const complaint = validate?.(words, { targetEnv, scalarBlockLayout: true });
    if (complaint === undefined) return undefined;
    first ??= complaint;
  }
  return first;
}
