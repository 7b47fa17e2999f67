import { resolve } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import { shellCommand } from '../shell-command.ts';
import type { Call, DriverFailed, Executed, Job, Target, TargetSettings, Unable } from '../target.ts';
import { amberTest } from './amber/script.ts';
import { Driver } from './driver.ts';
import { planJob } from './plan.ts';

export function vulkanTarget(settings: TargetSettings): Target {
  const { location, cwd, env, args, memoryBytes } = settings;
  if (args?.length) throw new InputError('the vulkan target takes no arguments; a driver is set up through "env"');
  const driver = new Driver(location === undefined ? undefined : resolve(cwd, location), env);

  async function runOn(chosen: Driver, { words, inputs }: Job, call: Call): Promise<Executed | DriverFailed | Unable> {
    const outputs: Outputs[] = [];
    for (const set of inputs.length > 0 ? inputs : [undefined]) {
      const plan = planJob(words, set);
      if ('kind' in plan) return { kind: 'unable', reason: plan.message };
      const result = await chosen.run(plan, { ...call, memoryBytes });
      if (result.kind !== 'done') return result;
      if (!plan.job.work) break;
      outputs.push(result.outputs);
    }
    return { kind: 'executed', outputs, definesRemainders: chosen.definesRemainders };
  }

  return {
    versions: async () => [await driver.describe()],
    configurations: () => [[]],
    knows: async () => false,

    run: (job, _, call) => driver.observe((chosen) => runOn(chosen, job, call)),

    reproduction({ job, file, evidence, reference, isPortable }) {
      const { icdInUse } = driver;
      const plan = planJob(job.words, job.inputs[0]);
      const expectations = evidence === 'meaning' ? reference?.expectations() : undefined;
      // Amber does not turn maintenance8 on.
      const needsRemainders = evidence === 'meaning' && driver.definesRemainders && reference?.hasNegativeRemainders;
      const test = 'kind' in plan || needsRemainders ? undefined : amberTest(plan, expectations ?? []);
      const chosen = !isPortable && icdInUse && !('VK_DRIVER_FILES' in env || 'VK_ICD_FILENAMES' in env);
      const shown = chosen
        ? {
            ...settings,
            env: { VK_ICD_FILENAMES: icdInUse, ...env },
            publicEnv: ['VK_ICD_FILENAMES', ...settings.publicEnv],
          }
        : settings;
      // amber/obstacles.ts says what gets no script.
      if (!test || (isPortable && 'job' in plan && plan.job.work)) {
        const run = ['run', file, '--on', 'interpreter', '--on', 'vulkan'];
        return {
          command: shellCommand(['spvmorph', ...('job' in plan && plan.job.work ? run : ['repro', '.'])], shown),
        };
      }
      const name = file.replace(/(\.spv)?$/, '.amber');
      return { command: shellCommand(['amber', ...test.flags, name], shown), files: { [name]: test.script } };
    },

    close: async () => driver.close(),
  };
}
