// Tells from the way that a program or a driver ended whether it crashed, hung or refused.
import { constants } from 'node:os';
import { decodeInstructions } from '../spirv/binary.ts';
import { Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import type { DriverFailed, ProgramFailed } from '../targets/target.ts';
import type { Failure } from './outcome.ts';
import { lastLineSignature, messageSignature, reportsCrash, topFrames, withoutChatter } from './signature.ts';

export const OVER_MEMORY = 'over the memory limit';

const LIMITS = {
  time: { kind: 'hang', signature: 'no end within the time limit' },
  output: { kind: 'hang', signature: 'endless output' },
  processes: { kind: 'hang', signature: 'endless forking' },
  memory: { kind: 'crash', signature: OVER_MEMORY },
} as const;

export interface Reading {
  /** The module's own names, which a message may hold. */
  readonly names?: ReadonlySet<string> | undefined;
  /** Lines that a passing run prints too. */
  readonly chatter?: ReadonlySet<string> | undefined;
  /** Spares the debugger: a silent crash then has only its signal's name for a signature. */
  readonly untraced?: boolean | undefined;
}

export function namesIn(words: Uint32Array): Set<string> {
  const names = new Set<string>();
  decodeInstructions(words, ({ opcode, operands }) => {
    const start = opcode === Op.Name ? 1 : opcode === Op.MemberName || opcode === Op.EntryPoint ? 2 : 0;
    if (start > 0) names.add(decodeString(operands, start).split('(')[0]);
  });
  return names;
}

export function isTimeout({ kind, signature }: Failure): boolean {
  return kind === 'hang' && signature.endsWith('the time limit');
}

export async function failureOfProgram(
  { status, signal, exceeded, printed, ending, trace }: ProgramFailed,
  { names, chatter = new Set(), untraced }: Reading,
): Promise<Failure> {
  const log = `${printed}[${ending}]\n`;
  if (exceeded) return { ...LIMITS[exceeded], generic: true, log };
  // A wrapper script passes on its child's signal as 128 and the signal's number.
  const cause = signal ?? Object.entries(constants.signals).find(([, number]) => number + 128 === status)?.[0];
  const said = withoutChatter(printed, chatter);
  const [first, lastLine] = [messageSignature(said, names), lastLineSignature(said, names)];
  if (!cause && !reportsCrash(said)) {
    const complaint = first ?? lastLine;
    return { kind: 'error', signature: complaint ?? ending, generic: !complaint, log };
  }
  // What a program says just before it aborts is the cause; before another signal it may be progress.
  const words = messageSignature(said, names, 'last') ?? (cause === 'SIGABRT' ? lastLine : undefined);
  if (words)
    return { kind: 'crash', signature: words, generic: false, alias: first === words ? undefined : first, log };
  const backtrace = untraced || topFrames(printed) ? '' : await trace();
  const frames = topFrames(backtrace || printed);
  const signature = frames ? `${cause} in ${frames}` : lastLine ? `${cause} after: ${lastLine}` : `${cause}`;
  return {
    kind: 'crash',
    signature,
    generic: (!frames || frames === 'main') && !lastLine,
    log: backtrace ? `${log}${backtrace}\n` : log,
  };
}

export async function failureOfDriver(
  { printed, ending, exceeded, survived, trace }: DriverFailed,
  { chatter = new Set(), untraced }: Reading,
): Promise<Failure> {
  const message = messageSignature(withoutChatter(printed, chatter), undefined, survived ? 'first' : 'last');
  const backtrace = untraced || message ? '' : await trace();
  const log = [printed.trimEnd(), ending, backtrace].filter(Boolean).join('\n');
  if (exceeded) return { kind: exceeded === 'time' ? 'hang' : 'crash', signature: ending, generic: true, log };
  const frames = topFrames(backtrace);
  // A stripped driver's frames name only their library.
  const library = / from \S*\/(?!libc\.)([\w+-]+)\.so/.exec(backtrace)?.[1];
  const telling = message ?? (frames && `${ending} in ${frames}`);
  const signature = telling ?? (library ? `${ending} in ${library}` : ending);
  return { kind: survived ? 'error' : 'crash', signature, generic: !telling, log };
}
