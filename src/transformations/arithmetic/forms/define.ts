// Two families of kinds, each of which is a table of named forms. A form must keep its meaning once it is released.

import type {
  IdUseDescriptor,
  Messages,
  TransformationDetour,
  TransformationRewrite,
} from '../../../proto/messages.generated.ts';
import type { Kind } from '../../../proto/schema.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentCountOf, isPlainData } from '../../../spirv/types.ts';
import type { Context } from '../../context.ts';
import { accept, defineTransformation, refuse, type Transformation, type Verdict } from '../../contract.ts';
import { hasOnlyRelaxedPrecision } from '../../declarations/relaxed-precision.ts';
import { locateUse, type Placed, placedDefinition, type Use, useDescriptorOf } from '../../descriptors.ts';
import { datum } from '../../facts/synonyms.ts';
import type { Proposer } from '../../generation/proposer.ts';
import { checkReplacement } from '../../replaceable-uses.ts';
import { anchorOf, drawUse, type UseSite } from '../../synonyms/use-synonyms.ts';
import { Draft } from './draft.ts';
import { DrawnParameters, StoredParameters } from './parameters.ts';
import { existingValue, type Value } from './shape.ts';

export interface Form<Subject> {
  suits(subject: Subject, module: Module): boolean;
  /** Writes code that gives exactly the subject's value, whatever the parameters are. */
  write(draft: Draft, subject: Subject): Value;
}

export type Forms<Subject> = Readonly<Record<string, Form<Subject>>>;

/** An instruction to be computed in another way. */
export interface Operation {
  readonly instruction: Placed;
  readonly opcode: Op;
  readonly result: Value;
  /** The operands that are values. */
  readonly inputs: readonly Value[];
}

type KindWith<Message> = { [K in Kind]: Messages[K] extends Message ? K : never }[Kind];

interface Family<K extends Kind, Subject> {
  readonly kind: K;
  readonly summary: string;
  readonly weight: number;
  readonly forms: Forms<Subject>;
}

export type WithForms<K extends Kind, Subject> = Transformation<K> & Pick<Family<K, Subject>, 'forms'>;

/** The share of variants that may gain a capability, and so run on fewer devices. */
const ADVENTUROUS_SHARE = 0.15;
const adventurous = new WeakMap<Proposer, boolean>();

export function mayAddCapabilities(proposer: Proposer): boolean {
  if (!adventurous.has(proposer)) adventurous.set(proposer, proposer.choose.chance(ADVENTUROUS_SHARE));
  return adventurous.get(proposer) === true;
}

/** Fresh ids for the code of a trial draft, if it is wanted. */
export function idsFor(proposer: Proposer, trial: Draft): Id[] | undefined {
  const isWanted = trial.declarations.capabilities.length === 0 || mayAddCapabilities(proposer);
  return trial.refusal === undefined && isWanted ? times(trial.idCount, proposer.fresh) : undefined;
}

function isSmallPlainData(module: Module, type: Id): boolean {
  return isPlainData(module, type) && componentCountOf(module, type) <= 4;
}

export interface Written<Site> {
  readonly site: Site;
  readonly draft: Draft;
  readonly result: Value;
}

export function acceptDraft<Site>(site: Site, draft: Draft, result: Value): Verdict<Written<Site>> {
  const refusal = draft.refusal ?? draft.idRefusal(true);
  return refusal === undefined ? accept({ site, draft, result }) : refuse(refusal);
}

/** Finds a use that any equal value may take over. */
export function checkDetour(module: Module, descriptor: IdUseDescriptor): Verdict<UseSite> {
  const use = locateUse(module, descriptor);
  if (!use) return refuse('no-such-use');
  const { refusal, hazard } = checkReplacement(module, use);
  if (refusal ?? hazard) return refuse((refusal ?? hazard) as string);
  const id = descriptor.idOfInterest;
  const type = module.typeOf(id);
  if (!isSmallPlainData(module, type)) return refuse('not-plain-data');
  const anchor = anchorOf(module, use);
  return anchor.block.isReachable
    ? accept({ user: use.user, slot: use.slot, id, type, anchor })
    : refuse('unreachable');
}

export function applyDetour(context: Context, { site, draft, result }: Written<UseSite>): void {
  draft.insertBefore(context, site.anchor);
  context.edit.setOperand(site.user, site.slot, result.id);
  context.facts.addSynonym(datum(result.id), datum(site.id));
}

export function drawDetourSite(proposer: Proposer, suits: (value: Value) => boolean): UseSite | undefined {
  const { module } = proposer;
  return drawUse(proposer, (id, type) => isSmallPlainData(module, type) && suits(existingValue(module, id)));
}

function formNamed<Subject>(forms: Forms<Subject>, name: string): Form<Subject> | undefined {
  return Object.hasOwn(forms, name) ? forms[name] : undefined;
}

type FormChoice = Pick<TransformationDetour, 'form' | 'parameter' | 'freshIds'>;

function drawForm<Subject>(
  proposer: Proposer,
  forms: Forms<Subject>,
  subject: Subject,
  anchor: Instruction,
): FormChoice | undefined {
  const { context, module, choose } = proposer;
  const names = Object.keys(forms).filter((name) => forms[name].suits(subject, module));
  for (let tries = Math.min(2, names.length); tries > 0; tries--) {
    const form = choose.oneOf(names);
    const parameters = new DrawnParameters(choose);
    const trial = new Draft(context, anchor, parameters);
    forms[form].write(trial, subject);
    const freshIds = idsFor(proposer, trial);
    if (freshIds) return { form, parameter: parameters.words, freshIds };
  }
  return undefined;
}

/** Zeros give the plainest code that a form has. */
function simplify<Message extends FormChoice>(message: Message): Message[] {
  const { parameter } = message;
  return parameter.some(Boolean) ? [{ ...message, parameter: [] }] : [];
}

interface DetourFamily<K extends Kind> extends Family<K, Value> {
  /** A use that is worth more than one drawn at random. */
  readonly drawFavourite?: (proposer: Proposer) => Use | undefined;
}

/** A kind that replaces one use by a computation which comes back to the same value, and so makes a synonym. */
export function defineDetour<K extends KindWith<TransformationDetour>>(family: DetourFamily<K>): WithForms<K, Value> {
  const { kind, summary, weight, forms, drawFavourite } = family;
  const all = Object.values(forms);
  const transformation = defineTransformation<KindWith<TransformationDetour>, Written<UseSite>>({
    kind,
    summary,
    weight,
    freshIds: ({ freshIds }) => freshIds,

    check(context, { idUseDescriptor, form: name, parameter, freshIds }) {
      const verdict = checkDetour(context.module, idUseDescriptor);
      if (verdict.refusal !== undefined) return verdict;
      const site = verdict.plan;
      const value = existingValue(context.module, site.id);
      const form = formNamed(forms, name);
      if (!form?.suits(value, context.module)) return refuse('form-does-not-suit');
      const draft = new Draft(context, site.anchor, new StoredParameters(parameter), freshIds);
      return acceptDraft(site, draft, form.write(draft, value));
    },

    apply: applyDetour,

    propose(proposer) {
      const { module } = proposer;
      const use =
        drawFavourite?.(proposer) ?? drawDetourSite(proposer, (value) => all.some((form) => form.suits(value, module)));
      if (!use) return undefined;
      const choice = drawForm(
        proposer,
        forms,
        existingValue(module, use.user.operands[use.slot]),
        anchorOf(module, use),
      );
      return choice && { idUseDescriptor: useDescriptorOf(use.user, use.slot), ...choice };
    },

    simplify,
  });
  return Object.assign(transformation as unknown as Transformation<K>, { forms });
}

function operationOf(module: Module, instruction: Placed): Operation | undefined {
  const { id, opcode, typeId, idSlots, operands } = instruction;
  const ids = idSlots.map((slot) => operands[slot]).filter((operand) => module.typeOf(operand) !== 0);
  const isPlain =
    isSmallPlainData(module, typeId) && ids.every((input) => isSmallPlainData(module, module.typeOf(input)));
  if (!isPlain) return undefined;
  return {
    instruction,
    opcode,
    result: existingValue(module, id),
    inputs: ids.map((input) => existingValue(module, input)),
  };
}

/** A kind that computes the result of an instruction with one of the opcodes in another way. The result keeps its id. */
export function defineRewrite<K extends KindWith<TransformationRewrite>>(
  family: Family<K, Operation> & { readonly opcodes: readonly Op[] },
): WithForms<K, Operation> {
  const { kind, summary, weight, forms, opcodes } = family;
  const all = Object.values(forms);
  const transformation = defineTransformation<KindWith<TransformationRewrite>, Written<Placed>>({
    kind,
    summary,
    weight,
    freshIds: ({ freshIds }) => freshIds,

    check(context, { resultId, form: name, parameter, freshIds }) {
      const { module } = context;
      const instruction = placedDefinition(module, resultId);
      const operation = instruction && opcodes.includes(instruction.opcode) && operationOf(module, instruction);
      const form = formNamed(forms, name);
      if (!operation || !form?.suits(operation, module)) return refuse('form-does-not-suit');
      if (!hasOnlyRelaxedPrecision(module, resultId)) return refuse('decorated');
      const draft = new Draft(context, operation.instruction, new StoredParameters(parameter), freshIds);
      return acceptDraft(operation.instruction, draft, form.write(draft, operation));
    },

    apply(context, { site, draft, result }) {
      const { module, edit } = context;
      // A relaxed result is narrowed only at the end, as the values on the way may need every bit.
      const endsWithResult = draft.code.at(-1)?.id === result.id && !isDecorated(module, site.id);
      const last = endsWithResult ? draft.code.pop() : undefined;
      draft.insertBefore(context, site);
      edit.rewrite(site, last?.opcode ?? Op.CopyObject, last?.operands ?? [result.id]);
    },

    propose(proposer) {
      const { module, sites } = proposer;
      let operation: Operation | undefined;
      const instruction = sites.withOpcode(opcodes, (at) => {
        const candidate = operationOf(module, at);
        operation = candidate;
        return candidate && all.some((form) => form.suits(candidate, module)) && hasOnlyRelaxedPrecision(module, at.id);
      });
      const choice = instruction && operation && drawForm(proposer, forms, operation, instruction);
      return instruction && choice && { resultId: instruction.id, ...choice };
    },

    simplify,
  });
  return Object.assign(transformation as unknown as Transformation<K>, { forms });
}
