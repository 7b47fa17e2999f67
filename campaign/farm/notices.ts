// How a campaign makes itself known to workers. Notices expire, so that of a killed campaign goes away by itself.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Redis } from 'ioredis';
import { packagePath, productVersion } from '../../files/package-root.ts';
import type { Plan } from '../plan.ts';
import type { Haste } from '../tasks.ts';

export const KEY_PREFIX = 'spvmorph';
/** The reason that a job fails with when its worker leaves. */
export const HANDED_BACK = 'the worker left';

const INDEX_KEY = `${KEY_PREFIX}:campaigns`;
const LIFE_SECONDS = 30;

export interface Notice {
  /** Also the name of its queue. */
  readonly id: string;
  /** New each time the campaign resumes. */
  readonly session: string;
  readonly build: string;
  readonly targets: Plan['targets'];
  readonly phase: 'running' | Haste | 'ended';
}

const noticeKey = (id: string): string => `${KEY_PREFIX}:notice:${id}`;
const planKey = (session: string): string => `${KEY_PREFIX}:plan:${session}`;

/** Another build may make other variants from the same draws. The bundle names its parts by their hashes. */
export function currentBuild(): string {
  const bundle = readFileSync(packagePath('dist', 'campaign-worker.child.js'), 'utf8');
  return `${productVersion()}+${createHash('sha256').update(bundle).digest('hex').slice(0, 8)}`;
}

export async function postNotice(client: Redis, notice: Notice, plan: Plan): Promise<void> {
  const key = planKey(notice.session);
  if (notice.phase === 'ended') await client.del(key);
  else if (!(await client.expire(key, LIFE_SECONDS))) await client.set(key, JSON.stringify(plan), 'EX', LIFE_SECONDS);
  await client.set(noticeKey(notice.id), JSON.stringify(notice), 'EX', LIFE_SECONDS);
  await client.sadd(INDEX_KEY, notice.id);
}

export async function readNotices(client: Redis): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const id of (await client.smembers(INDEX_KEY)).sort()) {
    const text = await client.get(noticeKey(id));
    if (text) notices.push(JSON.parse(text));
    else await client.srem(INDEX_KEY, id);
  }
  return notices;
}

export async function readPlan(client: Redis, { session }: Notice): Promise<Plan | undefined> {
  const text = await client.get(planKey(session));
  return text ? JSON.parse(text) : undefined;
}
