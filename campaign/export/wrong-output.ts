// The module that spirv-opt makes of a wrong result's reproducer.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import { readBytes } from '../../files/read.ts';
import { bufferOf } from '../../files/write.ts';
import { Examiner } from '../../judge/examiner.ts';
import { checkMeaning } from '../../judge/meaning.ts';
import { checkStructure } from '../../judge/output-check.ts';
import { CannotStart } from '../../process/run-program.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { OUTPUT_MODULE } from '../../targets/compiler.ts';
import { parseTarget, type TargetSpec } from '../../targets/spec.ts';
import { type Reproducer, variantBehind } from './reproducer.ts';

export interface WrongOutput {
  readonly reproducer: Reproducer;
  readonly words: Uint32Array;
}

async function fromTool(reproducer: Reproducer, spec: TargetSpec): Promise<WrongOutput | undefined> {
  const examiner = new Examiner(spec, { validate: checkStructure, signatureRules: [] });
  const outcome = await examiner.examine(reproducer, reproducer.configuration).finally(() => examiner.close());
  const output = outcome.kind === 'wrong-result' && outcome.files?.()[OUTPUT_MODULE];
  return output ? { reproducer, words: wordsOf(bufferOf(output)) } : undefined;
}

/** An older finding has only the variant's output. */
function fromFolder(reproducer: Reproducer): WrongOutput | undefined {
  const own = join(reproducer.folder, `reduced-${OUTPUT_MODULE}`);
  const path = existsSync(own) ? own : join(reproducer.folder, OUTPUT_MODULE);
  if (!existsSync(path)) return undefined;
  const variant = path === own ? reproducer : variantBehind(reproducer);
  const words = wordsOf(readBytes(path));
  return checkMeaning(words, variant.references).kind === 'wrong-result' ? { reproducer: variant, words } : undefined;
}

/** The reproducer's flags must have been vetted. With no target, the installed spirv-opt is tried, and then the folder. */
export async function wrongOutputOf(reproducer: Reproducer, target: TargetSpec | undefined): Promise<WrongOutput> {
  const fresh = await fromTool(reproducer, target ?? parseTarget('spirv-opt')).catch((error) => {
    if (!(error instanceof CannotStart)) throw error;
    if (target) throw new InputError(error.message);
  });
  const found = fresh ?? (target ? undefined : fromFolder(reproducer));
  if (found) return found;
  throw new InputError(
    `${reproducer.folder}: the test needs the wrong output, and ${target?.name ?? 'the installed spirv-opt'} does not give it; ` +
      'name a build that has the bug with --target spirv-opt:PATH',
  );
}
