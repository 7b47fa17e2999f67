import type { Kind } from '../../../proto/schema.ts';
import { times } from '../../../spirv/lists.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { proposePredicate } from './add-observed-predicate.ts';
import { executionKinds } from './kinds.ts';

/** The share of pinned variants that use observations. The others hold for any inputs that agree with the facts. */
const SHARE = 0.6;
const MOST_OF_EACH = 6;
/** A record and a predicate take about this many steps. */
const STEPS_EACH = 5;

/** Begins a variant of a seed whose inputs are pinned with the steps that only the unedited seed admits. */
export function openWithObservations(proposer: Proposer, length: number, only: readonly Kind[] | undefined): void {
  const { context, choose, enable, take, portable } = proposer;
  if (!context.seed.inputs || portable) return;
  if (only ? !executionKinds.some(({ kind }) => only.includes(kind)) : !choose.chance(SHARE)) return;
  const most = Math.min(MOST_OF_EACH, Math.ceil(length / (4 * STEPS_EACH)));
  for (let left = choose.between(1, most); left > 0; left--) enable('record_unexecuted_block');
  const recorded = times(choose.between(1, most), () => enable('record_observed_values'));
  for (const record of recorded) {
    const predicate = record && proposePredicate(proposer, record.valueId);
    if (predicate) take('add_observed_predicate', predicate);
  }
}
