// Starts the process that a driver is loaded into, plainly or under the debugger.
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { writeAtomically } from '../../files/write.ts';
import { backtraceOf } from '../../process/backtrace.ts';
import { withScratchFolder } from '../../process/guardian.ts';
import { HelperProcess, helperCommand } from '../../process/helper-process.ts';
import type { DriverSetting } from './icd.ts';
import type { PipelineJob } from './job.ts';

export type DriverProcess = HelperProcess<PipelineJob>;

function childCommand({ launcher, loaders, device, listens }: DriverSetting): string[] {
  return [
    ...launcher,
    ...helperCommand('targets/vulkan/vulkan.child.ts'),
    JSON.stringify({ loaders, device, listens }),
  ];
}

export function startDriverProcess(setting: DriverSetting): DriverProcess {
  return new HelperProcess(childCommand(setting), setting.env);
}

/** The driver's part of the stack when the job crashes again under the debugger. */
export async function traceJob(job: PipelineJob, setting: DriverSetting, timeMs: number): Promise<string> {
  const frames = await withScratchFolder((folder) => {
    const file = join(folder, 'job');
    writeAtomically(file, serialize(job));
    return backtraceOf([...childCommand(setting), file], { env: setting.env, timeMs });
  });
  const ours = frames.findIndex((line) => /koffi/i.test(line));
  return (ours < 0 ? frames : frames.slice(0, ours)).join('\n');
}
