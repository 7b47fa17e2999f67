// A worker process: it gets a plan, then one task at a time.
import { InputError, messageOf } from '../../files/input-error.ts';
import { Judge } from '../../judge/judge.ts';
import { descendantCpuMs } from '../../process/process-table.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { fileHit } from '../findings/filing.ts';
import type { Plan } from '../plan.ts';
import type { RunResult, Task, TaskResult, Usage } from '../tasks.ts';
import { Drawing } from './drawing.ts';
import type { FromWorker, Start, ToWorker } from './pool.ts';
import { type Searcher, search } from './search.ts';

const HEARTBEAT_MS = 5000;

const [searchEnd, allEnd] = [new AbortController(), new AbortController()];
let worker: (Searcher & { readonly plan: Plan }) | undefined;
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

function start({ plan, specs, careful }: Start): typeof worker {
  const drawing = new Drawing(plan);
  const validate = requireValidator('A campaign', { inProcess: !careful });
  const standards = { validate, signatureRules: plan.signatures };
  const judges = new Map(plan.targets.map(({ name }, at) => [name, new Judge(specs[at], standards, drawing.standIns)]));
  return { plan, randomSeed: plan.randomSeed, drawing, judges, signal: searchEnd.signal };
}

async function carryOut(searcher: NonNullable<typeof worker>, task: Task): Promise<Omit<TaskResult, 'usage'>> {
  if (task.type === 'search') {
    const runs: RunResult[] = [];
    for (const index of task.indexes) runs.push(await search(searcher, index, task));
    return { runs };
  }
  const judge = searcher.judges.get(task.type === 'control' ? task.target : task.hit.target) as Judge;
  if (task.type === 'control') return { outage: await judge.control.check() };
  const limits = task.asItStands ? { shrinkCalls: 0, reduceCalls: 0 } : searcher.plan;
  return fileHit(judge, task.hit, limits, allEnd.signal);
}

process.on('message', async (message: ToWorker) => {
  try {
    if (message.type === 'hurry')
      for (const end of message.haste === 'end-all' ? [searchEnd, allEnd] : [searchEnd]) end.abort();
    else if (message.type === 'stop') process.exit();
    else if (message.type === 'start') worker = start(message);
    else if (worker)
      send({ type: 'result', result: { ...(await carryOut(worker, message)), usage: usageSinceLastTask() } });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    send({ type: 'trouble', message: messageOf(error) });
  }
});
process.on('disconnect', () => process.exit());
setInterval(() => send({ type: 'heartbeat' }), HEARTBEAT_MS);
