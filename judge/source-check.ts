// Checks a translator's source code with a second compiler, whose own crashes, gaps and faults count against nobody.
import { unlessBadInput } from '../files/input-error.ts';
import type { Files } from '../files/write.ts';
import { wordsOf } from '../spirv/binary.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { OUTPUT_MODULE } from '../targets/compiler.ts';
import type { Compiled, Language, ProgramFailed, Recompilation } from '../targets/target.ts';
import { failureOfProgram, namesIn } from './endings.ts';
import { saysUnsupported } from './excuses.ts';
import { isFaithfullyCompiled, isSurelyBadHlsl } from './hlsl.ts';
import { keepsInterface } from './kept-interface.ts';
import { checkMeaning } from './meaning.ts';
import { type Failure, isFailure, type Outcome, type Subject } from './outcome.ts';
import { NO_REFERENCE, uncompared } from './uncompared.ts';

/** What ESSL has only with an extension, or not at all. A translator may leave that for the next compiler to say. */
const ESSL_LACKS =
  /not supported (?:with this profile|for this version)|required extension not requested|No extension available/;

/** naga shows the place of what it holds against WGSL. Any other complaint comes from its writing SPIR-V. */
const POINTS_INTO_WGSL = /\.wgsl:\d+:\d+/;

/** Whether the second compiler's refusal shows that the source code is wrong. */
function showsFault(language: Language, { signature, log }: Failure): boolean {
  if (language === 'hlsl') return isSurelyBadHlsl(log);
  if (language === 'wgsl' && !POINTS_INTO_WGSL.test(log)) return false;
  return !saysUnsupported(signature) && !(language === 'essl' && ESSL_LACKS.test(signature));
}

export function withFiles(outcome: Outcome, more: Files): Outcome {
  return isFailure(outcome) ? { ...outcome, files: () => ({ ...outcome.files?.(), ...more }) } : outcome;
}

/** Only the second compiler's own program is believed about a failure, unless the caller `isHasty`. */
export async function checkSource(
  validate: Validate,
  source: string,
  { language, run, preview }: Recompilation,
  subject: Subject,
  isHasty: boolean,
): Promise<Outcome> {
  const previewed = await preview?.();
  const likely = previewed && (await checkRecompiled(validate, source, language, previewed, subject));
  if (likely && !isFailure(likely)) return likely;
  if (likely && isHasty) return { ...likely, isPreviewed: true };
  return checkRecompiled(validate, source, language, await run(), subject);
}

async function checkRecompiled(
  validate: Validate,
  source: string,
  language: Language,
  again: Compiled | ProgramFailed,
  subject: Subject,
): Promise<Outcome> {
  // Much good HLSL is beyond glslang. The call has still tested the translator for crashes.
  const giveUp = (reason: string): Outcome =>
    language === 'hlsl' ? uncompared('glslang cannot compile the HLSL') : { kind: 'skip', reason };
  const checker = language === 'wgsl' ? 'the reader of WGSL' : 'glslang';
  if (again.kind === 'program-failed') {
    const failure = await failureOfProgram(again, { names: namesIn(subject.words), untraced: true });
    if (failure.kind !== 'error') return giveUp(`${checker} crashed or hung`);
    return showsFault(language, failure) ? { ...failure, kind: 'invalid-output' } : giveUp(failure.signature);
  }
  if (!again.output) return { kind: 'pass', compared: false };
  const { bytes } = again.output;
  const words = bytes && unlessBadInput(() => wordsOf(bytes));
  if (!bytes || !words) return giveUp(`${checker} wrote no module`);
  if (language === 'hlsl' && !isFaithfullyCompiled(source)) return uncompared('glslang is known to misread such HLSL');
  // Only GLSL for Vulkan can say all that SPIR-V does about places.
  const mayMove = language === 'hlsl' || language === 'wgsl';
  if (mayMove && !keepsInterface(words, subject.references, language === 'hlsl'))
    return uncompared(subject.references.length > 0 ? 'the translation moves inputs or outputs' : NO_REFERENCE);
  const outcome = checkMeaning(words, subject.references, { throughSource: true });
  if (isFailure(outcome) && validate(words, { scalarBlockLayout: true, beforeHlslLegalization: language === 'hlsl' }))
    return giveUp(`${checker} wrote an invalid module`);
  return withFiles(outcome, { [OUTPUT_MODULE]: bytes });
}
