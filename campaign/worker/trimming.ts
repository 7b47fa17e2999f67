// Cuts a kept case down to what its new edges need, so that its offspring are quick to run and have room to grow.
import type { Case } from '../../case/case.ts';
import { edgeOf } from '../../fuzz/edges.ts';
import type { Judge } from '../../judge/judge.ts';
import { subjectOf } from '../../judge/outcome.ts';
import { withSteps } from '../../replay/variant-module.ts';
import { Workbench } from '../../replay/workbench.ts';
import { minimiseArguments } from '../../targets/argument-list.ts';
import type { Configuration } from '../../targets/target.ts';
import type { Reach } from '../tasks.ts';

const CALLS = { passes: 8, steps: 20 };

interface Trial {
  readonly case: Case;
  readonly configuration: Configuration;
}

export async function trim(
  { examiner }: Judge,
  whole: Trial,
  { build, features }: Pick<Reach, 'build' | 'features'>,
  signal: AbortSignal,
): Promise<Trial> {
  const left = { ...CALLS };
  let best = whole;
  const takes = async (part: keyof typeof CALLS, make: () => Trial): Promise<boolean> => {
    if (left[part]-- <= 0) return false;
    const trial = make();
    const attempt = { signal, untraced: true, endingOnly: true, isFirstLook: true, timeMs: examiner.pace.firstLimitMs };
    const outcome = await examiner.examine(subjectOf(trial.case), trial.configuration, attempt);
    const edges = outcome.kind === 'pass' && outcome.edges?.build === build ? outcome.edges.counts : undefined;
    if (!edges || !features.every((feature) => edges[edgeOf(feature)] > 0)) return false;
    best = trial;
    return true;
  };
  if (examiner.target.vary && whole.configuration.length > 1)
    await minimiseArguments(whole.configuration, (configuration) =>
      takes('passes', () => ({ ...best, configuration })),
    );
  const workbench = new Workbench(whole.case.seed);
  await minimiseArguments(whole.case.steps, (steps) =>
    takes('steps', () => ({ ...best, case: withSteps(whole.case, workbench.build(steps)) })),
  );
  return best;
}
