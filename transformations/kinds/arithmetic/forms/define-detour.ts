// The kinds that replace one use by a computation which comes back to the same value.
import type { IdUseDescriptor, TransformationDetour } from '../../../../proto/messages.generated.ts';
import type { Kind } from '../../../../proto/schema.ts';
import type { Module } from '../../../../spirv/module.ts';
import type { Context } from '../../../engine/context.ts';
import { accept, defineTransformation, refuse, type Transformation, type Verdict } from '../../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../../engine/descriptors.ts';
import { datum } from '../../../engine/facts/equivalence.ts';
import type { Proposer } from '../../../engine/generation/proposer.ts';
import { checkReplacement } from '../../../shared/values/replaceable-uses.ts';
import { anchorOf, drawUse, type UseSite } from '../../../shared/values/use-synonyms.ts';
import { Draft } from './draft.ts';
import {
  acceptDraft,
  drawForm,
  type Family,
  formNamed,
  isSmallPlainData,
  type KindWith,
  simplerChoices,
  type WithForms,
  type Written,
} from './form-tables.ts';
import { StoredParameters } from './parameters.ts';
import { existingValue, type Value } from './shape.ts';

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

    simplify: simplerChoices,
  });
  return Object.assign(transformation as unknown as Transformation<K>, { forms });
}
