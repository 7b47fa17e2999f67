// A worker process: it gets a plan, then one task at a time.
import { InputError, messageOf } from '../../files/input-error.ts';
import { BaseBuild } from '../../judge/base-build.ts';
import { Suspects } from '../../judge/causes/suspects.ts';
import { Judge } from '../../judge/judge.ts';
import { tuneEngineForBatches } from '../../process/engine-tuning.ts';
import { descendantCpuMs } from '../../process/process-table.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { fileHit } from '../findings/filing.ts';
import { type RunResult, type Task, type TaskResult, targetOf, type Usage } from '../tasks.ts';
import { Drawing } from './drawing.ts';
import type { Bench } from './hits.ts';
import type { FromWorker, Start, ToWorker } from './pool.ts';
import { Reaches } from './reaches.ts';
import { retryFinding } from './retrying.ts';
import { type Searcher, search } from './search.ts';

const HEARTBEAT_MS = 5000;

const [searchEnd, allEnd] = [new AbortController(), new AbortController()];
let worker: Searcher | undefined;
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

function start({ plan, specs, careful }: Start): Searcher {
  const drawing = new Drawing(plan);
  const validate = requireValidator('A campaign', { inProcess: !careful });
  const standards = { validate, signatureRules: plan.signatures };
  const judges = specs.map((spec) => new Judge(spec, standards, drawing.standIns));
  const base = plan.baseline && new BaseBuild(judges[plan.targets.length]);
  const benches = plan.targets.map(({ name, type }, at) => ({
    name,
    judge: judges[at],
    base: type === plan.baseline ? base : undefined,
    suspects: new Suspects(),
  }));
  return { plan, drawing, benches, reaches: new Reaches(), signal: searchEnd.signal };
}

async function carryOut(searcher: Searcher, task: Task): Promise<Omit<TaskResult, 'usage'>> {
  if (task.type === 'search') {
    const runs: RunResult[] = [];
    for (const index of task.indexes) runs.push(await search(searcher, index, task));
    return { runs };
  }
  const bench = searcher.benches.find(({ name }) => name === targetOf(task)) as Bench;
  if (task.type === 'control') return { outage: (await bench.judge.control.check()) ?? (await bench.base?.outage()) };
  if (task.type === 'retry') return retryFinding(bench, task);
  return fileHit({ ...searcher.plan, ...bench, signal: allEnd.signal }, task);
}

tuneEngineForBatches();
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
