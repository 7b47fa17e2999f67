import { InputError, unlessBadInput } from '../../files/input-error.ts';
import { DEFAULT_BUDGET } from '../execute.ts';
import { type Extent, extentFieldOf, invocationCount, takesPatches } from '../inputs.ts';
import { orStop } from '../machine/halt.ts';
import type { Stop } from '../verdict.ts';
import type { Workload } from '../workload.ts';
import type { Brief } from './brief.ts';
import { deriveInputs } from './derive-inputs.ts';
import { primitiveSizeFor } from './derive-stage-inputs.ts';
import { SCENES, SceneDealer } from './scenes.ts';
import { Dealer, EXTENTS, STYLES } from './styles.ts';

/** Fewer invocations are tried while a seed takes more steps than this, as every variant has to take them too. */
const CHEAP_STEPS = 12_000;
export const SEED_BUDGET = 2_000_000;
/** Inputs that work are not bettered at more than this cost. */
const SCENE_STEPS = 50_000;
const SHORT_ARRAY = 3;
const MAX_INVOCATIONS = 2 ** 20;
/** Inputs are good enough once this share of what the shader writes is stable. */
const GOOD_SHARE = 0.75;

interface Trial {
  readonly kind: 'ready';
  readonly portableCoverage: { readonly written: number; readonly stable: number };
  readonly steps: number;
  readonly isFlat: boolean;
}

/** With the inputs on which it stopped, if it got so far. */
export type Refusal = Stop & { readonly workload?: Workload | undefined };

/** Where vertices come in primitives, there is one of those for every two that the extent has. */
export function withWholePrimitives(brief: Brief, extent: Omit<Extent, 'stage'>): Extent {
  const { stage } = brief.interface;
  const hasPrimitives = takesPatches(stage) || stage === 'geometry';
  return { ...extent, stage, vertexCount: extent.vertexCount * (hasPrimitives ? primitiveSizeFor(brief) / 2 : 1) };
}

/** The extents to try, largest first: only one where the overrides fix it. */
export function extentsFor(brief: Brief): Extent[] {
  const { overrides } = brief;
  const { stage, workgroupSize } = brief.interface;
  const field = extentFieldOf(stage);
  const given = overrides[field] ?? (stage === 'vertex' ? overrides.attributes?.[0]?.values.length : undefined);
  if (!given)
    return EXTENTS.slice(0, field === 'workgroups' ? 2 : undefined).map((extent) => withWholePrimitives(brief, extent));
  const fixed = { [field]: given };
  const extent = { ...EXTENTS[0], ...fixed, stage };
  if (invocationCount(extent, workgroupSize) > MAX_INVOCATIONS)
    throw new InputError(`it asks for more than ${MAX_INVOCATIONS} invocations`);
  return [extent];
}

type Attempt<T> = (workload: Workload, budget: number) => T;

function isGood({ portableCoverage: { written, stable } }: Trial): boolean {
  return written > 0 && stable >= GOOD_SHARE * written;
}

/** Tries one dealer after another. It takes fewer invocations for good once a seed proves dear or has a race. */
class Trials<T extends Trial> {
  private readonly extents: Extent[];
  readonly fullBudget: number;

  constructor(
    private readonly brief: Brief,
    private readonly attempt: Attempt<T>,
  ) {
    this.extents = extentsFor(brief);
    this.fullBudget = this.extents.length === 1 ? DEFAULT_BUDGET : SEED_BUDGET;
  }

  run(dealerFor: (extent: Extent) => Dealer, budget = this.fullBudget): T | Refusal {
    const { brief, extents } = this;
    let workload: Workload | undefined;
    const trial = orStop(() => {
      workload = deriveInputs(brief, extents[0], dealerFor(extents[0]));
      return this.attempt(workload, extents.length > 1 ? CHEAP_STEPS : budget);
    });
    if (trial.kind === 'ready') return trial;
    if (extents.length === 1 || !(trial.kind === 'over-budget' || trial.message.startsWith('a data race')))
      return { ...trial, workload };
    extents.shift();
    return this.run(dealerFor, budget);
  }
}

/** The first good trial, or else the best. */
function inSomeStyle<T extends Trial>(trials: Trials<T>): T | Refusal {
  let best: T | undefined;
  let firstRefusal: Refusal | undefined;
  let overruns = 0;
  for (let style = 0; style < STYLES.length && overruns < 3; style++) {
    const trial = trials.run(() => new Dealer(STYLES[style]));
    if (trial.kind !== 'ready') {
      firstRefusal ??= trial;
      if (trial.kind === 'over-budget') overruns += trials.fullBudget === SEED_BUDGET ? 1 : 3;
    } else if (isGood(trial)) return trial;
    else if (!best || trial.portableCoverage.stable > best.portableCoverage.stable) best = trial;
  }
  return best ?? (firstRefusal as Refusal);
}

/** Plain styles come first. Scenes are for a seed that those do not suit, or on which they draw one flat colour. */
export function chooseInputs<T extends Trial>(brief: Brief, attempt: Attempt<T>): T | Refusal {
  const trials = new Trials(brief, attempt);
  let chosen = inSomeStyle(trials);
  const isTooLong = chosen.kind === 'over-budget';
  const style = isTooLong ? { ...STYLES[3], length: SHORT_ARRAY } : STYLES[1];
  for (let salt = 0; salt < (isTooLong ? 1 : SCENES.length) && chosen.kind !== 'unsupported'; salt++) {
    if (chosen.kind === 'ready' && ((isGood(chosen) && !chosen.isFlat) || chosen.steps > SCENE_STEPS)) break;
    const budget = chosen.kind === 'ready' ? SCENE_STEPS : SEED_BUDGET;
    // What an inputs file gives may not fit a short array.
    const trial = unlessBadInput(() =>
      trials.run((extent) => new SceneDealer(style, { integers: 0, floats: salt }, brief, extent), budget),
    );
    if (trial?.kind !== 'ready') continue;
    if (chosen.kind !== 'ready' || (isGood(trial) && !(isGood(chosen) && trial.isFlat))) chosen = trial;
  }
  return chosen;
}
