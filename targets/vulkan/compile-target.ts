import type { Target, TargetSettings } from '../target.ts';
import { vulkanTarget } from './target.ts';

export function vulkanCompileTarget(settings: TargetSettings): Target {
  const target = vulkanTarget(settings);
  return { ...target, run: (job, configuration, call) => target.run({ ...job, inputs: [] }, configuration, call) };
}
