import { PROGRAM_NAME } from '../../case/case.ts';
import { InputError } from '../../files/input-error.ts';
import { type DialectName, dialectNamed } from '../dialects.ts';
import type { SeedSource } from '../sources.ts';
import { checkEnvironment, drawEnvironment } from './environment.ts';
import { Policy, PROGRAM_STAGES, type ProgramStage } from './policy.ts';
import { writeProgram } from './program.ts';

export interface ProgramOptions {
  /** By default each program draws its own. */
  readonly stage?: ProgramStage | undefined;
  /** As spirv-val names it. By default each program draws a SPIR-V version, and is for the oldest Vulkan that has it. */
  readonly targetEnv?: string | undefined;
}

interface SourceOptions extends ProgramOptions {
  readonly weight?: number;
  readonly dialect?: DialectName | undefined;
  /** Told the policy of each program. */
  readonly onPolicy?: (program: Uint32Array, policy: Policy) => void;
}

/** Generated programs as a source of cases. Throws an `InputError` if an option is bad. */
export function programSource({ stage, targetEnv, weight = 1, dialect, onPolicy }: SourceOptions = {}): SeedSource {
  if (stage !== undefined && !PROGRAM_STAGES.includes(stage))
    throw new InputError(`unknown stage "${stage}"; use one of ${PROGRAM_STAGES.join(', ')}`);
  if (targetEnv !== undefined) checkEnvironment(targetEnv);
  return {
    weight,
    draw(choose, guidance) {
      const environment = drawEnvironment(choose, targetEnv);
      const { programBias = {}, yields } = guidance ?? {};
      const policy = new Policy(choose, environment, stage, programBias, dialectNamed(dialect), yields);
      const { words, inputSets } = writeProgram(choose, policy);
      onPolicy?.(words, policy);
      const validation = { targetEnv: environment.targetEnv };
      return { seed: { words, facts: [], validation, name: PROGRAM_NAME, source: 'generated' }, inputSets, steps: [] };
    },
  };
}
