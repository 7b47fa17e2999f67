// Makes the first call on a case through a fork server, where the compiler was built to have one.
import { mkdirSync, rmSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { ForkServer, type ServedResult } from '../process/afl/fork-server.ts';
import { instrumentationOf } from '../process/afl/instrumentation.ts';
import { newScratchFolder } from '../process/guardian.ts';

export interface Serving {
  /** Empty. A server's arguments are fixed, so every call has its files here. */
  readonly folder: string;
  readonly build: string;
  /** Undefined if no server would do it. */
  run(words: readonly string[], options: Parameters<ForkServer['run']>[0]): Promise<ServedResult | undefined>;
}

/** One for each command line. */
const servers = new LRUCache<string, ForkServer>({ max: 16, dispose: (server) => server.close() });
/** The command lines that started a program and got no greeting. */
const unwilling = new LRUCache<string, true>({ max: 64 });
let standingFolder: string | undefined;
let isBusy = false;

/** Undefined if the program is not instrumented. */
export async function withServing<T>(
  program: string,
  use: (serving: Serving) => Promise<T | undefined>,
): Promise<T | undefined> {
  const instrumentation = instrumentationOf(program);
  if (!instrumentation || isBusy) return undefined;
  standingFolder ??= newScratchFolder();
  const [folder, { build }] = [standingFolder, instrumentation];
  const run: Serving['run'] = async (words, options) => {
    const key = JSON.stringify([build, words, options.cwd, options.env]);
    if (unwilling.has(key)) return undefined;
    const running = servers.get(key);
    const server = running?.isAlive ? running : await ForkServer.start(words, instrumentation, options);
    servers.set(key, server);
    const result = await server?.run(options);
    if (server && !server.hasServed) unwilling.set(key, true);
    return result;
  };
  isBusy = true;
  try {
    return await use({ folder, build, run });
  } finally {
    isBusy = false;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
}
