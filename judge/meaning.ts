// What the reference interpreter says about variants, about compilers' output and about drivers' results.
import type { Case } from '../case/case.ts';
import { referencesOf } from '../case/reference.ts';
import { InputError } from '../files/input-error.ts';
import type { Files } from '../files/write.ts';
import { type CompiledShader, compile, interpret } from '../interpreter/execute.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { Outputs } from '../interpreter/outputs.ts';
import type { Comparison, Difference, Provenance } from '../interpreter/verdict.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { Op } from '../spirv/enums.generated.ts';
import { opcodeName } from '../spirv/grammar.ts';
import { findTransformation } from '../transformations/registry.ts';
import type { Failure, Pass } from './outcome.ts';
import { picturesOfDifference } from './pictures.ts';
import { inWords, NO_REFERENCE, NOTHING_STABLE, uncompared } from './uncompared.ts';

/** `unknown`: the interpreter does not model the module, or gave up on it. */
export type Likeness = { readonly kind: 'same' | 'unknown' } | { readonly kind: 'differs'; readonly message: string };

/**
 * What compares one module, compiled once, with any number of references. spirv-val accepts a few modules that we
 * cannot read. They are no evidence either way.
 */
function comparer(words: () => Uint32Array, provenance: Provenance): (oracle: Oracle) => Comparison {
  let shader: CompiledShader | undefined;
  return (oracle) => {
    try {
      shader ??= compile(words());
      return oracle.compare(shader, provenance);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { kind: 'unsupported', message: error.message };
    }
  };
}

function likenessOf(comparison: Comparison): Likeness {
  if (comparison.kind === 'same') return comparison;
  if (comparison.kind === 'differs') return { kind: 'differs', message: comparison.message };
  if (comparison.kind !== 'undefined-behaviour') return { kind: 'unknown' };
  return { kind: 'differs', message: `undefined behaviour: ${comparison.message}` };
}

/** Whether a case's variant computes what its seed does, on all its input sets. */
export function likenessToSeed(given: Case): Likeness {
  const isInexact = given.steps.some(({ kind }) => findTransformation(kind)?.inexact);
  const compare = comparer(() => moduleOf(given), isInexact ? 'inexact-variant' : 'variant');
  const likenesses = referencesOf(given).map(compare).map(likenessOf);
  const ofKind = (wanted: Likeness['kind']): Likeness | undefined => likenesses.find(({ kind }) => kind === wanted);
  return ofKind('differs') ?? ofKind('unknown') ?? ofKind('same') ?? { kind: 'unknown' };
}

function filesOfDifference(oracle: Oracle, { output }: Difference, actual: Outputs): Files {
  return {
    'expected.txt': oracle.describe(),
    'actual.txt': oracle.describe(actual),
    ...picturesOfDifference(oracle, output, actual),
  };
}

function stopsAtBranch(comparison: Comparison): boolean {
  const words = comparison.kind === 'undefined-behaviour' ? comparison.instruction?.split(' ') : undefined;
  return words?.includes(opcodeName(Op.BranchConditional)) ?? false;
}

/**
 * Runs a valid module that a compiler wrote. `throughSource` is for one that passed through a language in which `?:`
 * and `&&` are branches: a variant may select on an undefined value that nothing uses, so a branch on one is then no
 * evidence.
 */
export function checkMeaning(
  compiled: Uint32Array,
  references: readonly Oracle[],
  { throughSource = false } = {},
): Pass | Failure {
  const compare = comparer(() => compiled, throughSource ? 'translated' : 'compiled');
  let compared = false;
  let whyNot = references.length > 0 ? NOTHING_STABLE : NO_REFERENCE;
  for (const oracle of references) {
    const comparison = compare(oracle);
    const likeness = likenessOf(comparison);
    compared ||= likeness.kind === 'same' && (throughSource ? oracle.portableCoverage : oracle.coverage).stable > 0;
    if (comparison.kind !== 'same') whyNot = `the interpreter cannot run the output: ${inWords(comparison.message)}`;
    if (likeness.kind !== 'differs' || (throughSource && stopsAtBranch(comparison))) continue;
    return {
      kind: 'wrong-result',
      signature: comparison.kind === 'differs' ? 'wrong result' : 'undefined result',
      generic: true,
      log: `The compiled module does not compute what its input does: ${likeness.message}\n`,
      files() {
        const actual = interpret(compiled, oracle.inputs, { allowsSpeculation: true });
        if (actual.kind !== 'done' || comparison.kind !== 'differs') return { 'expected.txt': oracle.describe() };
        return filesOfDifference(oracle, comparison, actual.outputs);
      },
    };
  }
  return compared ? { kind: 'pass', compared } : uncompared(whyNot);
}

/** Compares what a driver gave for each of the references' inputs. */
export function checkResults(
  results: readonly Outputs[],
  references: readonly Oracle[],
  definesRemainders = false,
): Pass | Failure {
  for (const [at, outputs] of results.entries()) {
    const difference = references[at].compareOutputs(outputs, undefined, definesRemainders);
    if (difference.kind !== 'differs') continue;
    return {
      kind: 'wrong-result',
      signature: 'wrong result',
      generic: true,
      log: `The driver does not compute what the module says: ${difference.message}\n`,
      files: () => filesOfDifference(references[at], difference, outputs),
    };
  }
  const compared = results.some((_, at) => references[at].coverageOnDevice(definesRemainders).stable > 0);
  if (compared || (results.length === 0 && references.length > 0)) return { kind: 'pass', compared };
  return uncompared(references.length > 0 ? NOTHING_STABLE : NO_REFERENCE);
}
