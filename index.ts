// The public library. What is exported here stays, so it is kept small.
import type { Arbitrary } from 'fast-check';
import { checkOrigin, inputsOfSequence } from './case/origin.ts';
import { bareCaseOf, requireReference } from './case/reference.ts';
import { parseSequence } from './case/sequence-files.ts';
import { readDonors } from './corpus/donors.ts';
import { overridesFrom, type ShaderSource, shaderFrom } from './corpus/shader-source.ts';
import { InputError } from './files/input-error.ts';
import { CaseArbitrary } from './fuzz/arbitrary.ts';
import { ProgramArbitrary } from './fuzz/programs/arbitrary.ts';
import { type ProgramOptions, programSource } from './fuzz/programs/source.ts';
import { onlySeed } from './fuzz/sources.ts';
import { caseOf, type ShaderInputs, type Variant, variantOf } from './fuzz/variant.ts';
import { checkSelection, needsPinnedInputs } from './fuzz/variants/swarm.ts';
import { assertCompiledWell } from './judge/equivalence.ts';
import { kindsNamed } from './proto/schema.ts';
import { reduce as reduceModule, rulesForReducing } from './replay/reduce/reduce.ts';
import { replay } from './replay/replayer.ts';
import { confirming } from './replay/search.ts';
import { editorFor, type OpenShader, type TransformationMessage } from './replay/shader-editor.ts';
import { withSteps } from './replay/variant-module.ts';
import { bytesOf } from './spirv/binary.ts';
import type { ValidationOptions } from './spirv/environment.ts';

export type {
  OpenShader,
  ProgramOptions,
  ShaderInputs,
  ShaderSource,
  TransformationMessage,
  ValidationOptions,
  Variant,
};
export { InputError };

export type VariantOptions = ValidationOptions & {
  /** How many entries to aim for. By default each variant draws its own length. */
  readonly length?: number;
  /** Only these kinds, as `spvmorph list` names them, and the steps that enable them. */
  readonly only?: readonly string[];
  /** Never these kinds. */
  readonly except?: readonly string[];
  /** Only what spirv-fuzz can replay. */
  readonly portable?: boolean;
  /** A folder, a shader or a list file to take functions from. The built-in corpus by default. */
  readonly donors?: string;
  /** Also uses facts from execution, which hold only on the variant's `inputs`. Naming such a kind in `only` implies it. */
  readonly pinInputs?: boolean;
};

export type ReduceOptions = ValidationOptions & {
  /** The most candidates to test. */
  readonly stepLimit?: number;
  /** How many tests run at once. The result is the same. */
  readonly jobs?: number;
};

function checkCount(name: string, count: number | undefined, min: number): void {
  if (!((count ?? min) >= min)) throw new InputError(`${name} must be at least ${min}, not ${count}`);
}

/**
 * A fast-check arbitrary over shaders that compute what `shader` computes. A failing variant shrinks until no step
 * can be removed. Throws `InputError` if the shader or an option is bad.
 *
 * @example fc.assert(fc.property(variantsOf('blur.spv'), (variant) => myCompiler(variant.binary)));
 */
export function variantsOf(shader: ShaderSource, options: VariantOptions = {}): Arbitrary<Variant> {
  const { length, only, except, portable, donors, pinInputs: asked, ...validation } = options;
  const selection = { only: only && kindsNamed(only), except: except && kindsNamed(except), portable };
  checkSelection(selection);
  checkCount('length', length, 0);
  const start = bareCaseOf(shaderFrom(shader, validation));
  const pinInputs = asked || needsPinnedInputs(selection);
  if (pinInputs && start.whyNotRun)
    throw new InputError(`${start.seed.name}: its inputs cannot be pinned: ${start.whyNotRun}`);
  const modules = readDonors(donors, validation).map(({ module }) => module);
  return new CaseArbitrary([onlySeed(start)], { ...selection, length, pinInputs, donors: modules }).map(variantOf);
}

/**
 * A fast-check arbitrary over generated programs, each valid and well defined on its `inputs`. A failing one shrinks to
 * a few instructions and stays so. Throws `InputError` if an option is bad.
 *
 * @example fc.assert(fc.property(programs(), (program) => void assertEquivalent(program, myCompiler(program.binary))));
 */
export function programs({ stage, targetEnv }: ProgramOptions = {}): Arbitrary<Variant> {
  return new ProgramArbitrary(programSource({ stage, targetEnv })).map(variantOf);
}

/** Applies the content of a `.transformations` file, binary or JSON, skipping the entries that do not apply. */
export function replayVariant(
  shader: ShaderSource,
  transformations: Uint8Array,
  options: ValidationOptions = {},
): Variant {
  const start = bareCaseOf(shaderFrom(shader, options));
  const sequence = parseSequence(transformations);
  checkOrigin(sequence, start.seed, 'this one');
  const inputSets = inputsOfSequence(sequence, start.inputSets);
  const { words, applied } = replay(start.seed, sequence.entries);
  return variantOf(withSteps({ ...start, inputSets }, { words, steps: applied }));
}

/** Opens a shader for testing and applying one transformation at a time. */
export function openShader(shader: ShaderSource, options: ValidationOptions = {}): OpenShader {
  return editorFor(bareCaseOf(shaderFrom(shader, options)));
}

/** Runs a shader on the interpreter, and answers its outputs as `run --json` prints them. `inputs` may be a file's path. */
export function execute(shader: ShaderSource, inputs?: ShaderInputs | string | URL): string {
  const opened = shaderFrom(shader, {});
  return requireReference(inputs === undefined ? opened : { ...opened, overrides: overridesFrom(inputs) }).describe();
}

/**
 * Throws if `compiled` is invalid or computes something else than the variant's seed, and names the first wrong number.
 * Answers whether results were compared; they are not where the interpreter cannot run the shader.
 */
export function assertEquivalent(variant: Variant, compiled: Uint8Array | Uint32Array): boolean {
  return assertCompiledWell(caseOf(variant), new Uint8Array(compiled.buffer, compiled.byteOffset, compiled.byteLength));
}

/** The smallest valid module that it finds for which `test` holds. It need not compute what `shader` does. */
export async function reduce(
  shader: ShaderSource,
  test: (binary: Uint8Array) => boolean | Promise<boolean>,
  { stepLimit: maxCalls, jobs, ...options }: ReduceOptions = {},
): Promise<Uint8Array> {
  checkCount('jobs', jobs, 1);
  const { words, validation, name } = shaderFrom(shader, options);
  const holds = async (candidate: Uint32Array): Promise<boolean> => Boolean(await test(bytesOf(candidate.slice())));
  const confirm = confirming(({ words: result }) => holds(result));
  const result = await reduceModule(words, holds, { ...rulesForReducing(words, validation), maxCalls, jobs, confirm });
  if (result.outcome === 'not-interesting')
    throw new InputError(`${name}: the test does not hold for the shader itself`);
  return bytesOf(result.words);
}
