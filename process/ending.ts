import { constants } from 'node:os';

export interface Ending {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly signal: NodeJS.Signals | null;
}

/** From the status that waitpid gives. */
export function endingOf(waitStatus: number): Ending {
  const number = waitStatus & 0x7f;
  if (number === 0) return { status: (waitStatus >> 8) & 0xff, signal: null };
  const name = Object.entries(constants.signals).find(([, own]) => own === number)?.[0];
  return name ? { status: null, signal: name as NodeJS.Signals } : { status: 128 + number, signal: null };
}
