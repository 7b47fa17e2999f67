// The workers of a campaign, each with the targets that are out of order on its machine.
import type { Redis } from 'ioredis';
import { KEY_PREFIX } from './keys.ts';

const LIFE_SECONDS = 10;

export class Roster {
  private readonly key: string;

  constructor(
    private readonly client: Redis,
    campaign: string,
  ) {
    this.key = `${KEY_PREFIX}:workers:${campaign}`;
  }

  /** An entry that is not renewed goes, as its worker is dead. */
  async enter(worker: string, broken: readonly string[]): Promise<void> {
    const script = `redis.call('SET', KEYS[2], ARGV[2], 'EX', ARGV[3])
      redis.call('SADD', KEYS[1], ARGV[1])
      redis.call('EXPIRE', KEYS[1], ARGV[3])`;
    await this.client.eval(script, 2, this.key, this.entryKey(worker), worker, JSON.stringify(broken), LIFE_SECONDS);
  }

  async leave(worker: string): Promise<void> {
    await this.client.del(this.entryKey(worker));
  }

  /** For each living worker, its broken targets. */
  async read(): Promise<string[][]> {
    const workers = await this.client.smembers(this.key);
    const entries = workers.length > 0 ? await this.client.mget(workers.map((worker) => this.entryKey(worker))) : [];
    const gone = workers.filter((_, at) => entries[at] === null);
    if (gone.length > 0) await this.client.srem(this.key, gone);
    return entries.flatMap((entry) => (entry === null ? [] : [JSON.parse(entry)]));
  }

  private entryKey(worker: string): string {
    return `${this.key}:${worker}`;
  }
}
