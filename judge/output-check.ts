// Checks what a compiler wrote: it must be valid, and compute what the seed computes.
import { InputError, messageOf } from '../files/input-error.ts';
import { wordsOf } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { readModule } from '../spirv/read-module.ts';
import { VALIDATOR_DIED, type Validate } from '../spirv/validator/validator.ts';
import { OUTPUT_MODULE } from '../targets/compiler.ts';
import type { Compiled } from '../targets/target.ts';
import { namesIn } from './endings.ts';
import { checkMeaning } from './meaning.ts';
import { isFailure, type Outcome, type Subject } from './outcome.ts';
import { normalise } from './signature.ts';
import { checkSource, withFiles } from './source-check.ts';
import { uncompared } from './uncompared.ts';

/** Our own checker, which knows fewer rules than spirv-val. */
export const checkStructure: Validate = (words, validation) => {
  try {
    return checkModule(readModule(words), validation);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
};

export function checkModuleOutput(
  validate: Validate,
  bytes: Uint8Array,
  subject: Subject,
  throughSource = false,
): Outcome {
  const invalid = (complaint: string): Outcome => ({
    kind: 'invalid-output',
    signature: normalise(complaint.split('\n')[0], namesIn(subject.words)),
    generic: false,
    log: `${OUTPUT_MODULE}: ${complaint}\n`,
  });
  let words: Uint32Array;
  try {
    words = wordsOf(bytes);
  } catch (error) {
    return invalid(messageOf(error));
  }
  const complaint = validate(words, subject.seed.validation);
  if (!complaint) return checkMeaning(words, subject.references, { throughSource });
  if (!complaint.startsWith(VALIDATOR_DIED)) return invalid(complaint);
  const own = checkStructure(words, subject.seed.validation);
  return own ? invalid(own) : { kind: 'skip', reason: `${complaint} while checking the output` };
}

export async function checkOutput(
  validate: Validate,
  compiled: Compiled,
  subject: Subject,
  isHasty = false,
): Promise<Outcome> {
  const { output, printed, recompilation } = compiled;
  if (!output) return { kind: 'pass', compared: false };
  const { name, isModule, bytes } = output;
  if (!bytes || (!isModule && bytes.length === 0)) {
    const signature = isModule ? 'no output file' : 'no output';
    return { kind: 'invalid-output', signature, generic: false, log: `${printed}[it wrote no output]\n` };
  }
  if (!isModule && !recompilation) return { kind: 'pass', compared: false };
  const { seed } = subject;
  const validation = compiled.knewNoEnvironment ? { ...seed.validation, targetEnv: undefined } : seed.validation;
  const { licence } = compiled;
  const held = { ...subject, seed: { ...seed, validation }, references: licence ? [] : subject.references };
  const outcome = recompilation
    ? await checkSource(validate, bytes.toString(), recompilation, subject, isHasty)
    : checkModuleOutput(validate, bytes, held, compiled.isTranslated);
  if (licence && outcome.kind === 'pass') return uncompared(licence);
  return withFiles(isFailure(outcome) ? { ...outcome, log: printed + outcome.log } : outcome, { [name]: bytes });
}
