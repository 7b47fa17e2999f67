import { Op } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  componentCountOf,
  componentTypeOf,
  elementCountOf,
  elementTypeOf,
  isCompositeType,
  isScalarType,
  isSmallData,
} from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import {
  drawFiller,
  drawSynonymSite,
  elementPaths,
  needsDecorated,
  usePart,
} from '../../shared/values/use-synonyms.ts';

/** Builds a composite from available values, each of which becomes a synonym of its part. Nothing uses it yet. */
export const compositeConstruct = defineTransformation({
  kind: 'composite_construct',
  summary: 'Builds a composite whose parts are synonyms of the values put in.',
  weight: 6,
  freshIds: freshIdOf,

  check({ module }, { compositeTypeId, component, instructionToInsertBefore, freshId }) {
    const placement = checkPlacement(module, instructionToInsertBefore, freshId, component);
    if (placement.refusal !== undefined) return placement;
    if (!isCompositeType(module, compositeTypeId)) return refuse('not-a-composite-type');
    if (!makeUp(module, component, compositeTypeId)) return refuse('wrong-components');
    const instruction = new Instruction(Op.CompositeConstruct, compositeTypeId, freshId, component);
    return acceptInsertion(module, placement.plan, instruction);
  },

  apply(context, { anchor, instruction }, { compositeTypeId, component, freshId, allowDecorated }) {
    const { module, edit, facts } = context;
    edit.insertBefore(anchor, instruction);
    if (facts.isDead(anchor.block)) return;
    const isVector = module.opcodeOf(compositeTypeId) === Op.TypeVector;
    let position = 0;
    for (const id of component) {
      const lanes = isVector ? componentCountOf(module, module.typeOf(id)) : 1;
      if (canMakeSynonymOf(context, id, allowDecorated)) {
        for (let lane = 0; lane < lanes; lane++)
          facts.synonyms.add(lanes > 1 ? datum(id, [lane]) : datum(id), datum(freshId, [position + lane]));
      }
      position += lanes;
    }
  },

  propose(proposer) {
    const { module, choose, fresh } = proposer;
    const site = drawSynonymSite(proposer, (type) => isSmallData(module, type, 8));
    const compositeTypeId = site ? drawHolder(proposer, site.type) : 0;
    if (!site || compositeTypeId === 0) return undefined;
    const types = times(elementCountOf(module, compositeTypeId), (at) => elementTypeOf(module, compositeTypeId, at));
    const place = choose.find(choose.permutation(types.length), (at) => types[at] === site.type) as number;
    const component = types.map((type, at) => (at === place ? site.id : drawFiller(proposer, type, site.anchor)));
    if (module.opcodeOf(compositeTypeId) === Op.TypeVector && types.length - place > 2) {
      // Let a shorter vector fill the lanes after the value.
      const tailType = module.findGlobal(Op.TypeVector, 0, [site.type, types.length - place - 1]);
      const tail = tailType !== 0 && proposer.sites.valueOfType(tailType, site.anchor);
      if (tail) component.splice(place + 1, types.length, tail.id);
    }
    return {
      compositeTypeId,
      component,
      instructionToInsertBefore: descriptorOf(site.anchor),
      freshId: fresh(),
      allowDecorated: needsDecorated(proposer, site.id),
    };
  },

  followUp(proposer, { freshId, compositeTypeId }) {
    usePart(proposer, freshId, elementPaths(elementCountOf(proposer.module, compositeTypeId)));
  },
});

function makeUp(module: Module, parts: readonly Id[], type: Id): boolean {
  const count = elementCountOf(module, type);
  if (module.opcodeOf(type) === Op.TypeVector) {
    const types = parts.map((id) => module.typeOf(id));
    return (
      parts.length > 1 &&
      types.every((part) => componentTypeOf(module, part) === componentTypeOf(module, type)) &&
      types.reduce((sum, part) => sum + componentCountOf(module, part), 0) === count
    );
  }
  const isSized = count > 0 || module.opcodeOf(type) === Op.TypeStruct;
  return (
    isSized && parts.length === count && parts.every((id, at) => module.typeOf(id) === elementTypeOf(module, type, at))
  );
}

/** A small composite type with an element of `type`: one that the module has, or a new one. */
export function drawHolder({ module, choose, supply, sites }: Proposer, type: Id): Id {
  const known = choose.find(
    module.usersOf(type),
    ({ id }) => isCompositeType(module, id) && elementCountOf(module, id) <= 8 && isSmallData(module, id, 16),
    6,
  );
  if (known && choose.chance(0.6)) return known.id;
  if (choose.chance()) {
    if (isScalarType(module, type)) return supply.vectorType(type, choose.between(2, 4));
    const isColumn =
      module.opcodeOf(type) === Op.TypeVector && module.opcodeOf(componentTypeOf(module, type)) === Op.TypeFloat;
    if (isColumn && module.isShader) return supply.matrixType(type, choose.between(2, 4));
  }
  if (choose.chance()) return supply.arrayType(type, choose.between(1, 3));
  const other = sites.type([Op.TypeBool, Op.TypeFloat, Op.TypeVector, Op.TypeArray, Op.TypeStruct], (candidate) =>
    isSmallData(module, candidate, 6),
  );
  return supply.structType(other !== 0 && choose.chance(0.8) ? choose.shuffled([type, other]) : [type]);
}
