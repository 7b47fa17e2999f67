// A default campaign whose coordinator is this process, so that a benchmark can watch its tasks.
import { type CampaignOptions, runCampaign } from '../campaign/campaign.ts';
import type { Plan } from '../campaign/plan.ts';
import type { Summary } from '../campaign/report/summary.ts';
import type { Task, TaskResult } from '../campaign/tasks.ts';
import { Pool } from '../campaign/worker/pool.ts';
import { REDUCE_CALLS, SHRINK_CALLS } from '../cli/campaign-flags.ts';

type Needed = 'out' | 'randomSeed' | 'targets' | 'budget' | 'corpus' | 'donors' | 'skippedFiles';

export function watchCampaign(
  options: Pick<CampaignOptions, Needed> & Partial<CampaignOptions>,
  jobs: number,
  watch: (result: TaskResult, task: Task, plan: Plan) => void,
): Promise<Summary> {
  const defaults = { generation: {}, known: [], shard: { index: 0, count: 1 }, guidance: true, signatures: [] };
  const startRunner = (plan: Plan): Pool => {
    const pool = new Pool(plan, options.targets, jobs);
    const run = pool.run.bind(pool);
    pool.run = async (task) => {
      const result = await run(task);
      watch(result, task, plan);
      return result;
    };
    return pool;
  };
  return runCampaign(
    { ...defaults, shrinkCalls: SHRINK_CALLS, reduceCalls: REDUCE_CALLS, startRunner, ...options },
    { signal: new AbortController().signal, onStatus() {} },
  );
}
