// Opens the kept case that a run starts from, and trims it if it is asked to.
import { packCase, unpackCase } from '../../case/packing.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Configuration } from '../../targets/target.ts';
import type { Parent, RunResult } from '../tasks.ts';
import type { Lineage } from './drawing.ts';
import type { Bench } from './hits.ts';
import { trim } from './trimming.ts';

export interface Descent extends Lineage, Pick<RunResult, 'trimmed'> {
  /** The target that it was kept for, if this campaign has that, and how that was called. */
  readonly bench: Bench | undefined;
  readonly configuration: Configuration;
}

export async function descentFrom(parent: Parent, benches: readonly Bench[], signal: AbortSignal): Promise<Descent> {
  const { donors, errand } = parent;
  const plain = { case: unpackCase(parent.case), donors, isRetried: errand === 'retry' };
  const strayed = { ...plain, bench: undefined, configuration: [], hasPasses: false };
  const bench = benches.find(({ name }) => name === parent.target);
  if (!bench || (await bench.judge.control.prepare(signal))) return strayed;
  const { examiner } = bench.judge;
  try {
    const configuration = await examiner.adopt(parent.configuration);
    const whole = { ...plain, bench, configuration, hasPasses: examiner.target.vary !== undefined };
    if (errand !== 'trim') return whole;
    const left = await trim(bench.judge, whole, parent, signal);
    const trimmed = { case: packCase(left.case), configuration: left.configuration.map((word) => examiner.mask(word)) };
    return { ...whole, ...left, trimmed };
  } catch (error) {
    // The run itself finds the target out of order, and says so.
    if (error instanceof CannotStart) return strayed;
    throw error;
  }
}
