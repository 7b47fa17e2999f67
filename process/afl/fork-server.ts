// A program that was built with afl-clang-fast, started once. It forks for each run, or goes round its persistent loop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, ftruncateSync, openSync, readFileSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { endingOf } from '../ending.ts';
import { Excerpt } from '../excerpt.ts';
import { newScratchFolder, ProcessGuard } from '../guardian.ts';
import { type Limit, watchLimits } from '../limits.ts';
import type { ProgramOptions, ProgramResult } from '../run-program.ts';
import { type EdgeMap, edgeMap, MAP_BYTES } from './edge-map.ts';
import { Channel, ORDERS_DESCRIPTOR, ServerEnded, shakeHands } from './handshake.ts';
import { type Instrumentation, MAP_VARIABLE } from './instrumentation.ts';

export interface ServedResult extends ProgramResult {
  /** How often each edge was taken. */
  readonly counts: Uint8Array;
}

/** In persistent mode a run that went well ends by stopping itself. */
const isStopped = (waitStatus: number): boolean => (waitStatus & 0xff) === 0x7f;

/** Runs come one at a time in the whole process, as all servers count in one map. */
export class ForkServer {
  isAlive = true;
  private mapBytes: number | undefined;

  private constructor(
    private readonly guard: ProcessGuard,
    private readonly pid: number,
    private readonly channel: Channel,
    private readonly map: EdgeMap,
    /** Takes what it prints. Unlike a pipe, a file has all of that by the time that a run is said to have ended. */
    private readonly log: { readonly folder: string; readonly path: string; readonly descriptor: number },
  ) {}

  /** Undefined if it cannot be started. */
  static async start(
    [program, ...args]: readonly string[],
    instrumentation: Instrumentation,
    { cwd, env }: Pick<ProgramOptions, 'cwd' | 'env'>,
  ): Promise<ForkServer | undefined> {
    const map = edgeMap();
    if (!map) return undefined;
    const guard = new ProcessGuard();
    const folder = newScratchFolder();
    const path = join(folder, 'log');
    const log = { folder, path, descriptor: openSync(path, 'a') };
    const own = { [MAP_VARIABLE]: String(map.id), AFL_MAP_SIZE: String(MAP_BYTES), ...instrumentation.env };
    try {
      const unused = Array<'ignore'>(ORDERS_DESCRIPTOR - 3).fill('ignore');
      const child = spawn(program, args, {
        cwd,
        env: { ...process.env, ...env, ...own, ...guard.env },
        detached: true,
        stdio: ['ignore', log.descriptor, log.descriptor, ...unused, 'pipe', 'pipe'],
      });
      await once(child, 'spawn');
      guard.watch(child.pid as number);
      const [orders, answers] = child.stdio.slice(ORDERS_DESCRIPTOR) as Socket[];
      const server = new ForkServer(guard, child.pid as number, new Channel(orders, answers), map, log);
      child.on('exit', () => server.close()).unref();
      return server;
    } catch {
      closeSync(log.descriptor);
      rmSync(folder, { recursive: true, force: true });
      return undefined;
    }
  }

  /** Whether it has ever answered. */
  get hasServed(): boolean {
    return this.mapBytes !== undefined;
  }

  /** Undefined if the server ended without an answer. It also ends with a run that passes a limit. */
  async run(options: ProgramOptions & { readonly timeMs: number }): Promise<ServedResult | undefined> {
    const { channel, log, map } = this;
    const { outputFile, signal } = options;
    signal?.throwIfAborted();
    let exceeded: Limit | undefined;
    const close = (): void => this.close();
    const stopWatching = watchLimits(this.pid, options, [log.path, ...(outputFile ? [outputFile] : [])], (limit) => {
      exceeded = limit;
      close();
    });
    signal?.addEventListener('abort', close);
    try {
      this.mapBytes ??= Math.min(await shakeHands(channel), MAP_BYTES);
      const counts = map.counts.subarray(0, this.mapBytes).fill(0);
      channel.send(0);
      // The first word is the child's id.
      await channel.receive();
      const waitStatus = await channel.receive();
      if (!this.isAlive) throw new ServerEnded();
      const ending = endingOf(isStopped(waitStatus) ? 0 : waitStatus);
      return { ...ending, ...this.takeLog(options.outputBytes), counts: counts.slice() };
    } catch (error) {
      if (!(error instanceof ServerEnded)) throw error;
      close();
      signal?.throwIfAborted();
      if (!exceeded || !this.hasServed) return undefined;
      return { status: null, signal: 'SIGKILL', exceeded, output: '', counts: new Uint8Array() };
    } finally {
      stopWatching();
      signal?.removeEventListener('abort', close);
    }
  }

  close(): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.guard.killGroup();
    this.guard.killStrays();
    this.channel.close();
    closeSync(this.log.descriptor);
    rmSync(this.log.folder, { recursive: true, force: true });
  }

  private takeLog(outputBytes = Number.POSITIVE_INFINITY): Pick<ProgramResult, 'output' | 'exceeded'> {
    const { descriptor, path } = this.log;
    const { size } = fstatSync(descriptor);
    const excerpt = new Excerpt();
    if (size > 0 && size <= outputBytes) excerpt.add(readFileSync(path));
    if (size > 0) ftruncateSync(descriptor);
    return { output: excerpt.toString(), exceeded: size > outputBytes ? 'output' : undefined };
  }
}
