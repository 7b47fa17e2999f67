import { listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { withOldestVulkan } from '../spirv/validator/validator.ts';
import { validate } from '../test-support/spirv-tools.ts';

/** The shaders in a folder that spirv-val accepts, each with the oldest Vulkan version that does. */
export function validShadersIn(folder: string): Shader[] {
  return listShaders(folder).flatMap((path) => {
    try {
      const shader = readShader(path);
      const validation = withOldestVulkan(validate, shader.words, {});
      return validation.targetEnv || validate(shader.words, {}) === undefined ? [{ ...shader, validation }] : [];
    } catch (error) {
      console.error(`skipped ${(error as Error).message}`);
      return [];
    }
  });
}
