// `shrink` and `reduce` where a target's failure is the test.
import { settingsOf } from '../campaign/config.ts';
import { configurationsFor, judgeFor, type StoredFinding, specFor } from '../campaign/findings/repro.ts';
import type { Case } from '../case/case.ts';
import { InputError } from '../files/input-error.ts';
import { randomFor } from '../fuzz/random.ts';
import { Judge } from '../judge/judge.ts';
import { Minimiser } from '../judge/minimiser.ts';
import { requireValidator, withOldestVulkan } from '../spirv/validator/validator.ts';
import { commandWords } from '../targets/command.ts';
import type { TargetSpec } from '../targets/spec.ts';
import { untilInterrupted } from './interruption.ts';
import { inform } from './messages.ts';
import { noteCommand } from './user-test.ts';

export { readFinding } from '../campaign/findings/repro.ts';

interface TargetFlags {
  readonly target?: string | undefined;
  readonly config?: string | undefined;
  readonly timeout?: number | undefined;
}

/** The target that the flags name, or else the finding's. Its files become inputs. */
export function chooseTarget({ target, config, timeout }: TargetFlags, finding: StoredFinding | undefined): TargetSpec {
  const named = finding || target === undefined ? undefined : [target];
  const { targets } = settingsOf({ config, timeout, target: named });
  if (!finding && targets.length !== 1) throw new InputError('pick one target of the config with --target');
  const spec = finding ? specFor(finding, { target, timeout, configured: config ? targets : undefined }) : targets[0];
  noteCommand(spec.type === 'cmd' ? commandWords(spec) : [spec.location ?? spec.type]);
  return spec;
}

/** Has the case judged, and lends `minimise` a minimiser for its first failure. */
export async function withMinimiser<T>(
  { spec, given, finding, name }: { spec: TargetSpec; given: Case; finding: StoredFinding | undefined; name: string },
  minimise: (minimiser: Minimiser) => Promise<T>,
): Promise<T> {
  const validate = requireValidator('--target');
  const seed = { ...given.seed, validation: withOldestVulkan(validate, given.seed.words, given.seed.validation) };
  const judge = finding ? judgeFor(finding, spec) : new Judge(spec, { validate, signatureRules: [] });
  try {
    const configurations = finding
      ? (await configurationsFor(finding, judge)).configurations
      : judge.examiner.target.configurations(randomFor(0), { isThorough: true });
    let cause = 'it does not fail on it';
    for (const configuration of configurations) {
      const verdict = await judge.judge({ ...given, seed }, configuration);
      if (verdict.kind === 'out-of-order') throw new InputError(`${spec.name} is out of order: ${verdict.cause}`);
      if (verdict.kind === 'our-fault')
        throw new InputError(`${name}: no compiler can be blamed, as ${verdict.reason}`);
      if (verdict.kind === 'skip') cause = `it skips it: ${verdict.reason}`;
      if (verdict.kind !== 'failed') continue;
      inform(`${verdict.failure.kind}: ${verdict.failure.signature}`);
      return await untilInterrupted(async (signal) => {
        const minimiser = new Minimiser(judge, verdict, signal);
        const result = await minimise(minimiser);
        const outage = signal.aborted ? undefined : await judge.control.check();
        if (outage) throw new InputError(`${spec.name} has gone out of order, so the result may not hold: ${outage}`);
        if (minimiser.configuration.length > 0)
          inform(`it fails with: ${judge.examiner.mask(minimiser.configuration.join(' '))}`);
        return result;
      });
    }
    throw new InputError(`${name}: the input is not interesting to ${spec.name}: ${cause}`);
  } finally {
    await judge.close();
  }
}
