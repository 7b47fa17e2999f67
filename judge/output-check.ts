// Checks SPIR-V that a compiler wrote: it must be valid, and compute what the seed computes.

import { join as joinWords } from 'shlex';
import { InputError, messageOf } from '../files/input-error.ts';
import { wordsOf } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { type ValidationOptions, validatorArguments } from '../spirv/environment.ts';
import { readModule } from '../spirv/read-module.ts';
import { VALIDATOR_DIED, type Validate } from '../spirv/validator/validator.ts';
import { type Compiled, namesIn } from '../targets/compiler.ts';
import type { Attempt, FailureKind, Outcome, Subject } from '../targets/target.ts';
import { miscompilation } from './meaning.ts';
import { normalise } from './signature.ts';

export const OUTPUT_MODULE = 'output.spv';

function structuralComplaint(words: Uint32Array, validation: ValidationOptions): string | undefined {
  try {
    return checkModule(readModule(words), validation);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
}

export function checkOutput(
  validate: Validate,
  { output, log }: Compiled,
  subject: Subject,
  attempt?: Attempt,
): Outcome {
  if (attempt?.crashesOnly) return { kind: 'pass' };
  if (!output) return { kind: 'invalid-output', signature: 'no output file', log: `${log}[it wrote no output]\n` };
  const files = (): Record<string, Buffer> => ({ [OUTPUT_MODULE]: output });
  const invalid = (complaint: string): Outcome => ({
    kind: 'invalid-output',
    signature: normalise(complaint.split('\n')[0], namesIn(subject.words)),
    log: `${log}${OUTPUT_MODULE}: ${complaint}\n`,
    files,
  });
  let words: Uint32Array;
  try {
    words = wordsOf(output);
  } catch (error) {
    return invalid(messageOf(error));
  }
  const complaint = validate(words, subject.seed.validation);
  if (complaint?.startsWith(VALIDATOR_DIED)) {
    const own = structuralComplaint(words, subject.seed.validation);
    return own ? invalid(own) : { kind: 'skip', reason: `${complaint} while checking the output` };
  }
  if (complaint) return invalid(complaint);
  const wrong = miscompilation(words, subject.seed);
  return wrong
    ? { ...wrong, log: log + wrong.log, files: () => ({ ...wrong.files?.(), ...files() }) }
    : { kind: 'pass' };
}

/** What follows the compiler in a command that shows a failure of this kind. */
export function checkCommand({ seed }: Subject, kind: FailureKind): string {
  if (kind === 'wrong-result') return ` && spirv-dis ${OUTPUT_MODULE}`;
  if (kind !== 'invalid-output') return '';
  return ` && ${joinWords(['spirv-val', ...validatorArguments(seed.validation), OUTPUT_MODULE])}`;
}
