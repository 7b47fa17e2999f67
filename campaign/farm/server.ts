// The connection to Valkey or Redis. No message made here holds the password.
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf } from '../../files/input-error.ts';
import { readText } from '../../files/read.ts';

export type Say = (message: string) => void;

const FIRST_CONTACT_MS = 8000;
const RETRY_MS = 500;
const FAREWELL_MS = 2000;
/** Answers that asking again will not change. */
const REFUSAL = /WRONGPASS|NOAUTH|NOPERM|invalid password|certificate|DB index|Protocol error/i;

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
  private readonly password: string | undefined;
  private lastError = 'no answer';

  constructor(address: string) {
    const { shown, options } = optionsOf(address);
    this.shown = shown;
    this.password = options.password;
    // Commands wait through an outage, however long.
    this.client = new Redis({
      ...options,
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MS,
      keepAlive: 10_000,
    });
    this.client.on('error', (error) => {
      this.lastError = this.describe(error);
    });
  }

  /** A server that is not there at the start is most likely a mistake. One that goes away later is waited for. */
  async connect(say: Say): Promise<void> {
    const { client, shown } = this;
    for (
      const end = Date.now() + FIRST_CONTACT_MS;
      client.status !== 'ready' || REFUSAL.test(this.lastError);
      await sleep(20)
    ) {
      if (Date.now() < end && !REFUSAL.test(this.lastError)) continue;
      client.disconnect();
      throw new InputError(`${shown}: cannot connect: ${this.lastError}`);
    }
    let isUp = true;
    client.on('reconnecting', () => {
      if (isUp) say(`lost ${shown}; waiting for it`);
      isUp = false;
    });
    client.on('ready', () => {
      say(`${shown} is back`);
      isUp = true;
    });
  }

  describe(error: unknown): string {
    const message = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    return this.password ? message.replaceAll(this.password, '***') : message;
  }
}

/** The work's result, unless it fails or waits too long for a server that is away. */
export function briefly<T>(work: Promise<T>, ms = FAREWELL_MS): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}
