// How a campaign makes itself known to workers. Notices expire, so that of a killed campaign goes away by itself.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { packagePath, productVersion } from '../../files/package-root.ts';
import type { Plan } from '../plan.ts';
import type { Haste } from '../tasks.ts';
import { KEY_PREFIX, renewQueue } from './keys.ts';

/** The reason that a job fails with when its worker leaves, or lets another have it. */
export const HANDED_BACK = 'the worker left';

const INDEX_KEY = `${KEY_PREFIX}:campaigns`;
const LIFE_SECONDS = 30;
/** The index outlasts a dead campaign, so that whoever comes next can see to any key that it left without a term. */
const INDEX_LIFE_SECONDS = 86_400;

export interface Notice {
  /** Also the name of its queue. */
  readonly id: string;
  /** New each time the campaign resumes. */
  readonly session: string;
  readonly build: string;
  readonly targets: Plan['targets'];
  readonly baseline?: Plan['baseline'];
  readonly phase: 'running' | Haste | 'ended';
}

const noticeKey = (id: string): string => `${KEY_PREFIX}:notice:${id}`;
const planKey = (session: string): string => `${KEY_PREFIX}:plan:${session}`;

/** Another build may make other variants from the same draws, or judge them otherwise. */
export function currentBuild(folder = packagePath('dist')): string {
  const hash = createHash('sha256');
  const parts = readdirSync(folder).filter((name) => /\.c?js$/.test(name));
  for (const name of parts.sort()) hash.update(name).update(readFileSync(join(folder, name)));
  return `${productVersion()}+${hash.digest('hex').slice(0, 8)}`;
}

/** Answers whether the plan had to be sent, as the server did not have it. */
export async function postNotice(client: Redis, notice: Notice, plan: Plan): Promise<boolean> {
  const key = planKey(notice.session);
  const isMissing = notice.phase !== 'ended' && !(await client.expire(key, LIFE_SECONDS));
  if (notice.phase === 'ended') await client.del(key);
  if (isMissing) await client.set(key, JSON.stringify(plan), 'EX', LIFE_SECONDS);
  await client.set(noticeKey(notice.id), JSON.stringify(notice), 'EX', LIFE_SECONDS);
  await Promise.all([client.sadd(INDEX_KEY, notice.id), client.expire(INDEX_KEY, INDEX_LIFE_SECONDS)]);
  return isMissing;
}

export async function readNotices(client: Redis): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const id of (await client.smembers(INDEX_KEY)).sort()) {
    const text = await client.get(noticeKey(id));
    if (text) notices.push(JSON.parse(text));
    else {
      await renewQueue(client, id, 'lists-and-jobs');
      await client.srem(INDEX_KEY, id);
    }
  }
  return notices;
}

export async function readPlan(client: Redis, { session }: Notice): Promise<Plan | undefined> {
  const text = await client.get(planKey(session));
  return text ? JSON.parse(text) : undefined;
}
