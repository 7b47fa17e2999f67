// The connection to Valkey or Redis. No message made here holds the password.
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueOptions } from 'bullmq';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf } from '../../files/input-error.ts';
import { readText } from '../../files/read.ts';
import { KEY_PREFIX } from './keys.ts';

export type Say = (message: string) => void;

const FIRST_CONTACT_MS = 8000;
const RETRY_MS = 500;
const FAREWELL_MS = 2000;
/** How long any other error may keep coming, and the pause after which it counts as over. */
const PATIENCE_MS = 120_000;
const CALM_MS = 20_000;

/** Answers that asking again will not change, each with what to do about it. */
const REFUSALS: readonly (readonly [RegExp, string])[] = [
  [/WRONGPASS|NOAUTH|invalid password|certificate|DB index|Protocol error|SELECT is not allowed|^DENIED/i, ''],
  [/NOPERM|ACL failure|user executing the script/, '; the user needs `~spvmorph:* +@all -@dangerous`'],
  [/\bOOM\b/, '; the server is full, so raise its maxmemory'],
  [/^MOVED /, "; another node of the cluster holds the farm's keys, so give --redis that node's address"],
  [/CROSSSLOT|MISCONF|WRONGTYPE|unknown (?:\w+ )?command/i, ''],
];

/** The client library does without these if they are refused. */
const DISPENSABLE = ['client', 'hello', 'info'];

function optionsOf(address: string): { shown: string; options: RedisOptions } {
  try {
    const { protocol, host, hostname, port, username, password, pathname, searchParams, hash } = new URL(address);
    if (!/^(?:redis|valkey)s?:$/.test(protocol) || !hostname || hash || !/^\/?\d*$/.test(pathname))
      throw new TypeError();
    const name = hostname.replace(/^\[|\]$/g, '');
    const files = ['ca', 'cert', 'key'].filter((key) => searchParams.has(key));
    const pem = Object.fromEntries(files.map((key) => [key, readText(searchParams.get(key) as string)]));
    const options: RedisOptions = {
      host: name,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env.REDISCLI_AUTH || undefined,
      tls: /(?:redis|valkey)s:/.test(protocol) ? { servername: isIP(name) ? undefined : name, ...pem } : undefined,
    };
    return { shown: `${protocol}//${host}`, options };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      '--redis takes redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS; write / ? # and % in a password as %2F %3F %23 and %25',
    );
  }
}

export class Server {
  readonly client: Redis;
  /** The address without the password. */
  readonly shown: string;
  /** Set once the server has shown that it will not serve. */
  trouble: InputError | undefined;
  private readonly password: string | undefined;
  private state: 'connecting' | 'up' | 'away' | 'closed' = 'connecting';
  private lastError = 'no answer';
  private errors = { since: 0, until: 0 };
  private readonly waiting = new Set<(nothing: undefined) => void>();

  constructor(
    address: string,
    private readonly say: Say,
  ) {
    const { shown, options } = optionsOf(address);
    this.shown = shown;
    this.password = options.password;
    // Commands wait through an outage, however long. The queue's own connections copy these options.
    this.client = new Redis({
      ...options,
      maxRetriesPerRequest: null,
      retryStrategy: () => (this.state === 'closed' ? null : RETRY_MS),
      keepAlive: 10_000,
      // That check needs INFO, which not every user may run.
      enableReadyCheck: false,
      // It sees every error that the server answers. After a failover, the address leads to the new primary.
      reconnectOnError: (error) => {
        const command = (error as { command?: { name: string } }).command?.name ?? '';
        if (!DISPENSABLE.includes(command) && !error.message.startsWith('NOSCRIPT')) this.noteReply(error);
        return /\bREADONLY\b/.test(error.message);
      },
    });
    this.client.on('error', (error) => this.note(error));
    this.client.on('reconnecting', () => this.noteAway(`lost ${shown}; waiting for it`));
  }

  get queueOptions(): Pick<QueueOptions, 'connection' | 'prefix' | 'skipVersionCheck'> {
    return { connection: this.client, prefix: KEY_PREFIX, skipVersionCheck: true };
  }

  /** A server that does not serve at the start is most likely a mistake. One that goes away later is waited for. */
  async connect(): Promise<void> {
    const end = performance.now() + FIRST_CONTACT_MS;
    for (;;) {
      await briefly(this.unlessTroubled(this.check()), end - performance.now());
      if (this.state === 'up' && !this.trouble) return;
      if (this.trouble || performance.now() + RETRY_MS >= end) break;
      await sleep(RETRY_MS);
    }
    this.close();
    throw this.trouble ?? new InputError(`${this.shown}: cannot connect: ${this.lastError}`);
  }

  /** Writes something, as a replica or a full server still answers those who only read. */
  async check(): Promise<void> {
    await this.client.eval("redis.call('SET', KEYS[1], '', 'EX', 1)", 1, `${KEY_PREFIX}:check`);
    if (this.state === 'away') this.say(`${this.shown} is back`);
    if (this.state !== 'closed') this.state = 'up';
  }

  /** The answer, or nothing as soon as there is trouble. */
  unlessTroubled<T>(question: Promise<T>): Promise<T | undefined> {
    let stop = (_: undefined): void => {};
    const stopped = new Promise<undefined>((resolve) => {
      stop = resolve;
    });
    this.waiting.add(stop);
    return Promise.race([question, stopped]).finally(() => this.waiting.delete(stop));
  }

  giveUp(cause: string): void {
    this.trouble ??= new InputError(`${this.shown}: ${this.state === 'connecting' ? 'cannot connect: ' : ''}${cause}`);
    for (const stop of this.waiting) stop(undefined);
  }

  close(): void {
    this.state = 'closed';
    this.client.disconnect();
  }

  describe(error: unknown): string {
    const message = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    // The rest of an unknown command's error repeats its arguments, and that of a script's names its hash.
    const cause = message.replace(/,? with args beginning with.*|\.? script: (?:[\da-f]{40}|on @).*|\.$/s, '');
    return this.password ? cause.replaceAll(this.password, '***') : cause;
  }

  private note(error: Error): void {
    this.lastError = this.describe(error);
    const refusal = REFUSALS.find(([pattern]) => pattern.test(error.message));
    if (refusal) this.giveUp(this.lastError + refusal[1]);
  }

  private noteReply(error: Error): void {
    this.note(error);
    const now = performance.now();
    this.errors = { since: now < this.errors.until ? this.errors.since : now, until: now + CALM_MS };
    if (now - this.errors.since > PATIENCE_MS) this.giveUp(this.lastError);
    this.noteAway(`${this.shown}: ${this.lastError}; trying again`);
  }

  private noteAway(message: string): void {
    if (this.state !== 'up' || this.trouble) return;
    this.state = 'away';
    this.say(message);
  }
}

/** The work's result, unless it fails or waits too long for a server that is away. */
export function briefly<T>(work: Promise<T>, ms = FAREWELL_MS): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}
