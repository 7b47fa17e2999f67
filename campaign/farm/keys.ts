// The names of a farm's keys, and their expiry, which the queue library does not see to.
import type { Redis } from 'ioredis';

/** The braces put every key in one slot of a cluster, as the queue's scripts need. */
export const KEY_PREFIX = 'spvmorph:{farm}';

/** Longer than a worker stays with a silent campaign, so that no list outlives the jobs in it. */
const QUEUE_LIFE_SECONDS = 120;

/** The first two are lists of jobs, and the next two are sets of them. */
const QUEUE_PARTS = ['wait', 'active', 'completed', 'failed', 'paused', 'stalled', 'marker', 'meta', 'id', 'events'];

const RENEW = `
local life, jobPrefix = ARGV[1], ARGV[2]
for at, key in ipairs(KEYS) do
  if redis.call('EXPIRE', key, life) == 1 and jobPrefix and at <= 4 then
    for _, job in ipairs(redis.call(at <= 2 and 'LRANGE' or 'ZRANGE', key, 0, -1)) do
      redis.call('EXPIRE', jobPrefix .. job, life)
    end
  end
end`;

/** Gives a queue's keys a new term. A list loses its term whenever it runs empty, so this is called often. */
export async function renewQueue(client: Redis, id: string, what: 'lists' | 'lists-and-jobs'): Promise<void> {
  const prefix = `${KEY_PREFIX}:${id}:`;
  const keys = QUEUE_PARTS.map((part) => prefix + part);
  await client.eval(RENEW, keys.length, ...keys, QUEUE_LIFE_SECONDS, ...(what === 'lists' ? [] : [prefix]));
}
