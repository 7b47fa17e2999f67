// Whether a target is in order: one that fails on a module that does nothing is not showing us a bug.
import type { NamedSeed } from '../case/case.ts';
import { bareCaseOf } from '../case/reference.ts';
import { CannotStart } from '../process/run-program.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { executes } from '../targets/spec.ts';
import type { Configuration } from '../targets/target.ts';
import type { Attempt, Examiner } from './examiner.ts';
import { type Failure, isFailure, keyOf, type Outcome, type Subject, subjectOf } from './outcome.ts';
import { chatterIn } from './signature.ts';

/** A target that fails half its calls at random still passes one of these, 63 times in 64. */
const TRIES = 6;

const SHADER = 'OpCapability Shader\nOpMemoryModel Logical GLSL450';
const HEADERS = [
  `${SHADER}\nOpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1`,
  `${SHADER}\nOpEntryPoint Fragment %main "main"\nOpExecutionMode %main OriginUpperLeft`,
  `${SHADER}\nOpEntryPoint Vertex %main "main"`,
  'OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main "main"',
];
const BODY = `%void = OpTypeVoid
%action = OpTypeFunction %void
%main = OpFunction %void None %action
%entry = OpLabel
OpReturn
OpFunctionEnd`;

function idleSeeds(): NamedSeed[] {
  return HEADERS.map((header) => {
    const words = assemble(`; Version: 1.0\n${header}\n${BODY}\n`);
    return { name: 'control', source: 'generated', words, facts: [], validation: {} };
  });
}

export class Control {
  /** What the target prints when all is well. */
  chatter: ReadonlySet<string> = new Set();
  /** The failures that the control module showed too, and which so belong to no module. */
  private readonly noise = new Set<string>();
  private chosen: Subject | undefined;
  private isSurveyed = false;

  /** A compiler may take only some stages, or only real shaders, so `standIns` are tried if no idle module passes. */
  constructor(
    private readonly examiner: Examiner,
    private readonly standIns: readonly NamedSeed[],
  ) {}

  get hasBeenNoisy(): boolean {
    return this.noise.size > 0;
  }

  isNoise(failure: Failure): boolean {
    return this.noise.has(keyOf(failure));
  }

  /** Why the target is out of order, or undefined if it is not. */
  async check(signal?: AbortSignal): Promise<string | undefined> {
    try {
      const outcome = await this.firstPass(signal);
      if (outcome.kind === 'pass') return undefined;
      const detail = isFailure(outcome) ? `${outcome.kind}: ${outcome.log.trim().slice(-300)}` : outcome.reason;
      return `it fails on a module that does nothing (${detail.replace(/\s+/g, ' ')})`;
    } catch (error) {
      if (error instanceof CannotStart) return this.examiner.mask(error.message);
      throw error;
    }
  }

  /** Chooses the control module and learns the target's pace and what it offers, unless that is done. */
  async prepare(signal?: AbortSignal): Promise<string | undefined> {
    for (let left = TRIES; left > 0 && !this.examiner.pace.isKnown; left--) {
      const cause = await this.check(signal);
      if (cause) return cause;
    }
    try {
      if (this.chosen && !this.isSurveyed) await this.examiner.survey(this.chosen, signal);
      this.isSurveyed = this.chosen !== undefined;
      return undefined;
    } catch (error) {
      if (error instanceof CannotStart) return this.examiner.mask(error.message);
      throw error;
    }
  }

  /** One call on the control module, which `check` has chosen. */
  async call(attempt: Attempt): Promise<Outcome> {
    return this.callOn(this.chosen as Subject, attempt);
  }

  private get configuration(): Configuration {
    return this.examiner.target.configurations({ nextInt: (_, max) => max })[0];
  }

  /** A driver only makes the pipeline. A user's runner has no such call, and so needs inputs. */
  private subjectOf(seed: NamedSeed): Subject {
    const { spec } = this.examiner;
    return spec.type === 'cmd' && executes(spec)
      ? subjectOf(bareCaseOf(seed))
      : { words: seed.words, seed, references: [] };
  }

  private async callOn(subject: Subject, attempt: Attempt): Promise<Outcome> {
    const { examiner, chatter, chosen } = this;
    const outcome = await examiner.examine(subject, this.configuration, { ...attempt, chatter, untraced: true });
    if (outcome.kind === 'pass' && !chosen)
      [this.chosen, this.chatter] = [subject, new Set(chatterIn(outcome.printed ?? ''))];
    if (isFailure(outcome) && chosen) this.noise.add(keyOf(outcome));
    return outcome;
  }

  /** A pass if any try gives one, and otherwise the first outcome. */
  private async firstPass(signal: AbortSignal | undefined): Promise<Outcome> {
    const { chosen, examiner } = this;
    const subjects = chosen ? [chosen] : [...idleSeeds(), ...this.standIns].map((seed) => this.subjectOf(seed));
    let first: Outcome | undefined;
    for (let tries = 0, hangs = 0; tries < Math.max(TRIES, subjects.length) && hangs < 2; tries++) {
      const outcome = await this.callOn(subjects[tries % subjects.length], { signal, timeMs: examiner.spec.timeMs });
      if (outcome.kind === 'pass') return outcome;
      if (outcome.kind === 'hang') hangs++;
      first ??= outcome;
    }
    return first as Outcome;
  }
}
