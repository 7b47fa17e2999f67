import type { Messages } from '../../proto/messages.generated.ts';
import type { Kind } from '../../proto/schema.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Context } from './context.ts';
import type { Proposer } from './generation/proposer.ts';

/** A check's answer. Reasons are short kebab-case phrases; `replay --verbose` shows them. */
interface Accepted<Plan> {
  readonly refusal: undefined;
  /** Why the step may change meaning or break Vulkan's rules. Replay applies it and warns; nothing else does. */
  readonly hazard: string | undefined;
  readonly plan: Plan;
}

interface Refused {
  readonly refusal: string;
  readonly hazard: undefined;
  readonly plan: undefined;
}

export type Verdict<Plan> = Accepted<Plan> | Refused;

export function refuse(reason: string): Refused {
  return { refusal: reason, hazard: undefined, plan: undefined };
}

/** `plan` is what the check has found out, so that `apply` need not look again. */
export function accept<Plan>(plan: Plan, hazard?: string | false): Accepted<Plan> {
  return { refusal: undefined, hazard: hazard || undefined, plan };
}

interface TransformationSpec<K extends Kind, Plan> {
  readonly kind: K;
  /** The one-line contract that `spvmorph list` and the reference show. */
  readonly summary: string;
  /** How often the generator tries it, relative to others. 5 is ordinary. */
  readonly weight: number;
  /** Set where it may round floats differently, so results are compared within precision rules. */
  readonly inexact?: boolean;
  /** Set where it holds only for the inputs that the shader was run on. */
  readonly needsPinnedInputs?: boolean;

  /** Every id that the message sets aside, used or not. Overflow ids start above those of a whole file. */
  freshIds(message: Messages[K]): readonly Id[];
  /** Holds every condition. It takes any field values without throwing, and leaves the context as it was. */
  check(context: Context, message: Messages[K]): Verdict<Plan>;
  /** Cannot fail. */
  apply(context: Context, plan: Plan, message: Messages[K]): void;
  /** Only suggests, as `check` decides. It may first take the enabling steps that it needs. */
  propose(proposer: Proposer): Messages[K] | undefined;
  /** Takes steps that build on one which the generator has just applied. */
  followUp?(proposer: Proposer, message: Messages[K]): void;
  /** Simpler messages for the shrinker to try in place of this one, boldest first. They need not apply. */
  simplify?(message: Messages[K]): Iterable<Messages[K]>;
}

/** One kind of transformation. All kinds share this one shape, which keeps the engine's calls fast. */
export class Transformation<K extends Kind = Kind, Plan = unknown> {
  readonly kind: K;
  readonly summary: string;
  readonly weight: number;
  readonly inexact: boolean;
  readonly needsPinnedInputs: boolean;
  readonly freshIds: TransformationSpec<K, Plan>['freshIds'];
  readonly apply: TransformationSpec<K, Plan>['apply'];
  readonly propose: TransformationSpec<K, Plan>['propose'];
  readonly followUp: TransformationSpec<K, Plan>['followUp'];
  readonly simplify: TransformationSpec<K, Plan>['simplify'];
  private readonly ownCheck: TransformationSpec<K, Plan>['check'];

  constructor(spec: TransformationSpec<K, Plan>) {
    this.kind = spec.kind;
    this.summary = spec.summary;
    this.weight = spec.weight;
    this.inexact = spec.inexact ?? false;
    this.needsPinnedInputs = spec.needsPinnedInputs ?? false;
    this.freshIds = spec.freshIds;
    this.ownCheck = spec.check;
    this.apply = spec.apply;
    this.propose = spec.propose;
    this.followUp = spec.followUp;
    this.simplify = spec.simplify;
  }

  check(context: Context, message: Messages[K]): Verdict<Plan> {
    const verdict = this.ownCheck(context, message);
    if (context.rareRules.inForce.length === 0 || verdict.refusal !== undefined) return verdict;
    return this.checkRareRules(context, verdict.plan, message);
  }

  private checkRareRules(context: Context, plan: Plan, message: Messages[K]): Verdict<Plan> {
    const { module, rareRules } = context;
    const broken = module.journal.trial(() => {
      this.apply(context, plan, message);
      return rareRules.inForce.find((rule) => !rule.holds(module));
    });
    // A plan serves only once.
    return broken ? refuse(broken.refusal) : this.ownCheck(context, message);
  }
}

export function defineTransformation<K extends Kind, Plan>(spec: TransformationSpec<K, Plan>): Transformation<K> {
  return new Transformation(spec) as Transformation<K>;
}

/** Any one kind, with its message type kept. */
export type AnyTransformation = { [K in Kind]: Transformation<K> }[Kind];
