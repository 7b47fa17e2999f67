import { Op } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import { elementCountOf, elementTypeOf, isPlainData, typeAtPath } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import { needsDecorated, useSynonym } from '../../shared/values/use-synonyms.ts';

/** Extracts a part of an available composite, which makes a synonym of that part. Nothing uses it yet. */
export const compositeExtract = defineTransformation({
  kind: 'composite_extract',
  summary: 'Extracts a part of a composite, as a synonym of that part.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module }, { instructionToInsertBefore, freshId, compositeId, index }) {
    const placement = checkPlacement(module, instructionToInsertBefore, freshId, [compositeId]);
    if (placement.refusal !== undefined) return placement;
    const type = index.length > 0 ? typeAtPath(module, module.typeOf(compositeId), index) : 0;
    if (type === 0) return refuse('no-such-part');
    const instruction = new Instruction(Op.CompositeExtract, type, freshId, [compositeId, ...index]);
    return acceptInsertion(module, placement.plan, instruction);
  },

  apply(context, { anchor, instruction }, { freshId, compositeId, index, allowDecorated }) {
    context.edit.insertBefore(anchor, instruction);
    if (canMakeSynonymOf(context, compositeId, allowDecorated))
      context.facts.addSynonym(datum(compositeId, index), datum(freshId));
  },

  propose(proposer) {
    const { module, sites, enable, fresh } = proposer;
    let anchor: Instruction | undefined = sites.insertionPoint();
    let composite =
      anchor &&
      sites.valueBefore(anchor, ({ typeId }) => elementCountOf(module, typeId) > 0 && isPlainData(module, typeId));
    if (!composite) {
      composite = module.definition(enable('composite_construct')?.freshId ?? 0);
      anchor = composite?.next;
    }
    if (!anchor || !composite) return undefined;
    return {
      instructionToInsertBefore: descriptorOf(anchor),
      freshId: fresh(),
      compositeId: composite.id,
      index: drawPath(proposer, composite.typeId),
      allowDecorated: needsDecorated(proposer, composite.id),
    };
  },

  followUp: (proposer, { freshId }) => useSynonym(proposer, freshId),
});

/** A path of one index or more into a composite type. */
function drawPath({ module, choose }: Proposer, compositeType: Id): number[] {
  const path: number[] = [];
  for (let type = compositeType; elementCountOf(module, type) > 0 && (path.length === 0 || choose.chance(0.6)); ) {
    const index = choose.below(elementCountOf(module, type));
    path.push(index);
    type = elementTypeOf(module, type, index);
  }
  return path;
}
