import type { Messages } from '../../../proto/messages.generated.ts';
import type { Kind } from '../../../proto/schema.ts';
import { isPortable, type Step } from '../../../proto/sequence.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { makeRoomForMarks } from '../../compat/debug-room.ts';
import { findTransformation } from '../../registry.ts';
import type { Context } from '../context.ts';
import type { Transformation } from '../contract.ts';
import type { Facts } from '../facts/facts.ts';
import { Chooser, type RandomSource } from './chooser.ts';
import type { DeclaringKind, Proposer } from './proposer.ts';
import { Sites } from './sites.ts';
import { Supplies } from './supplies.ts';

export interface BuilderOptions {
  readonly portable?: boolean | undefined;
  readonly donors?: readonly Module[] | undefined;
  /** Kinds never to take, not even as enabling steps. */
  readonly barred?: ReadonlySet<Kind> | undefined;
  /** Further steps never to take. */
  readonly forbids?: ((step: Step) => boolean) | undefined;
  /** Where fresh ids start; at the module's bound by default. */
  readonly firstId?: Id | undefined;
  /** The most instructions that the variant should grow to. */
  readonly maxSize?: number | undefined;
  /** Sees each check: with the refusal or hazard that stopped the step, or with none just before it is applied. */
  readonly observe?: ((step: Step, obstacle: string | undefined) => void) | undefined;
}

interface Recommendation {
  readonly kind: Kind;
  readonly block: Id;
}

/** Enabling steps and follow-ups may nest only this deep, so that every proposal ends. */
const MAX_DEPTH = 4;
const MAX_RECOMMENDATIONS = 16;

/** Grows one variant, a step at a time. It takes no step that is refused or has a hazard. */
export class Builder implements Proposer {
  readonly module: Module;
  readonly facts: Facts;
  readonly choose: Chooser;
  readonly sites: Sites;
  readonly supply: Supplies;
  readonly portable: boolean;
  readonly donors: readonly Module[];
  readonly donorsDrawnOn = new Set<Module>();
  readonly steps: Step[] = [];
  /** Newest last. Whoever drives the builder takes them. */
  readonly recommendations: Recommendation[] = [];
  private nextId: Id;
  private depth = 0;

  constructor(
    readonly context: Context,
    random: RandomSource,
    private readonly options: BuilderOptions = {},
  ) {
    this.module = context.module;
    this.facts = context.facts;
    this.choose = new Chooser(random);
    this.sites = new Sites(context, this.choose);
    this.supply = new Supplies(this);
    this.portable = options.portable ?? false;
    this.donors = options.donors ?? [];
    this.nextId = options.firstId ?? context.module.bound;
  }

  readonly room = (): number => (this.options.maxSize ?? Number.POSITIVE_INFINITY) - this.module.size;

  readonly fresh = (): Id => {
    // Debug lines take ids from the bound.
    if (this.nextId < this.module.bound) this.nextId = this.module.bound;
    return this.nextId++;
  };

  readonly take = <K extends Kind>(kind: K, message: Messages[K]): boolean => {
    const transformation = findTransformation(kind);
    return transformation !== undefined && this.takeStep(transformation, { kind, message });
  };

  readonly declare = <K extends DeclaringKind>(kind: K, fields: Omit<Messages[K], 'freshId'>): Id => {
    const freshId = this.fresh();
    return this.take(kind, { freshId, ...fields } as Messages[K]) ? freshId : 0;
  };

  readonly enable = <K extends Kind>(kind: K): Messages[K] | undefined => {
    const transformation = findTransformation(kind);
    return transformation && (this.attempt(transformation, false) as Messages[K] | undefined);
  };

  readonly recommend = (kinds: readonly Kind[], block: Id = 0): void => {
    const { recommendations } = this;
    for (const kind of kinds) recommendations.push({ kind, block });
    if (recommendations.length > MAX_RECOMMENDATIONS)
      recommendations.splice(0, recommendations.length - MAX_RECOMMENDATIONS);
  };

  /** Lets a kind propose one step and takes it if it may be taken. Answers the message, if so. */
  attempt(transformation: Transformation, withFollowUp = true): Messages[Kind] | undefined {
    if (this.depth >= MAX_DEPTH || this.options.barred?.has(transformation.kind)) return undefined;
    const { nextId, steps } = this;
    const stepCount = steps.length;
    this.depth++;
    const message = transformation.propose(this);
    if (message !== undefined && this.module.debugInfo) makeRoomForMarks(this, transformation.kind);
    const taken = message !== undefined && this.takeStep(transformation, { kind: transformation.kind, message });
    if (taken && withFollowUp) transformation.followUp?.(this, message);
    this.depth--;
    // Ids that no step holds are handed out again, which keeps the bound and the files small.
    if (steps.length === stepCount) this.nextId = nextId;
    return taken ? message : undefined;
  }

  private takeStep(transformation: Transformation, step: Step): boolean {
    const { context, options } = this;
    if (options.barred?.has(step.kind) || (this.portable && !isPortable(step)) || options.forbids?.(step)) return false;
    const { refusal, hazard, plan } = transformation.check(context, step.message);
    options.observe?.(step, refusal ?? hazard);
    if (refusal !== undefined || hazard !== undefined) return false;
    transformation.apply(context, plan, step.message);
    context.noteApplied(step);
    this.steps.push(step);
    return true;
  }
}
