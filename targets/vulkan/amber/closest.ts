// Where AmberScript cannot say all of a job, a script that does a little else may still show the failure.
import { referenceOf } from '../../../case/reference.ts';
import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import type { Oracle } from '../../../interpreter/oracle.ts';
import { Workload } from '../../../interpreter/workload.ts';
import { type Plan, planJob } from '../plan.ts';
import { filledFromFirstLevel } from './levels.ts';
import { obstacleIn } from './script.ts';

/** What `amberTest` can write a script for. */
export interface Trial {
  readonly plan: Plan;
  readonly expectations: readonly ExpectedNumber[];
  readonly isIdle?: boolean;
  /** How it differs from the job, in a sentence. */
  readonly caveat?: string;
}

/** The module is its own reference here, as a variant need agree with its seed only on the seed's inputs. */
function onAmbersLevels(words: Uint32Array, { workload, inputs }: Oracle): Trial | undefined {
  if (inputs.images.every(({ levels }) => levels === 1)) return undefined;
  const changed = { ...inputs, images: inputs.images.map(filledFromFirstLevel) };
  const inputSet = new Workload(workload.shader, workload.program, workload.interface, changed, []).inputsJson();
  const reference = referenceOf({ words }, inputSet);
  const plan = reference && planJob(words, reference.inputs);
  if (!plan || 'kind' in plan || !plan.job.work) return undefined;
  const caveat =
    "Amber fills each mip level from the start of the first, so the smaller levels are not the finding's. Check that the script fails.";
  return { plan, expectations: reference.expectations(), caveat };
}

/** Or else what it has that AmberScript lacks, in words. A crash or a hang needs no results. */
export function closestTrial(words: Uint32Array, reference: Oracle | undefined, needsResults: boolean): Trial | string {
  const plan = planJob(words, reference?.inputs);
  if ('kind' in plan) return plan.message;
  const expectations = (plan.job.work && reference?.expectations()) || [];
  const obstacle = obstacleIn(plan, expectations);
  if (!obstacle) return { plan, expectations };
  if (!needsResults && !obstacleIn(plan, [])) return { plan, expectations: [] };
  const refilled = reference && onAmbersLevels(words, reference);
  const rest = refilled ? obstacleIn(refilled.plan, refilled.expectations) : obstacle;
  if (refilled && !rest) return refilled;
  const refusal = needsResults ? rest : obstacleIn(plan, [], true);
  if (refusal) return `it has ${refusal}`;
  const caveat = `The script creates the pipeline and runs nothing, as the inputs have ${rest}. Check that it fails.`;
  return { plan, expectations: [], isIdle: true, caveat };
}
