// Checks what a compiler wrote: it must be valid, and compute what the seed computes.
import { InputError, messageOf } from '../files/input-error.ts';
import type { Files } from '../files/write.ts';
import { wordsOf } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { readModule } from '../spirv/read-module.ts';
import { VALIDATOR_DIED, type Validate } from '../spirv/validator/validator.ts';
import { OUTPUT_MODULE } from '../targets/compiler.ts';
import type { Compiled } from '../targets/target.ts';
import { failureOfProgram, namesIn } from './endings.ts';
import { saysUnsupported } from './excuses.ts';
import { checkMeaning } from './meaning.ts';
import { isFailure, type Outcome, type Subject } from './outcome.ts';
import { normalise } from './signature.ts';

/** Our own checker, which knows fewer rules than spirv-val. */
export const checkStructure: Validate = (words, validation) => {
  try {
    return checkModule(readModule(words), validation);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
};

function withFiles(outcome: Outcome, more: Files): Outcome {
  return isFailure(outcome) ? { ...outcome, files: () => ({ ...outcome.files?.(), ...more }) } : outcome;
}

export function checkModuleOutput(validate: Validate, bytes: Uint8Array, subject: Subject): Outcome {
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
  if (!complaint) return checkMeaning(words, subject.references);
  if (!complaint.startsWith(VALIDATOR_DIED)) return invalid(complaint);
  const own = checkStructure(words, subject.seed.validation);
  return own ? invalid(own) : { kind: 'skip', reason: `${complaint} while checking the output` };
}

/** The second compiler is only a checker, so its own crashes and faults count against nobody. */
async function checkSource(validate: Validate, { recompile }: Compiled, subject: Subject): Promise<Outcome> {
  if (!recompile) return { kind: 'pass', compared: false };
  const again = await recompile();
  if (again.kind === 'program-failed') {
    const failure = await failureOfProgram(again, { names: namesIn(subject.words), untraced: true });
    if (failure.kind !== 'error') return { kind: 'skip', reason: 'glslang crashed or hung' };
    if (saysUnsupported(failure.signature)) return { kind: 'skip', reason: failure.signature };
    return { ...failure, kind: 'invalid-output' };
  }
  const bytes = again.output?.bytes;
  if (!bytes) return { kind: 'skip', reason: 'glslang wrote no module' };
  const outcome = checkMeaning(wordsOf(bytes), subject.references, { throughSource: true });
  if (isFailure(outcome) && validate(wordsOf(bytes), { scalarBlockLayout: true }))
    return { kind: 'skip', reason: 'glslang wrote an invalid module' };
  return withFiles(outcome, { [OUTPUT_MODULE]: bytes });
}

export async function checkOutput(validate: Validate, compiled: Compiled, subject: Subject): Promise<Outcome> {
  const { output, printed } = compiled;
  if (!output) return { kind: 'pass', compared: false };
  const { name, isModule, bytes } = output;
  if (!bytes || (!isModule && bytes.length === 0)) {
    const signature = isModule ? 'no output file' : 'no output';
    return { kind: 'invalid-output', signature, generic: false, log: `${printed}[it wrote no output]\n` };
  }
  const { seed } = subject;
  const validation = compiled.knewNoEnvironment ? { ...seed.validation, targetEnv: undefined } : seed.validation;
  const outcome = isModule
    ? checkModuleOutput(validate, bytes, { ...subject, seed: { ...seed, validation } })
    : await checkSource(validate, compiled, subject);
  return withFiles(isFailure(outcome) ? { ...outcome, log: printed + outcome.log } : outcome, { [name]: bytes });
}
