import { InputError } from '../../files/input-error.ts';
import { DEFAULT_BUDGET } from '../execute.ts';
import { type Extent, invocationCount } from '../inputs.ts';
import { orStop } from '../machine/halt.ts';
import type { Stop } from '../verdict.ts';
import type { Workload } from '../workload.ts';
import type { Brief } from './brief.ts';
import { deriveInputs } from './derive-inputs.ts';
import { Dealer, EXTENTS, STYLES } from './styles.ts';

/** Fewer invocations are tried while a seed takes more steps than this, as every variant has to take them too. */
const CHEAP_STEPS = 12_000;
export const SEED_BUDGET = 2_000_000;
const MAX_INVOCATIONS = 2 ** 20;
/** Inputs are good enough once this share of what the shader writes is stable. */
const GOOD_SHARE = 0.75;

interface Trial {
  readonly kind: 'ready';
  readonly portableCoverage: { readonly written: number; readonly stable: number };
}

/** With the inputs on which it stopped, if it got so far. */
export type Refusal = Stop & { readonly workload?: Workload | undefined };

/** The extents to try, largest first: only one where the overrides fix it. */
export function extentsFor({ overrides, interface: { stage, workgroupSize } }: Brief): Extent[] {
  const { workgroups, framebuffer, vertexCount = overrides.attributes?.[0]?.values.length } = overrides;
  const fixed = {
    compute: workgroups && { workgroups },
    fragment: framebuffer && { framebuffer },
    vertex: vertexCount && { vertexCount },
  }[stage];
  if (!fixed) return EXTENTS.slice(0, stage === 'compute' ? 2 : undefined).map((extent) => ({ ...extent, stage }));
  const extent = { ...EXTENTS[0], ...fixed, stage };
  if (invocationCount(extent, workgroupSize) > MAX_INVOCATIONS)
    throw new InputError(`it asks for more than ${MAX_INVOCATIONS} invocations`);
  return [extent];
}

/** Derives inputs in one style after another, and answers the first good trial, or else the best. */
export function chooseInputs<T extends Trial>(
  brief: Brief,
  attempt: (workload: Workload, budget: number) => T,
): T | Refusal {
  const extents = extentsFor(brief);
  const fullBudget = extents.length === 1 ? DEFAULT_BUDGET : SEED_BUDGET;
  let best: T | undefined;
  let firstRefusal: Refusal | undefined;
  let overruns = 0;
  for (let style = 0; style < STYLES.length && overruns < 3; ) {
    let workload: Workload | undefined;
    const trial = orStop(() => {
      workload = deriveInputs(brief, extents[0], new Dealer(STYLES[style]));
      return attempt(workload, extents.length > 1 ? CHEAP_STEPS : fullBudget);
    });
    if (trial.kind === 'ready') {
      const { written, stable } = trial.portableCoverage;
      if (written > 0 && stable >= GOOD_SHARE * written) return trial;
      if (!best || stable > best.portableCoverage.stable) best = trial;
    } else if (extents.length > 1 && (trial.kind === 'over-budget' || trial.message.startsWith('a data race'))) {
      extents.shift();
      continue;
    } else {
      firstRefusal ??= { ...trial, workload };
      if (trial.kind === 'over-budget') overruns += fullBudget === SEED_BUDGET ? 1 : 3;
    }
    style++;
  }
  return best ?? (firstRefusal as Refusal);
}
