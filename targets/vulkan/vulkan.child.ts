// The process that a driver is loaded into. Usage: vulkan.child.js SETTING_AS_JSON [JOB_FILE]
// It answers its parent's jobs or, under a debugger, carries out the one in the file.

import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import koffi from 'koffi';
import { messageOf } from '../../files/input-error.ts';
import type { DriverSetting } from './icd.ts';
import type { Greeting, PipelineJob } from './job.ts';
import { isLoadable } from './native/api.ts';
import { Device } from './native/device.ts';
import { perform } from './native/perform.ts';

const greet = (greeting: Greeting): unknown => process.send?.(greeting);

function open({ loaders, device: wanted, listens }: Omit<DriverSetting, 'env' | 'launcher'>): Device | undefined {
  try {
    const loader = loaders.find(isLoadable);
    if (!loader) throw new Error(`the Vulkan loader, ${loaders[0]}, is not installed`);
    const device = new Device(loader, wanted, listens);
    const { description, layers, recipe } = device;
    greet({ description, layers, recipe, definesRemainders: device.has('maintenance8') });
    return device;
  } catch (error) {
    greet({ problem: messageOf(error) });
    return undefined;
  }
}

// Native calls run on koffi's own stack. A driver may count on as much as a main thread has.
koffi.config({ sync_stack_size: 8 << 20 });
const [setting, jobFile] = process.argv.slice(2);
const device = open(JSON.parse(setting));
if (device && jobFile) perform(device, deserialize(readFileSync(jobFile)));
else if (device) process.on('message', (job: PipelineJob) => process.send?.(perform(device, job)));
