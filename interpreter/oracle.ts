import { InputError, naming } from '../files/input-error.ts';
import type { Fact } from '../proto/messages.generated.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { decodeString } from '../spirv/strings.ts';
import { type Brief, deriveInputs } from './derivation/derive-inputs.ts';
import { specConstantsFrom } from './derivation/overrides.ts';
import { EXTENTS, STYLES, type Style } from './derivation/styles.ts';
import { DEFAULT_BUDGET, execute, outputsOf, type Run } from './execute.ts';
import { Expectation, type ExpectedNumber } from './expectation.ts';
import { type Extent, type Inputs, invocationCount } from './inputs.ts';
import { type InputOverrides, inputsToJson } from './inputs-json.ts';
import type { ShaderInterface } from './interface.ts';
import { schedulesFor } from './machine/environment.ts';
import { Halt, orFailure } from './machine/halt.ts';
import { Program } from './machine/program.ts';
import { memoryMapOf } from './memory-map.ts';
import { outputNumbersOf } from './output-numbers.ts';
import { addressedName, type Outputs, resourceName } from './outputs.ts';
import { shaderInterfaceOf, specConstantsOf } from './reflect.ts';
import type { Comparison, Failure, Subject } from './verdict.ts';

/** Fewer invocations are tried while a seed takes more steps than this, as every variant has to take them too. */
const CHEAP_STEPS = 12_000;
const SEED_BUDGET = 2_000_000;
const MAX_INVOCATIONS = 2 ** 20;
/** Inputs are good enough once this share of what the shader writes is stable. */
const GOOD_SHARE = 0.75;

interface OracleSeed {
  readonly words: Uint32Array;
  readonly facts: readonly Fact[];
  readonly overrides?: InputOverrides;
}

function initialOutputs({ buffers, images, addressed }: Inputs): Outputs {
  return new Map([
    ...[...buffers, ...images].map((resource) => [resourceName(resource), resource.bytes] as const),
    ...addressed.map(({ bytes }, at) => [addressedName(at), bytes] as const),
  ]);
}

/** One seed with inputs on which it is well defined, and what it must compute from them. */
export class Oracle {
  readonly kind = 'ready';
  readonly interface: ShaderInterface;
  readonly inputs: Inputs;
  /** The seed's facts, made to agree with the inputs, and more about uniforms that follow from them. */
  readonly facts: readonly Fact[];
  readonly expected: Outputs;
  /** How many numbers the seed writes, and how many of those every implementation must get nearly the same. */
  readonly coverage: { readonly written: number; readonly stable: number };
  private readonly run: Run;
  private readonly expectation: Expectation;

  /** Throws a `Halt` where the seed does not run well on the inputs of this style. */
  constructor(
    private readonly brief: Brief,
    extent: Extent,
    style: Style,
    budget: number,
  ) {
    const { program } = brief;
    const { inputs, facts } = deriveInputs(brief, extent, style);
    this.interface = brief.interface;
    this.inputs = inputs;
    this.facts = facts;
    this.run = execute(program.module, inputs, { budget, tracksRounding: true });
    this.expected = outputsOf(this.run);
    this.expectation = new Expectation(
      outputNumbersOf(this.interface, inputs, memoryMapOf(program, this.interface, inputs)),
      this.run,
    );
    for (const schedule of this.run.heedsSchedule ? schedulesFor(inputs.stage) : [])
      this.expectation.allow(execute(program.module, inputs, { budget: 4 * budget, tracksRounding: true, schedule }));
    this.coverage = this.expectation.count(initialOutputs(inputs));
  }

  /** Runs a valid module on the inputs. Resources are matched by set, binding and location. */
  compare(words: Uint32Array, subject: Subject): Comparison {
    const { steps, strayed } = this.run;
    const settings = { budget: SEED_BUDGET + 100 * steps, allowsSpeculation: subject === 'compiled' };
    try {
      return this.expectation.compare(
        execute(readModule(words), this.inputs, settings).contents,
        subject === 'variant',
      );
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      const { failure } = error;
      // Rounding may have led it where the seed too would have failed.
      const isExcused =
        subject !== 'variant' && strayed.size > 0 && (error.invocation < 0 || strayed.has(error.invocation));
      return isExcused
        ? { kind: 'unsupported', message: `${failure.message}, on a path that rounding decides` }
        : failure;
    }
  }

  /** Compares what a driver gave with the expected outputs, or with what it gave for the seed. */
  compareOutputs(outputs: Outputs, baseline?: Outputs): Comparison {
    return this.expectation.compare(new Map([...outputs].map(([name, bytes]) => [name, { bytes }])), false, baseline);
  }

  /** Every number that `compareOutputs` judges. */
  expectations(): ExpectedNumber[] {
    return this.expectation.list();
  }

  describe(outputs: Outputs = this.expected): string {
    return this.expectation.describe(outputs);
  }

  /** The text of a NAME.inputs.json that gives these very inputs. */
  inputsJson(): string {
    return inputsToJson(this.inputs, this.interface, memoryMapOf(this.brief.program, this.interface, this.inputs));
  }
}

function briefFor(module: Module, { facts, overrides = { version: 1 } }: OracleSeed): Brief {
  const specConstants = specConstantsFrom(overrides, specConstantsOf(new Program(module)));
  const program = new Program(module, { specConstants });
  const names = module.entryPoints.toArray().map(({ operands }) => decodeString(operands, 2));
  if (overrides.entryPoint !== undefined && !names.includes(overrides.entryPoint))
    throw new InputError(`the shader has no entry point ${overrides.entryPoint}`);
  return { program, facts, overrides, specConstants, interface: shaderInterfaceOf(program, overrides) };
}

/** The extents to try, largest first: only one where the overrides fix it. */
function extentsFor({ overrides, interface: { stage, workgroupSize } }: Brief): Extent[] {
  const { workgroups, framebuffer, vertexCount = overrides.attributes?.[0]?.values.length } = overrides;
  const fixed = {
    compute: workgroups && { workgroups },
    fragment: framebuffer && { framebuffer },
    vertex: vertexCount && { vertexCount },
  }[stage];
  if (!fixed) return EXTENTS.slice(0, stage === 'compute' ? 2 : undefined).map((extent) => ({ ...extent, stage }));
  const extent = { ...EXTENTS[0], ...fixed, stage };
  if (invocationCount(extent, workgroupSize) > MAX_INVOCATIONS)
    throw new InputError(`it asks for more than ${MAX_INVOCATIONS} invocations`);
  return [extent];
}

function shareOf({ coverage: { written, stable } }: Oracle): number {
  return written === 0 ? 0 : stable / written;
}

function chooseInputs(brief: Brief): Oracle | Failure {
  const extents = extentsFor(brief);
  const fullBudget = extents.length === 1 ? DEFAULT_BUDGET : SEED_BUDGET;
  let best: Oracle | undefined;
  let firstFailure: Failure | undefined;
  let overruns = 0;
  for (let style = 0; style < STYLES.length && overruns < 3; ) {
    const attempt = orFailure(
      () => new Oracle(brief, extents[0], STYLES[style], extents.length > 1 ? CHEAP_STEPS : fullBudget),
    );
    if (attempt.kind === 'ready') {
      if (shareOf(attempt) >= GOOD_SHARE) return attempt;
      if (!best || attempt.coverage.stable > best.coverage.stable) best = attempt;
    } else if (extents.length > 1 && (attempt.kind === 'over-budget' || attempt.message.startsWith('a data race'))) {
      extents.shift();
      continue;
    } else {
      firstFailure ??= attempt;
      if (attempt.kind === 'over-budget') overruns += fullBudget === SEED_BUDGET ? 1 : 3;
    }
    style++;
  }
  return best ?? (firstFailure as Failure);
}

const prepared = new WeakMap<Uint32Array, { seed: OracleSeed; answer: Oracle | Failure }[]>();

/**
 * Chooses inputs for a valid seed, or says why none were found. The answer is kept for as long as `seed.words` is.
 * Throws an `InputError` where the overrides do not fit the shader.
 */
export function prepareOracle(seed: OracleSeed): Oracle | Failure {
  const known = prepared.get(seed.words) ?? [];
  const found = known.find(
    ({ seed: { facts, overrides }, answer }) =>
      overrides === seed.overrides &&
      (facts === seed.facts || (answer.kind === 'ready' && answer.facts === seed.facts)),
  );
  if (found) return found.answer;
  const module = readModule(seed.words);
  const answer = naming(seed.overrides?.path ?? 'the inputs', () =>
    orFailure(() => chooseInputs(briefFor(module, seed))),
  );
  prepared.set(seed.words, [...known, { seed, answer }]);
  return answer;
}
