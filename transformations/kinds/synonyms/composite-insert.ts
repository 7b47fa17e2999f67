import { Op } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementCountOf, elementTypeOf, isPointerType, isSmallData, typeAtPath } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import { drawFiller, drawSynonymSite, needsDecorated, usePart } from '../../shared/values/use-synonyms.ts';
import { drawHolder } from './composite-construct.ts';

/**
 * Copies an available composite with one part replaced. That part becomes a synonym of the value put in, and each
 * other part a synonym of its original. Nothing uses the copy yet.
 */
export const compositeInsert = defineTransformation({
  kind: 'composite_insert',
  summary: 'Copies a composite with one part replaced, making synonyms of every part.',
  weight: 5,
  freshIds: freshIdOf,

  check({ module }, { instructionToInsertBefore, freshId, compositeId, objectId, index }) {
    const placement = checkPlacement(module, instructionToInsertBefore, freshId, [compositeId, objectId]);
    if (placement.refusal !== undefined) return placement;
    const type = module.typeOf(compositeId);
    const partType = index.length > 0 ? typeAtPath(module, type, index) : 0;
    if (partType === 0) return refuse('no-such-part');
    if (partType !== module.typeOf(objectId) || isPointerType(module, partType)) return refuse('wrong-type');
    const instruction = new Instruction(Op.CompositeInsert, type, freshId, [objectId, compositeId, ...index]);
    return acceptInsertion(module, placement.plan, instruction);
  },

  apply(context, { anchor, instruction }, { freshId, compositeId, objectId, index, allowDecorated }) {
    const { module, edit, facts } = context;
    edit.insertBefore(anchor, instruction);
    if (facts.isDead(anchor.block)) return;
    if (canMakeSynonymOf(context, compositeId, allowDecorated)) {
      for (const path of pathsBeside(module, instruction.typeId, index))
        facts.synonyms.add(datum(freshId, path), datum(compositeId, path));
    }
    if (canMakeSynonymOf(context, objectId, allowDecorated)) facts.synonyms.add(datum(objectId), datum(freshId, index));
  },

  propose(proposer) {
    const { module, choose, fresh } = proposer;
    const site = drawSynonymSite(proposer, (type) => isSmallData(module, type, 8));
    if (!site) return undefined;
    const index: number[] = [];
    let type = site.type;
    do {
      const holder = drawHolder(proposer, type);
      const places = choose.permutation(elementCountOf(module, holder));
      const place = places.find((at) => elementTypeOf(module, holder, at) === type);
      if (place === undefined) return undefined;
      index.unshift(place);
      type = holder;
    } while (isSmallData(module, type, 8) && choose.chance(0.4));
    const { supply } = proposer;
    const blank = choose.chance(0.3) && (choose.chance(0.1) ? supply.null(type) : supply.undef(type));
    return {
      instructionToInsertBefore: descriptorOf(site.anchor),
      freshId: fresh(),
      compositeId: blank || drawFiller(proposer, type, site.anchor),
      objectId: site.id,
      index,
      allowDecorated: needsDecorated(proposer, site.id),
    };
  },

  followUp: (proposer, { freshId, index }) => usePart(proposer, freshId, [index]),
});

/** The paths to the largest parts that do not hold the part at `path`. */
function pathsBeside(module: Module, compositeType: Id, path: readonly number[]): number[][] {
  const paths: number[][] = [];
  let type = compositeType;
  for (const [depth, index] of path.entries()) {
    const count = elementCountOf(module, type);
    for (let other = 0; other < count; other++) if (other !== index) paths.push([...path.slice(0, depth), other]);
    type = elementTypeOf(module, type, index);
  }
  return paths;
}
