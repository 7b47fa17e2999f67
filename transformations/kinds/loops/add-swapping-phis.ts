import type { Messages } from '../../../proto/messages.generated.ts';
import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { isSelectableData } from '../../../spirv/select-rules.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed, useDescriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { entrancesOf } from '../../shared/graph/branch-rules.ts';
import { isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';
import { drawLoopHeader } from './simple-loops.ts';

type Message = Messages['add_swapping_phis'];

/**
 * Adds to a loop header two OpPhis that swap their values on every trip, and a third that tells odd trips from even.
 * An OpSelect then recovers the first value, and is recorded as its synonym. A compiler that copies OpPhis one
 * after another, rather than all at once, recovers the other value.
 *
 * Meaning is preserved: the new instructions have no effects.
 */
export const addSwappingPhis = defineTransformation({
  kind: 'add_swapping_phis',
  summary: 'Sends a value round a loop in two OpPhis that swap, and recovers it.',
  weight: 5,
  freshIds: idsFor,

  check(context, message) {
    const { module } = context;
    const { valueId, otherId } = message;
    if (!module.areFresh(idsFor(message))) return refuse('id-in-use');
    const header = module.block(message.headerId);
    if (!header?.isLoopHeader) return refuse('not-a-loop-header');
    const anchor = locate(module, message.insertBefore);
    if (!anchor || !canInsertBefore(anchor) || !header.dominates(anchor.block)) return refuse('wrong-place');
    if (!findBoolConstant(context, true)) return refuse('no-such-constant');
    const type = module.typeOf(valueId);
    const fits = [valueId, otherId].every((id) => module.typeOf(id) === type && canSwap(context, id, header));
    return fits ? accept({ header, anchor, type }) : refuse('wrong-value');
  },

  apply(context, { header, anchor, type }, message) {
    const { module, edit, facts } = context;
    const { valueId, freshId, freshFirstPhiId, freshSecondPhiId, freshEvenId, freshOddId } = message;
    const bool = findBoolType(module);
    const entrances = entrancesOf(header);
    const { predecessors } = header;
    const addPhi = (typeId: Id, id: Id, first: Id, next: Id): void => {
      const pairs = flatMapped(predecessors, (from) => [entrances.includes(from) ? first : next, from.id]);
      edit.prepend(header, value(Op.Phi, typeId, id, ...pairs));
    };
    edit.insertBefore(anchor, value(Op.Select, type, freshId, freshEvenId, freshFirstPhiId, freshSecondPhiId));
    edit.insertBefore(header.end, value(Op.LogicalNot, bool, freshOddId, freshEvenId));
    addPhi(bool, freshEvenId, findBoolConstant(context, true), freshOddId);
    addPhi(type, freshSecondPhiId, message.otherId, freshFirstPhiId);
    addPhi(type, freshFirstPhiId, valueId, freshSecondPhiId);
    facts.addSynonym(datum(freshId), datum(valueId));
  },

  propose(proposer) {
    const { context, module, sites, choose, supply, fresh } = proposer;
    const header = drawLoopHeader(proposer);
    if (!header) return undefined;
    const swappableIn = (user: Placed): number | undefined =>
      user.idSlots.find((slot) => canSwap(context, user.operands[slot], header) && isFreeUse(module, { user, slot }));
    const suits = (at: Placed): boolean => canInsertBefore(at) && swappableIn(at) !== undefined;
    let user: Placed | undefined;
    for (let tries = 0; !user && tries < 4; tries++) {
      const block = header.fn.blocks[header.index + choose.below(8)];
      user = block && header.dominates(block) ? sites.instructionIn(block, suits) : undefined;
    }
    if (!user) return undefined;
    const valueId = user.operands[swappableIn(user) as number];
    const type = module.typeOf(valueId);
    const other = sites.valueOfType(type, header.first, ({ id }) => id !== valueId && canSwap(context, id, header));
    supply.bool(true);
    return {
      headerId: header.id,
      valueId,
      otherId: other?.id ?? supply.constant(type, 7),
      insertBefore: descriptorOf(user),
      freshId: fresh(),
      freshFirstPhiId: fresh(),
      freshSecondPhiId: fresh(),
      freshEvenId: fresh(),
      freshOddId: fresh(),
    };
  },

  followUp({ module, take }, { freshId, valueId }) {
    let user = module.definition(freshId)?.next;
    while (user && !user.uses(valueId)) user = user.next;
    const slot = user?.idSlots.find((at) => user.operands[at] === valueId);
    if (user && slot !== undefined) {
      take('replace_id_with_synonym', { idUseDescriptor: useDescriptorOf(user, slot), synonymousId: freshId });
    }
  },
});

function idsFor({ freshId, freshFirstPhiId, freshSecondPhiId, freshEvenId, freshOddId }: Message): Id[] {
  return [freshId, freshFirstPhiId, freshSecondPhiId, freshEvenId, freshOddId];
}

/** Before SPIR-V 1.4, a scalar condition selects only scalars. */
function canSwap(context: Context, id: Id, header: Block): boolean {
  const { module } = context;
  const type = module.typeOf(id);
  if (!isSelectableData(module, type)) return false;
  return canMakeSynonymOf(context, id) && isValueBefore(module, id, header.first);
}
