// A shell script that shows a failure in an empty folder, and what the target made of its module.
import { unlessBadInput } from '../../files/input-error.ts';
import { bufferOf, type Files } from '../../files/write.ts';
import type { Failure } from '../../judge/outcome.ts';
import { HEADER_WORDS, wordsOf } from '../../spirv/binary.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { minorVersionOf } from '../../spirv/version.ts';
import { OUTPUT_MODULE } from '../../targets/compiler.ts';

export interface Reproducer {
  readonly words: Uint32Array;
  readonly inputs: string | undefined;
  /** It runs on `reduced.spv`, and names no path of the machine that found it unless the user's own command does. */
  readonly command: string;
  /** What the target wrote and computed. */
  readonly written: Files;
}

/** A tracker takes about this many characters. */
const MAX_TEXT = 50_000;
const LINES_AROUND = 2;

function hereDocument(name: string, text: string): string {
  let end = 'EOF';
  while (text.includes(end)) end += '_';
  return `cat > ${name} <<'${end}'\n${text.trimEnd()}\n${end}`;
}

/** Undefined for a module that is too large to paste. */
export function scriptOf({ words, inputs, command }: Reproducer, { kind }: Failure): string | undefined {
  const friendly = disassemble(words, { header: false });
  // A failure may hang on the ids, so they get names only where assembling gives the same numbers again.
  const keepsIds = `${unlessBadInput(() => assemble(friendly).slice(HEADER_WORDS))}` === `${words.slice(HEADER_WORDS)}`;
  const text = keepsIds ? friendly : disassemble(words, { header: false, rawIds: true });
  const flags = `--target-env spv1.${minorVersionOf(words)}${keepsIds ? '' : ' --preserve-numeric-ids'}`;
  const comparison = [
    'spvmorph run reduced.spv > expected.txt',
    `spvmorph run ${OUTPUT_MODULE} --inputs reduced.inputs.json > actual.txt`,
    'diff expected.txt actual.txt',
  ];
  const script = [
    hereDocument('reduced.spvasm', text),
    ...(inputs ? [hereDocument('reduced.inputs.json', inputs)] : []),
    `spirv-as ${flags} reduced.spvasm -o reduced.spv`,
    [command, ...(kind === 'wrong-result' && command.includes(OUTPUT_MODULE) ? comparison : [])].join(' &&\n  '),
  ].join('\n');
  return script.length > MAX_TEXT ? undefined : script;
}

/** A translator's source code: the lines that a second compiler objects to, or all of it where it computes wrongly. */
export function sourceExcerptOf(
  { written }: Reproducer,
  { kind, log }: Failure,
): { name: string; text: string } | undefined {
  const name = Object.keys(written).find((file) => file.startsWith('output.') && file !== OUTPUT_MODULE);
  if (!name) return undefined;
  const text = bufferOf(written[name]).toString();
  const line = Number(/\boutput\.\w+:(\d+):/.exec(log)?.[1]);
  if (kind === 'wrong-result' || !line) return { name, text };
  const numbered = text
    .split('\n')
    .map((each, at) => `${at + 1 === line ? '>' : ' '}${`${at + 1}`.padStart(4)}  ${each}`);
  return { name, text: numbered.slice(Math.max(0, line - 1 - LINES_AROUND), line + LINES_AROUND).join('\n') };
}

export function outputDiffOf({ words, written }: Reproducer): string | undefined {
  const names = { beforeName: 'reduced.spv', afterName: OUTPUT_MODULE };
  return OUTPUT_MODULE in written
    ? unlessBadInput(() => diffModules(words, wordsOf(bufferOf(written[OUTPUT_MODULE])), names))
    : undefined;
}
