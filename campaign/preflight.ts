// Refuses `--passes` and `--coverage` before a campaign begins, where no target can do what they ask.
import { InputError } from '../files/input-error.ts';
import { Judge } from '../judge/judge.ts';
import { HOW_TO_INSTRUMENT } from '../process/afl/instrumentation.ts';
import { requireValidator } from '../spirv/validator/validator.ts';
import type { TargetSpec } from '../targets/spec.ts';
import type { Plan } from './plan.ts';

/** What one target makes of the control module. Undefined if it is out of order, which the campaign itself reports. */
async function withControl<T>(spec: TargetSpec, use: (judge: Judge) => Promise<T>): Promise<T | undefined> {
  const judge = new Judge(spec, { validate: requireValidator('A campaign'), signatureRules: [] });
  try {
    return (await judge.control.prepare()) ? undefined : await use(judge);
  } finally {
    await judge.close();
  }
}

export async function checkAims(
  specs: readonly TargetSpec[],
  { passes, coverage }: Pick<Plan, 'passes' | 'coverage'>,
): Promise<void> {
  if (passes) {
    const aimed = specs.filter(({ type, args }) => type === 'spirv-opt' && !args);
    if (aimed.length === 0) throw new InputError('--passes needs a spirv-opt target that has no "args" of its own');
    for (const spec of aimed) {
      const objection = await withControl(spec, async ({ examiner }) =>
        passes.map((pass) => examiner.target.objectionTo?.(pass)).find(Boolean),
      );
      if (objection) throw new InputError(`--passes: ${spec.name} ${objection}`);
    }
  }
  if (!coverage) return;
  for (const spec of specs) {
    const outcome = await withControl(spec, ({ control }) => control.call({ isFirstLook: true }));
    if (outcome?.kind !== 'pass' || outcome.edges) return;
  }
  const names = specs.map(({ name }) => name).join(', ');
  throw new InputError(`--coverage needs an instrumented target, and got no edges from ${names}; ${HOW_TO_INSTRUMENT}`);
}
