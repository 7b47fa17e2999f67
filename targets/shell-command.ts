// Commands as a reader of a finding would type them.
import { join as joinWords, quote } from 'shlex';
import { validatorArguments } from '../spirv/environment.ts';
import { OUTPUT_MODULE } from './compiler.ts';
import { Secrets } from './secrets.ts';
import type { ReproductionRequest, TargetSettings } from './target.ts';

/** A variable that is not public is taken from the reader's own environment. */
export function shellCommand(words: readonly string[], settings: TargetSettings): string {
  const secrets = new Secrets(settings);
  const assignments = Object.entries(settings.env).map(
    ([name, value]) => `${name}=${settings.publicEnv.includes(name) ? quote(secrets.mask(value)) : `"$${name}"`} `,
  );
  return assignments.join('') + joinWords(words.map((word) => secrets.mask(word)));
}

/** The call of the tool under test. `name` is what it is called wherever it is installed. */
export function toolCommand(
  words: readonly string[],
  { evidence, isPortable }: ReproductionRequest,
  settings: TargetSettings,
  name = words[0],
): string {
  if (!isPortable) return shellCommand(words, settings);
  const limit = evidence === 'no-end' ? ['timeout', `${Math.ceil(settings.timeMs / 1000)}`] : [];
  return shellCommand([...limit, name, ...words.slice(1)], settings);
}

/** What follows a compiler that writes a module. */
export function outputCommand({ job, evidence, isPortable }: ReproductionRequest): string {
  if (evidence !== 'validity' && (evidence !== 'meaning' || isPortable)) return '';
  const check = evidence === 'meaning' ? ['spirv-dis'] : ['spirv-val', ...validatorArguments(job.validation)];
  return ` && ${joinWords([...check, OUTPUT_MODULE])}`;
}

/** The command with the text on its standard input. */
export function hereDocument(command: string, text: string): string {
  let end = 'EOF';
  while (text.includes(end)) end += '_';
  return `${command} <<'${end}'\n${text.trimEnd()}\n${end}`;
}
