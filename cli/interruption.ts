import { EXIT_INTERRUPTED } from './command.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The first Ctrl-C fires the signal, and the second ends the process. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  const interrupt = (): void => (interruption.signal.aborted ? process.exit(EXIT_INTERRUPTED) : interruption.abort());
  // A terminal that has gone away must not keep the work from being saved.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(interruption.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
