import { naming } from '../files/input-error.ts';
import type { Fact } from '../proto/messages.generated.ts';
import { BuiltIn, Decoration, Op } from '../spirv/enums.generated.ts';
import type { Module } from '../spirv/module.ts';
import { briefFor } from './derivation/brief.ts';
import { chooseInputs, type Refusal, SEED_BUDGET } from './derivation/choose-inputs.ts';
import { fixedWorkload } from './derivation/fixed-inputs.ts';
import { type CompiledShader, compile, DEFAULT_BUDGET, interpret, outputsOf, type Run } from './execute.ts';
import { type Coverage, Expectation, type ExpectedNumber } from './expectation.ts';
import type { Inputs } from './inputs.ts';
import type { InputOverrides } from './inputs-json.ts';
import type { ShaderInterface } from './interface.ts';
import { Halt, orStop } from './machine/halt.ts';
import { PLAIN_SCHEDULE, type Schedule, Trait } from './machine/schedule.ts';
import { addressedName, type Outputs, resourceName } from './outputs.ts';
import { isCertain } from './profile.ts';
import { hasPartialTiles } from './stages/fragment.ts';
import type { Comparison, Provenance, Stop } from './verdict.ts';
import type { Workload } from './workload.ts';

interface OracleSeed {
  readonly words: Uint32Array;
  readonly facts: readonly Fact[];
  readonly overrides?: InputOverrides | undefined;
}

/** What is asked of a module that stands for the seed, and the rather less that is asked of a driver. */
interface Expectations {
  readonly run: Run;
  readonly ofModules: Expectation;
  readonly ofDevices: Expectation;
}

/** Throws a `Halt` where the shader does not run well under every schedule. */
function expectationsOf(workload: Workload, budget: number, opensRemainders: boolean): Expectations {
  const { shader, inputs } = workload;
  const executable = shader.executableFor(inputs, { tracksRounding: true, opensRemainders });
  const { entry, floatControls } = executable.program;
  const first = executable.run(inputs, { budget });
  let { traits } = first;
  const allowing = (expectation: Expectation, schedule: Schedule): Expectation => {
    const run = executable.run(inputs, { budget: 4 * budget, schedule });
    traits |= run.traits;
    return expectation.allowing(run);
  };
  const plain = Expectation.of(workload.numbersIn(outputsOf(first)), first, floatControls);
  const { always, onDevices } = entry.kind.schedulesAfter(traits);
  const ofModules = always.reduce(allowing, plain);
  // A device is run with no stencil attachment.
  const ofDevices = onDevices.reduce(allowing, ofModules).without(BuiltIn[BuiltIn.FragStencilRefEXT]);
  return { run: { ...first, traits }, ofModules, ofDevices };
}

function initialOutputs({ buffers, images, addressed }: Inputs): Outputs {
  return new Map([
    ...[...buffers, ...images].map((resource) => [resourceName(resource), resource.bytes] as const),
    ...addressed.map(({ bytes }, at) => [addressedName(at), bytes] as const),
  ]);
}

/** A compiler may be told to give all specialisation constants their defaults for good. */
function isFrozen(module: Module): boolean {
  return !module.withOpcode(Op.Decorate).some(({ operands }) => operands[1] === Decoration.SpecId);
}

/** One seed with inputs on which it is well defined, and what it must compute from them. */
export class Oracle {
  readonly kind = 'ready';
  readonly interface: ShaderInterface;
  readonly inputs: Inputs;
  /** The seed's facts, made to agree with the inputs, and more about uniforms that follow from them. */
  readonly facts: readonly Fact[];
  readonly expected: Outputs;
  /** As `coverage`, where negative remainders are left open. */
  readonly portableCoverage: Coverage;
  /** With negative remainders left open, and with them defined. */
  private readonly portable: Expectations;
  private exacting: Expectations | undefined = undefined;

  /** Throws a `Halt` where the seed does not run well on the inputs. */
  constructor(
    readonly workload: Workload,
    private readonly budget: number,
  ) {
    ({ interface: this.interface, inputs: this.inputs, facts: this.facts } = workload);
    this.portable = expectationsOf(workload, budget, true);
    this.expected = outputsOf(this.portable.run);
    this.portableCoverage = this.portable.ofModules.count(initialOutputs(this.inputs));
  }

  /** Whether a device with maintenance8 is asked for more than one without. */
  get hasNegativeRemainders(): boolean {
    return (this.portable.run.traits & Trait.NegativeRemainders) !== 0;
  }

  /** Whether every implementation takes the path that the seed's run took. */
  get isCertain(): boolean {
    return isCertain(this.workload.program, this.portable.run);
  }

  /** Whether it is a fragment shader that draws one colour, as far as its pixels are compared. */
  get isFlat(): boolean {
    const { stage, outputs } = this.interface;
    return (
      stage === 'fragment' && outputs.length > 0 && !this.portable.ofModules.varies(outputs.map(({ name }) => name))
    );
  }

  /** How many steps the seed takes. */
  get steps(): number {
    return this.portable.run.steps;
  }

  /** How many steps a module that stands for the seed may take. */
  get budgetOfOthers(): number {
    return SEED_BUDGET + 100 * this.steps;
  }

  /** Of a module that is compared with the seed. */
  get coverage(): Coverage {
    if (!this.hasNegativeRemainders) return this.portableCoverage;
    return this.expectationsWhere(true).ofModules.count(initialOutputs(this.inputs));
  }

  coverageOnDevice(definesRemainders: boolean): Coverage {
    return this.expectationsWhere(definesRemainders).ofDevices.count(initialOutputs(this.inputs));
  }

  /** Runs a valid module on the inputs. Resources are matched by set, binding and location. */
  compare(module: Uint32Array | CompiledShader, provenance: Provenance): Comparison {
    const { inputs } = this;
    const { run: reference, ofModules } = this.expectationsWhere(provenance !== 'translated');
    const { strayed } = reference;
    const allowsSpeculation = provenance === 'compiled' || provenance === 'translated';
    const compareUnder = (shader: CompiledShader, schedule: Schedule): Comparison => {
      if (allowsSpeculation && inputs.specConstants.length > 0 && isFrozen(shader.module))
        return { kind: 'unsupported', message: 'its specialisation constants are frozen' };
      const run = shader
        .executableFor(inputs)
        .run(inputs, { budget: this.budgetOfOthers, allowsSpeculation, schedule });
      const comparison = ofModules.compare(run.contents, provenance === 'variant');
      // Backwards the write comes first, and the load's value is undefined. That shows whether it was used.
      const isUnsure = comparison.kind === 'same' && run.hasRacyLoads && schedule === PLAIN_SCHEDULE;
      return isUnsure ? compareUnder(shader, { ...schedule, order: 1 }) : comparison;
    };
    return orStop(() => {
      try {
        return compareUnder(module instanceof Uint32Array ? compile(module) : module, PLAIN_SCHEDULE);
      } catch (error) {
        // Rounding may have led it where the seed too would have failed, or have fed it from such a place.
        if (!(error instanceof Halt) || provenance === 'variant' || strayed.size === 0) throw error;
        if (error.invocation >= 0 && !strayed.has(error.invocation) && !error.message.startsWith('a data race'))
          throw error;
        return { kind: 'unsupported' as const, message: `${error.stop.message}, on a path that rounding decides` };
      }
    });
  }

  /** Whether the module stays well defined where a device runs helper invocations just outside the framebuffer. */
  allowsOuterHelpers(words: Uint32Array): boolean {
    if (!hasPartialTiles(this.inputs)) return true;
    const schedule = { ...PLAIN_SCHEDULE, fillsTiles: true };
    const { kind } = interpret(words, this.inputs, { budget: this.budgetOfOthers, schedule });
    return kind === 'done' || kind === 'unsupported';
  }

  /** Compares what a driver gave with the expected outputs, or with what it gave for the seed. */
  compareOutputs(outputs: Outputs, baseline?: Outputs, definesRemainders = false): Comparison {
    const contents = new Map([...outputs].map(([name, bytes]) => [name, { bytes }]));
    return this.expectationsWhere(definesRemainders).ofDevices.compare(contents, false, baseline);
  }

  /** Every finite number that `compareOutputs` judges. */
  expectations(definesRemainders = false): ExpectedNumber[] {
    return this.expectationsWhere(definesRemainders).ofDevices.list();
  }

  /** The expected outputs, or those that something else gave. */
  describe(outputs: Outputs = this.expected, definesRemainders = true): string {
    return this.expectationsWhere(definesRemainders).ofDevices.describe(outputs, outputs === this.expected);
  }

  /** The text of a NAME.inputs.json that gives these very inputs. */
  inputsJson(): string {
    return this.workload.inputsJson();
  }

  private expectationsWhere(definesRemainders: boolean): Expectations {
    if (!definesRemainders || !this.hasNegativeRemainders) return this.portable;
    if (!this.exacting) {
      const made = orStop(() => expectationsOf(this.workload, this.budget, false));
      this.exacting = 'kind' in made ? this.portable : made;
    }
    return this.exacting;
  }
}

/** Chooses inputs for a valid seed, or says why none were found. Throws an `InputError` where the overrides do not fit. */
export function prepareOracle({ words, facts, overrides = { version: 1 } }: OracleSeed): Oracle | Refusal {
  const shader = compile(words);
  return naming(overrides.path ?? 'the inputs', () =>
    orStop(() => chooseInputs(briefFor(shader, facts, overrides), (workload, budget) => new Oracle(workload, budget))),
  );
}

/** For the inputs of a complete inputs file, less what the shader does not declare. */
export function oracleOn(
  shader: CompiledShader,
  complete: InputOverrides,
  budget: number = DEFAULT_BUDGET,
): Oracle | Stop {
  return naming(complete.path ?? 'the inputs', () => orStop(() => new Oracle(fixedWorkload(shader, complete), budget)));
}
