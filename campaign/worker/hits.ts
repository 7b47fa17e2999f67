// What a worker finds out about a hit before it hands it in.
import { packCase } from '../../case/packing.ts';
import type { BaseBuild } from '../../judge/base-build.ts';
import { Investigation } from '../../judge/causes/investigation.ts';
import type { Suspects } from '../../judge/causes/suspects.ts';
import type { Hit, Judge } from '../../judge/judge.ts';
import { filedFor } from '../state/buckets.ts';
import type { FiledIn, PackedHit } from '../tasks.ts';

/** A target, as a worker has it. */
export interface Bench {
  readonly name: string;
  readonly judge: Judge;
  readonly base: BaseBuild | undefined;
  readonly suspects: Suspects;
}

export interface Circumstances {
  readonly filed: readonly FiledIn[];
  readonly donors: readonly string[];
  /** Under guidance, what a worker has seen before may bear on a hit. */
  readonly isGuided?: boolean | undefined;
}

/** A confirmed failure must be handed in whatever happens, so nothing here heeds a signal. */
export async function packHit(
  { name, judge, base, suspects }: Bench,
  seen: Hit,
  { filed, donors, isGuided }: Circumstances,
): Promise<PackedHit> {
  const { examiner } = judge;
  const investigation = await Investigation.of(judge, seen, {
    signal: new AbortController().signal,
    suspects: isGuided ? suspects : undefined,
  });
  const { hit, symptom } = investigation;
  const onBase = await base?.outcomeOf(hit);
  const { rest: _, ...attribution } = await investigation.attribute(filedFor(filed, name, symptom, onBase === 'alike'));
  const { kind, signature, alias } = seen.failure;
  return {
    ...symptom,
    target: name,
    case: packCase(hit.case),
    configuration: hit.configuration.map((word) => examiner.mask(word)),
    recipe: seen.configuration.find((word) => Object.hasOwn(examiner.target.recipes ?? {}, word)),
    sighting: { kind, signature, alias },
    log: hit.failure.log,
    rate: hit.rate,
    donors: hit.case.steps.length > 0 ? donors : [],
    attribution,
    onBase,
  };
}
