// What must stay the same when a campaign resumes.
import { basename } from 'node:path';
import { digestOf } from '../../case/digest.ts';
import { InputError } from '../../files/input-error.ts';
import type { TargetDescription } from '../../targets/spec.ts';
import type { Plan } from '../plan.ts';
import type { Shard } from '../schedule/runs.ts';
import type { Identity, State } from './state.ts';

interface Setting {
  readonly shard: Shard;
  readonly guidance: boolean;
  readonly targets: readonly TargetDescription[];
  readonly baseline: string | undefined;
}

export function identityOf(plan: Plan, { shard, guidance, targets, baseline }: Setting): Identity {
  const corpus = plan.corpus.map(({ name, module, facts, inputs, validation }) => {
    return { name: basename(name), module, facts, inputs, validation };
  });
  return {
    seed: plan.randomSeed,
    shard: `${shard.index + 1}/${shard.count}`,
    guidance,
    'generation flags': plan.generation,
    'corpus or validation flags': digestOf(corpus),
    'use of generated programs': plan.programs !== undefined,
    'cases to check': digestOf(plan.cases ?? []),
    baseline: baseline ?? 'none',
    donors: digestOf(plan.donors.flatMap(({ name, module }) => (name === undefined ? [] : module))),
    targets: targets.map(({ name, args }) => [name, ...(args ?? [])].join(' ')),
    dialects: plan.targets.map(({ dialect = 'spir-v' }) => dialect),
    passes: plan.passes ?? 'all',
    'signature patterns': plan.signatures,
  };
}

/** A finding is about one command. The values of private variables are not stored, and so may change. */
function changeOf(
  then: TargetDescription,
  now: TargetDescription,
): [what: string, then: unknown, now: unknown] | undefined {
  const commandOf = ({ type, location }: TargetDescription): string => [type, location].filter(Boolean).join(':');
  const variablesOf = ({ env, privateEnv }: TargetDescription): string[] =>
    [...privateEnv, ...Object.keys(env)]
      .sort()
      .map((name) => (name in then.env && name in now.env ? `${name}=${env[name]}` : name));
  if (commandOf(then) !== commandOf(now)) return [`command for ${now.name}`, commandOf(then), commandOf(now)];
  const isSame = digestOf(variablesOf(then)) === digestOf(variablesOf(now));
  return isSame ? undefined : [`environment for ${now.name}`, variablesOf(then), variablesOf(now)];
}

/** A setting that the folder has no record of is taken as it comes. */
export function checkResumable(
  { progress, parts, ledger }: State,
  identity: Identity,
  targets: readonly TargetDescription[],
  out: string,
): void {
  if (!progress) throw new InputError(`${out}: this is a merged report, not a campaign; choose another --out`);
  const changes = [
    ...Object.entries(parts[0].identity).map(([name, then]) => [name, then, identity[name]] as const),
    ...ledger.targets.map(({ spec }) => {
      const now = targets.find(({ name }) => name === spec.name);
      return now ? changeOf(spec, now) : (['targets', spec.name, targets.map(({ name }) => name)] as const);
    }),
  ];
  for (const [name, ...values] of changes.filter((change) => change !== undefined)) {
    const [then, now] = values.map((value) => JSON.stringify(value));
    if (then === now) continue;
    const detail = /^"[\da-f]{16}"$/.test(now) ? '' : ` (${then}, not ${now})`;
    throw new InputError(
      `${out}: the campaign in this folder differs in its ${name}${detail}; resume it as it was begun, or choose another --out`,
    );
  }
}
