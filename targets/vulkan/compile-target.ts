// Has a driver create a module's pipelines, and runs nothing.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import { shellCommand, toolCommand } from '../shell-command.ts';
import type { Call, DriverFailed, Executed, Job, Target, TargetSettings, Unable } from '../target.ts';
import { planPipelines } from './compile-plan.ts';
import { Driver } from './driver.ts';
import { isPreset, locatePreset, PRESETS } from './presets.ts';
import { pipelineProgram } from './reproducer/program.ts';
import { launcherFor } from './system-root.ts';
import { withStrictness } from './validators.ts';
import { vulkanComplaint } from './validity.ts';

export function vulkanCompileTarget(settings: TargetSettings): Target {
  const { location, cwd, env, args, memoryBytes } = settings;
  if (args?.length)
    throw new InputError('the vulkan-compile target takes no arguments; a driver is set up through "env"');
  const preset = isPreset(location) ? locatePreset(location, settings) : undefined;
  if (location && !preset && !existsSync(resolve(cwd, location)))
    throw new InputError(`${location}: no such ICD file, and none of the presets ${Object.keys(PRESETS).join(', ')}`);
  const allEnv = withStrictness({ ...preset?.env, ...env });
  const driver = new Driver(preset?.icd ?? (location && resolve(cwd, location)), allEnv, true);

  async function runOn(chosen: Driver, { words }: Job, call: Call): Promise<Executed | DriverFailed | Unable> {
    if (vulkanComplaint(words)) return { kind: 'unable', reason: 'the module is not valid for Vulkan' };
    const jobs = planPipelines(words);
    if ('kind' in jobs) return { kind: 'unable', reason: jobs.message };
    for (const job of jobs) {
      const result = await chosen.run({ job }, { ...call, memoryBytes });
      if (result.kind !== 'done') return result;
    }
    return { kind: 'executed', outputs: [] };
  }

  /** The settings with our own variables, which are public, and with one that picks the driver. */
  function shownSettings(isPortable: boolean | undefined): TargetSettings {
    const { icdInUse } = driver;
    const byName = isPreset(location) && { VK_LOADER_DRIVERS_SELECT: `${PRESETS[location].icd}*` };
    const shown = { ...(isPortable || !icdInUse ? byName : { VK_ICD_FILENAMES: icdInUse }), ...allEnv };
    const publicEnv = [...Object.keys(shown).filter((name) => !(name in env)), ...settings.publicEnv];
    return { ...settings, env: shown, publicEnv };
  }

  return {
    versions: async () => [await driver.describe()],
    configurations: () => [[]],
    knows: async () => false,
    run: (job, _, call) => driver.observe((chosen) => runOn(chosen, job, call)),

    reproduction(request) {
      const { job, file, isPortable } = request;
      const jobs = planPipelines(job.words);
      if ('kind' in jobs || !driver.recipe) return { command: shellCommand(['spvmorph', 'repro', '.'], settings) };
      const name = file.replace(/\.spv$/, '');
      const source = pipelineProgram(jobs, driver.recipe);
      const launcher = isPortable || !driver.icdInUse ? [] : launcherFor(driver.icdInUse);
      const run = toolCommand([...launcher, `./${name}`, file], request, shownSettings(isPortable));
      const command = `cc ${name}.c -o ${name} -lvulkan && ${run}`;
      return isPortable
        ? { command: `cat > ${name}.c <<'EOF'\n${source}EOF\n${command}` }
        : { command, files: { [`${name}.c`]: source } };
    },

    close: async () => driver.close(),
  };
}
