import { canInsertBefore } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { hasFreshIds } from './elements.ts';
import { canHaveTwin, conversionBetween, convertToTwin, supplyTwin } from './twin-types.ts';

/**
 * Converts a struct or an array to a twin of its type and back before one of its uses: with
 * OpCopyLogical from SPIR-V 1.4 on, and otherwise element by element. Both keep every bit.
 */
export const passThroughTwinType = defineTransformation({
  kind: 'pass_through_twin_type',
  summary: 'Converts a struct or array to a twin type and back.',
  weight: 3,
  freshIds: ({ freshIds }) => freshIds,

  check({ module }, { use: descriptor, twinTypeId, freshIds }) {
    const use = locateUse(module, descriptor);
    if (!use || !isOpen(module, use)) return refuse('use-cannot-change');
    const conversion = conversionBetween(module, module.typeOf(descriptor.idOfInterest), twinTypeId);
    if (!conversion) return refuse('not-a-twin');
    return hasFreshIds(module, freshIds, 2 * (conversion.idCount + 1))
      ? accept({ use, conversion })
      : refuse('id-in-use');
  },

  apply({ module, edit }, { use: { user, slot }, conversion }, { twinTypeId, freshIds }) {
    let source = user.operands[slot];
    for (const [at, type] of [twinTypeId, module.typeOf(source)].entries()) {
      const [result, ...ids] = freshIds.slice(at * (conversion.idCount + 1));
      source = edit.insertBefore(user, convertToTwin(edit, conversion, { source, type, result }, ids, user)).id;
    }
    edit.setOperand(user, slot, source);
  },

  propose(proposer) {
    const { module, enable } = proposer;
    const use = drawUse(proposer) ?? (enable('pack_variables') && enable('widen_memory_access') && drawUse(proposer));
    if (!use) return undefined;
    const type = module.typeOf(use.user.operands[use.slot]);
    const twinTypeId = supplyTwin(proposer, type);
    const idsEach = (conversionBetween(module, type, twinTypeId)?.idCount ?? 0) + 1;
    return { use: useDescriptorOf(use.user, use.slot), twinTypeId, freshIds: times(2 * idsEach, proposer.fresh) };
  },
});

function isOpen(module: Module, use: Use): boolean {
  return canInsertBefore(use.user) && isFreeUse(module, use);
}

function drawUse({ module, sites, choose }: Proposer): Use | undefined {
  let use: Use | undefined;
  const isUsed = ({ id }: { readonly id: number }): unknown => {
    use = sites.useOf(id, (candidate) => isOpen(module, candidate));
    return use;
  };
  sites.type(
    [Op.TypeStruct, Op.TypeArray],
    (type) => canHaveTwin(module, type) && choose.find(module.withType(type), isUsed, 4),
  );
  return use;
}
