// Runs a stored finding again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readShader } from '../../corpus/shader.ts';
import { naming } from '../../files/input-error.ts';
import { withSignatureRules } from '../../judge/signature-rules.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { openTarget, parseTarget, type TargetSpec } from '../../targets/spec.ts';
import { isFailure, type Outcome } from '../../targets/target.ts';
import { CONFIRMING } from '../worker/rig.ts';
import { type FindingRecord, readRecord } from './record.ts';

export interface Retrial {
  readonly folder: string;
  readonly record: FindingRecord;
  /** `changed`: this bug is gone, but the module now fails in another way. `untestable`: the target skips it. */
  readonly status: 'still-there' | 'fixed' | 'changed' | 'untestable';
  /** What happens now. */
  readonly detail: string | undefined;
  readonly log: string | undefined;
}

interface RetrialOptions {
  /** As for `--target`; by default the finding's own. */
  readonly target?: string | undefined;
  readonly timeout?: number | undefined;
  /** How many more times to try before a bug counts as gone. */
  readonly retries?: number | undefined;
}

function specFor({ targetSpec: stored }: FindingRecord, { target, timeout }: RetrialOptions): TargetSpec {
  const timeMs = timeout ?? stored.timeMs;
  if (target !== undefined) return parseTarget(target, { env: stored.env, memoryBytes: stored.memoryBytes, timeMs });
  return { ...stored, timeMs, cwd: existsSync(stored.cwd) ? stored.cwd : process.cwd() };
}

function statusOf(record: FindingRecord, outcome: Outcome): Retrial['status'] {
  if (!isFailure(outcome)) return outcome.kind === 'pass' ? 'fixed' : 'untestable';
  // A build with other symbols or assertions words the same crash differently, or not at all.
  const isSame = outcome.signature === record.signature || outcome.generic || record.generic;
  return outcome.kind === record.kind && isSame ? 'still-there' : 'changed';
}

export async function retry(folder: string, options: RetrialOptions): Promise<Retrial> {
  const record = readRecord(folder);
  const [seed, { words }] = ['seed.spv', 'variant.spv'].map((name) =>
    readShader(join(folder, name), record.validation),
  );
  const spec = specFor(record, options);
  const target = naming(folder, () => openTarget(spec, requireValidator('repro')));
  // A pass list means nothing to a target of another type.
  const configurations =
    spec.type === record.targetSpec.type ? [record.configuration] : target.configurations({ nextInt: (_, max) => max });
  const tries = Array.from({ length: 1 + (options.retries ?? 0) }, () => configurations).flat();
  let result: Retrial = { folder, record, status: 'fixed', detail: undefined, log: undefined };
  try {
    for (const configuration of tries) {
      const outcome = withSignatureRules(
        await target.run({ seed, words }, configuration, CONFIRMING),
        record.signatureRules,
      );
      if (outcome.kind === 'pass') continue;
      const [detail, log] = isFailure(outcome)
        ? [`${outcome.kind}: ${outcome.signature}`, outcome.log]
        : [outcome.reason];
      result = { folder, record, status: statusOf(record, outcome), detail, log };
      if (result.status === 'still-there') break;
    }
  } finally {
    await target.close?.();
  }
  return result;
}
