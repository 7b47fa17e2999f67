import { randomInt, randomUUID } from 'node:crypto';
import { digestOf, pack } from '../case/packing.ts';
import type { Shader } from '../corpus/shader.ts';
import { InputError } from '../files/input-error.ts';
import type { TargetSpec } from '../targets/spec.ts';
import { type Budget, Coordinator, type Supervision } from './coordinator.ts';
import type { KnownBug } from './findings/known.ts';
import { type Plan, packShader } from './plan.ts';
import type { Summary } from './report/summary.ts';
import { initialSteering } from './schedule/steering.ts';
import { CampaignFolder } from './state/folder.ts';
import { emptyLedger, enrolTarget } from './state/ledger.ts';
import { holdsCampaign, type Identity, readState, type Shard, type State } from './state/state.ts';
import type { Runner } from './tasks.ts';

export interface CampaignOptions extends Pick<Plan, 'generation' | 'signatures' | 'shrinkCalls' | 'reduceCalls'> {
  readonly out: string;
  /** By default the folder's own, or else a random one. */
  readonly seed: number | undefined;
  /** Each with the environment that it and its variants are held to. */
  readonly shaders: readonly Shader[];
  readonly donors: readonly Uint32Array[];
  readonly skippedFiles: readonly string[];
  readonly targets: readonly TargetSpec[];
  readonly known: readonly KnownBug[];
  readonly shard: Shard;
  readonly guidance: boolean;
  readonly budget: Budget;
  /** `id` stays the same when the campaign resumes. */
  startRunner(plan: Plan, id: string): Runner | Promise<Runner>;
}

function identityOf(plan: Plan, { targets, shard, guidance }: CampaignOptions): Identity {
  return {
    seed: plan.seed,
    shard: `${shard.index + 1}/${shard.count}`,
    guidance,
    'generation flags': plan.generation,
    'corpus or validation flags': digestOf(plan.shaders),
    donors: digestOf(plan.donors),
    targets: targets.map(({ name, args }) => [name, ...(args ?? [])].join(' ')),
    'signature patterns': plan.signatures,
  };
}

function checkResumable({ progress, parts }: State, identity: Identity, out: string): void {
  if (!progress) throw new InputError(`${out}: this is a merged report, not a campaign; choose another --out`);
  for (const [name, value] of Object.entries(identity)) {
    const [then, now] = [parts[0].identity[name], value].map((setting) => JSON.stringify(setting));
    if (then === now) continue;
    const detail = /^"[\da-f]{16}"$/.test(now) ? '' : ` (${then}, not ${now})`;
    throw new InputError(
      `${out}: the campaign in this folder differs in its ${name}${detail}; resume it as it was begun, or choose another --out`,
    );
  }
}

/** Begins the campaign in `options.out`, or resumes it. */
export async function runCampaign(options: CampaignOptions, supervision: Supervision): Promise<Summary> {
  const { out, shard, generation, signatures, shrinkCalls, reduceCalls, known } = options;
  const folder = new CampaignFolder(out);
  try {
    const stored = holdsCampaign(out) ? readState(out) : undefined;
    const seed = options.seed ?? stored?.parts[0].seed ?? randomInt(2 ** 31);
    const plan: Plan = {
      seed,
      generation,
      shaders: options.shaders.map(packShader),
      donors: options.donors.map(pack),
      targets: options.targets.map(({ name, type }) => ({ name, type })),
      signatures,
      shrinkCalls,
      reduceCalls,
    };
    const identity = identityOf(plan, options);
    if (stored) checkResumable(stored, identity, out);
    const id = stored?.progress?.id ?? randomUUID();
    const state: State = stored ?? {
      parts: [{ seed, shard, identity }],
      progress: { id, steering: options.guidance ? initialSteering() : undefined, budgetStartMs: 0 },
      complete: false,
      known,
      signatureRules: signatures,
      ledger: emptyLedger(),
    };
    state.known = known;
    state.ledger.skippedFiles = [...options.skippedFiles];
    for (const spec of options.targets) enrolTarget(state.ledger, spec);
    const runner = await options.startRunner(plan, id);
    try {
      return await new Coordinator(folder, state, runner, options.budget).run(supervision);
    } finally {
      await runner.close();
    }
  } finally {
    folder.close();
  }
}
