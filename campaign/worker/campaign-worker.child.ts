// A worker process: it gets a plan, then one task at a time.
import { InputError, messageOf } from '../../files/input-error.ts';
import { descendantCpuMs } from '../../process/process-table.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import type { RunResult, Task, TaskResult, Usage } from '../tasks.ts';
import { investigate } from './investigation.ts';
import type { FromWorker, ToWorker } from './pool.ts';
import { Rig } from './rig.ts';
import { search } from './search.ts';

const HEARTBEAT_MS = 5000;

const haste = new AbortController();
let rig: Rig | undefined;
let reported = { ownMs: 0, childMs: 0 };

function send(message: FromWorker): void {
  // A failure means that the pool is gone, and `disconnect` follows.
  process.send?.(message, undefined, undefined, () => {});
}

function usageSinceLastTask(): Usage {
  const { user, system } = process.cpuUsage();
  const [before, now] = [reported, { ownMs: (user + system) / 1000, childMs: descendantCpuMs() }];
  reported = now;
  const residentBytes = process.memoryUsage.rss();
  return { ownMs: now.ownMs - before.ownMs, childMs: now.childMs - before.childMs, residentBytes };
}

async function carryOut(equipped: Rig, task: Task): Promise<TaskResult> {
  const runs: RunResult[] = [];
  if (task.type === 'search') for (const index of task.indexes) runs.push(await search(equipped, index, task.guidance));
  const dossier = task.type === 'shrink' ? await investigate(equipped, task.hit, haste.signal) : undefined;
  return { runs, dossier, usage: usageSinceLastTask() };
}

process.on('message', async (message: ToWorker) => {
  try {
    if (message.type === 'hurry') haste.abort();
    else if (message.type === 'stop') process.exit();
    else if (message.type === 'start')
      rig = new Rig(message.plan, message.specs, requireValidator('A campaign', { inProcess: !message.careful }));
    else if (rig) send({ type: 'result', result: await carryOut(rig, message) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    send({ type: 'trouble', message: messageOf(error) });
  }
});
process.on('disconnect', () => process.exit());
setInterval(() => send({ type: 'heartbeat' }), HEARTBEAT_MS);
