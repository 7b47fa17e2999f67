// Makes single calls of one target and reads what came of each. No secret of the target is in what it answers.
import { InputError } from '../files/input-error.ts';
import type { Files } from '../files/write.ts';
import { isInDialect } from '../fuzz/dialects.ts';
import { CannotStart } from '../process/run-program.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { Secrets } from '../targets/secrets.ts';
import { executes, isDriver, openTarget, type TargetSpec } from '../targets/spec.ts';
import type {
  Configuration,
  Evidence,
  Job,
  Observation,
  Reproduction,
  ReproductionRequest,
  Target,
} from '../targets/target.ts';
import { vulkanComplaint } from '../targets/vulkan/validity.ts';
import { failureOfDriver, failureOfProgram, namesIn, type Reading } from './endings.ts';
import { skipByPattern, statesLimit } from './excuses.ts';
import { apartFromLayers } from './layers.ts';
import { checkResults } from './meaning.ts';
import { type FailureKind, isFailure, type Outcome, type Subject } from './outcome.ts';
import { checkOutput } from './output-check.ts';
import { Pace } from './pace.ts';
import { checkReported } from './reported-outputs.ts';
import { normalise } from './signature.ts';
import { type SignatureRule, withSignatureRules } from './signature-rules.ts';

export interface Standards {
  readonly validate: Validate;
  readonly signatureRules: readonly SignatureRule[];
}

export interface Attempt extends Omit<Reading, 'names'> {
  /** By default twice the target's limit, so that a busy machine does not look like a hang. */
  readonly timeMs?: number | undefined;
  /** Leaves the output unchecked. */
  readonly endingOnly?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Whatever goes wrong in it is tried again, so it may go through a fork server. */
  readonly isFirstLook?: boolean | undefined;
  /** It is one step of a search whose result is checked, so a quick reading of source code will do. */
  readonly isHasty?: boolean | undefined;
  /** A minimiser's modules are unusually small, or for a hang unusually slow, so they do not set the pace. */
  readonly isCandidate?: boolean | undefined;
}

const EVIDENCE: Readonly<Record<FailureKind, Evidence>> = {
  crash: 'ending',
  error: 'ending',
  hang: 'no-end',
  'invalid-output': 'validity',
  'wrong-result': 'meaning',
};

function jobOf({ words, seed, references }: Subject): Job {
  const inputs = references.map((reference) => reference.inputs);
  const inputsFile = (set: number): string => references[set].inputsJson();
  return { words, seed: seed.words, validation: seed.validation, inputs, inputsFile };
}

export class Examiner {
  readonly pace: Pace;
  private readonly secrets: Secrets;
  private opened: Target | undefined;

  constructor(
    readonly spec: TargetSpec,
    readonly standards: Standards,
  ) {
    this.pace = new Pace(spec.timeMs);
    this.secrets = new Secrets(spec);
  }

  /** Opened on first use, as its program may be away for a while. */
  get target(): Target {
    try {
      this.opened ??= openTarget(this.spec);
      return this.opened;
    } catch (error) {
      throw error instanceof InputError ? new CannotStart(error.message) : error;
    }
  }

  /** Rejects with `CannotStart` if the target cannot be run at all. */
  async examine(subject: Subject, configuration: Configuration, attempt: Attempt = {}): Promise<Outcome> {
    const { spec, secrets, standards } = this;
    const observation = await this.observe(subject, configuration, attempt);
    const outcome = await this.readLinks(observation, subject, attempt);
    if (!isFailure(outcome))
      return outcome.kind === 'skip' ? { ...outcome, reason: this.mask(outcome.reason) } : outcome;
    if (executes(spec)) {
      const references = subject.references.filter((reference) => reference.allowsOuterHelpers(subject.words));
      if (references.length < subject.references.length)
        return this.examine({ ...subject, references }, configuration, attempt);
    }
    const files = (): Files =>
      Object.fromEntries(
        Object.entries(outcome.files?.() ?? {}).map(([name, bytes]) => [name, secrets.maskFile(bytes)]),
      );
    const failure = { ...outcome, signature: this.mask(outcome.signature), log: this.mask(outcome.log), files };
    if (statesLimit(spec.type, configuration, failure)) return { kind: 'skip', reason: failure.signature };
    if (failure.kind === 'error' && !isInDialect(subject.words, spec.dialect))
      return { kind: 'skip', reason: 'it refuses a module that is outside its dialect' };
    const pattern = skipByPattern(spec.skip, failure);
    if (pattern !== undefined) return { kind: 'skip', reason: this.mask(`it matches the pattern ${pattern}`) };
    // They have the Linkage capability, which no version of Vulkan takes.
    const asLibrary = { ...subject.seed.validation, targetEnv: undefined };
    if (observation.standIns?.some((words) => standards.validate(words, asLibrary)))
      return { kind: 'skip', reason: 'the module cannot be parted into valid halves' };
    // A driver may do anything with a module that is valid only under looser rules than Vulkan's.
    if (isDriver(spec.type) && vulkanComplaint(subject.words))
      return { kind: 'skip', reason: 'the module is not valid for Vulkan' };
    // spirv-opt validates its input first, by the rules and the grammar of its own day.
    if (spec.type === 'spirv-opt' && failure.kind === 'error' && (await this.refusesInput(subject, attempt)))
      return { kind: 'skip', reason: `it refuses the input: ${failure.signature}` };
    return withSignatureRules(failure, standards.signatureRules);
  }

  /** For a subject that the target passes. */
  async survey(subject: Subject, signal?: AbortSignal): Promise<void> {
    await this.target.survey?.(jobOf(subject), { timeMs: this.spec.timeMs, signal });
  }

  mask(text: string): string {
    return this.secrets.mask(text);
  }

  /** A stored configuration with only the words that the target knows, or that are its own arguments. */
  async adopt(stored: Configuration): Promise<Configuration> {
    const known: string[] = [];
    for (const word of stored) {
      const own = this.spec.args?.find((argument) => this.mask(argument) === word);
      if (own !== undefined || (await this.target.knows(word))) known.push(own ?? word);
    }
    return known;
  }

  async versions(): Promise<string[]> {
    return (await this.target.versions()).map((line) => this.mask(line));
  }

  reproduction(
    subject: Subject,
    kind: FailureKind,
    how: Pick<ReproductionRequest, 'configuration' | 'file' | 'isPortable'>,
  ): Reproduction {
    const [reference] = subject.references;
    return this.target.reproduction({ ...how, job: jobOf(subject), evidence: EVIDENCE[kind], reference });
  }

  async close(): Promise<void> {
    await this.opened?.close?.();
  }

  private async observe(subject: Subject, configuration: Configuration, attempt: Attempt): Promise<Observation> {
    const { timeMs = 2 * this.spec.timeMs, signal, isFirstLook } = attempt;
    const started = performance.now();
    const seen = await this.target.run(jobOf(subject), configuration, { timeMs, signal, isFirstLook });
    const observation = await apartFromLayers(seen, subject.references);
    if (!attempt.isCandidate && ['compiled', 'executed', 'reported'].includes(observation.kind))
      this.pace.note(performance.now() - started);
    if (!('printed' in observation)) return observation;
    // Signatures are made from masked text, since they keep a part of a word as readily as all of it.
    const printed = this.mask(observation.printed);
    if (!('trace' in observation)) return { ...observation, printed };
    return { ...observation, printed, trace: async () => this.mask(await observation.trace()) };
  }

  /** The first link of a chain whose output is bad has failed, whatever the later ones made of that. */
  private async readLinks(observation: Observation, subject: Subject, attempt: Attempt): Promise<Outcome> {
    let compared = false;
    for (const link of observation.earlier ?? []) {
      const outcome = await this.read({ ...link, printed: this.mask(link.printed) }, subject, {
        ...attempt,
        endingOnly: false,
      });
      if (outcome.kind !== 'pass') return outcome;
      compared ||= outcome.compared;
    }
    const outcome = await this.read(observation, subject, attempt);
    return outcome.kind === 'pass' && compared ? { ...outcome, compared } : outcome;
  }

  private async read(observation: Observation, subject: Subject, attempt: Attempt): Promise<Outcome> {
    const reading = (): Reading => ({ ...attempt, names: namesIn(subject.words) });
    if (observation.kind === 'unable') return { kind: 'skip', reason: observation.reason };
    if (observation.kind === 'program-failed') return failureOfProgram(observation, reading());
    if (observation.kind === 'driver-failed') {
      const { complaint } = observation;
      const failure = await failureOfDriver(observation, attempt);
      return complaint
        ? { ...failure, kind: 'error', signature: normalise(this.mask(complaint)), generic: false }
        : failure;
    }
    if (observation.kind === 'executed')
      return checkResults(
        attempt.endingOnly ? [] : observation.outputs,
        subject.references,
        observation.definesRemainders,
      );
    const { printed } = observation;
    // The sanitizer for undefined behaviour reports and carries on.
    if (/: runtime error: /.test(printed)) {
      const ending = { status: 0, signal: null, exceeded: undefined, ending: 'exit status 0', trace: async () => '' };
      return failureOfProgram({ kind: 'program-failed', printed, ...ending }, { ...reading(), chatter: undefined });
    }
    if (observation.kind === 'reported')
      return checkReported(attempt.endingOnly ? { ...observation, reports: [] } : observation, subject.references);
    const written = observation.output?.isModule ? observation.output.bytes : undefined;
    // What one link of a chain wrote may be filed as the module that the next one fails on.
    const output = written && this.spec.chain ? this.secrets.maskFile(written) : written;
    const { edges } = observation;
    if (attempt.endingOnly) return { kind: 'pass', compared: false, printed, output, edges };
    const outcome = await checkOutput(this.standards.validate, observation, subject, attempt.isHasty);
    if (outcome.kind === 'skip') return outcome;
    return outcome.kind === 'pass' ? { ...outcome, printed, output, edges } : { ...outcome, output };
  }

  private async refusesInput(subject: Subject, attempt: Attempt): Promise<boolean> {
    return (await this.observe(subject, [], attempt)).kind !== 'compiled';
  }
}
