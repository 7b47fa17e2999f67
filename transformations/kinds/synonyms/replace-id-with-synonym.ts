import type { Messages } from '../../../proto/messages.generated.ts';
import { isAvailableAtUse, isAvailableBefore } from '../../../spirv/availability.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { canReplaceUse, fitsUse } from '../../compat/synonym-rules.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, useDescriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { checkReplacement, isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { anchorOf, extractFor, mayTakeOver } from '../../shared/values/use-synonyms.ts';

/** Replaces one use of an id by another id that is known to hold the same value wherever both are available. */
export const replaceIdWithSynonym = defineTransformation({
  kind: 'replace_id_with_synonym',
  summary: 'Replaces a use of an id by a synonym.',
  weight: 10,
  freshIds: () => [],

  check(context, { idUseDescriptor, synonymousId }) {
    const { module, facts } = context;
    const id = idUseDescriptor.idOfInterest;
    if (!facts.synonyms.areSynonymous(datum(id), datum(synonymousId))) return refuse('not-synonyms');
    const use = locateUse(module, idUseDescriptor);
    if (!use) return refuse('no-such-use');
    if (!isAvailableAtUse(module, synonymousId, use.user, use.slot)) return refuse('synonym-not-available');
    if (!fitsUse(module, use, module.typeOf(synonymousId))) return refuse('wrong-type');
    if (!canReplaceUse(context, use)) return refuse('operand-cannot-change');
    if (id === synonymousId) return accept(use);
    const { refusal, hazard } = checkReplacement(module, use, synonymousId);
    if (refusal !== undefined) return refuse(refusal);
    return accept(use, hazard ?? (!facts.synonyms.areCertainlyEqual(id, synonymousId) && 'synonym-not-certain'));
  },

  apply({ edit }, { user, slot }, { synonymousId }) {
    edit.setOperand(user, slot, synonymousId);
  },

  propose(proposer) {
    const { facts, choose, enable } = proposer;
    for (let tries = Math.min(4, facts.synonyms.ids.length); tries > 0; tries--) {
      const message = proposeFor(proposer, choose.oneOf(facts.synonyms.ids));
      if (message) return message;
    }
    const made = enable('add_synonym');
    return made && proposeFor(proposer, made.resultId);
  },
});

function proposeFor(proposer: Proposer, id: Id): Messages['replace_id_with_synonym'] | undefined {
  const { context, module, facts, choose, sites } = proposer;
  const synonym = choose.find(facts.synonyms.dataEqualTo(datum(id)), ({ object }) => object !== id, 4);
  if (!synonym) return undefined;
  const isWhole = synonym.index.length === 0;
  const use = sites.useOf(id, (candidate) =>
    isWhole
      ? mayTakeOver(proposer, candidate, synonym.object)
      : isAvailableBefore(module, synonym.object, anchorOf(module, candidate)) &&
        !facts.isDead(anchorOf(module, candidate).block) &&
        isFreeUse(module, candidate) &&
        canReplaceUse(context, candidate),
  );
  const synonymousId = use && (isWhole ? synonym.object : extractFor(proposer, use, synonym));
  return use && synonymousId ? { idUseDescriptor: useDescriptorOf(use.user, use.slot), synonymousId } : undefined;
}
