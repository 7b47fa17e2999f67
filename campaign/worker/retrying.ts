// Tries a finding of an earlier campaign.
import { unpack, unpackCase } from '../../case/packing.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { configurationsFor, type FindingToRun, retryOn } from '../findings/repro.ts';
import type { PackedHit, RetryTask, TaskResult } from '../tasks.ts';
import { type Bench, packHit } from './hits.ts';

/** A module that has come to fail in another way is judged afresh, as that failure may be a new bug. */
export async function retryFinding(
  bench: Bench,
  { finding: packed, filed }: RetryTask,
): Promise<Omit<TaskResult, 'usage'>> {
  const { judge, base } = bench;
  const outage = (await judge.control.prepare()) ?? (await base?.outage());
  if (outage) return { outage };
  const { record, variant, reduced } = packed;
  const finding: FindingToRun = {
    record,
    case: unpackCase(packed.case),
    words: wordsOf(unpack(variant)),
    reduced: reduced && unpackCase(reduced),
  };
  const { status, detail } = await retryOn(judge, finding);
  const regression =
    base && status === 'still-there' ? (await retryOn(base.judge, finding)).status !== 'still-there' : undefined;
  const hits: PackedHit[] = [];
  for (const configuration of status === 'changed' ? (await configurationsFor(finding, judge)).configurations : []) {
    const verdict = await judge.judge(finding.case, configuration);
    if (verdict.kind === 'failed') hits.push(await packHit(bench, verdict, { filed, donors: record.donors }));
  }
  return {
    retrial: { status, detail, regression, hits, versions: await judge.examiner.versions() },
    outage: await judge.control.check(),
  };
}
