import type { Messages } from '../../../proto/messages.generated.ts';
import { instructionDominates } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import { componentCountOf, componentTypeOf, findVectorType, isPlainData } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';
import {
  drawSynonymSite,
  elementPaths,
  needsDecorated,
  usePart,
  useSynonym,
} from '../../shared/values/use-synonyms.ts';
import { USUAL_CLASS_LIMIT } from './compute-data-synonym-fact-closure.ts';

/** Shuffles two available vectors. Each defined lane becomes a synonym of its source. Nothing uses the result yet. */
export const vectorShuffle = defineTransformation({
  kind: 'vector_shuffle',
  summary: 'Shuffles two vectors, making a synonym of each lane.',
  weight: 4,
  freshIds: freshIdOf,

  check({ module }, { instructionToInsertBefore, freshId, vector1, vector2, component }) {
    const placement = checkPlacement(module, instructionToInsertBefore, freshId, []);
    if (placement.refusal !== undefined) return placement;
    const anchor = placement.plan;
    for (const id of [vector1, vector2]) {
      const vector = module.definition(id);
      if (!vector || module.opcodeOf(vector.typeId) !== Op.TypeVector) return refuse('not-a-vector');
      // Unlike the other kinds, this one also takes an earlier value of an unreachable block.
      const isAvailable = vector.block
        ? vector !== anchor && instructionDominates(vector, anchor)
        : isValueBefore(module, id, anchor);
      if (!isAvailable) return refuse('operand-not-available');
    }
    const [first, second] = [module.typeOf(vector1), module.typeOf(vector2)];
    const scalar = componentTypeOf(module, first);
    if (scalar !== componentTypeOf(module, second)) return refuse('wrong-type');
    const laneCount = componentCountOf(module, first) + componentCountOf(module, second);
    if (component.some((lane) => lane >= laneCount && lane !== UNDEFINED_LANE)) return refuse('no-such-lane');
    const type = findVectorType(module, scalar, component.length);
    if (type === 0) return refuse('type-not-declared');
    const instruction = new Instruction(Op.VectorShuffle, type, freshId, [vector1, vector2, ...component]);
    return acceptInsertion(module, anchor, instruction);
  },

  apply(context, { anchor, instruction }, { freshId, vector1, vector2, component, allowDecorated }) {
    const { module, edit, facts } = context;
    edit.insertBefore(anchor, instruction);
    if (facts.isDead(anchor.block)) return;
    const firstCount = componentCountOf(module, module.typeOf(vector1));
    for (const [at, lane] of component.entries()) {
      const source = lane < firstCount ? datum(vector1, [lane]) : datum(vector2, [lane - firstCount]);
      if (lane !== UNDEFINED_LANE && canMakeSynonymOf(context, source.object, allowDecorated))
        facts.synonyms.add(datum(freshId, [at]), source);
    }
  },

  propose(proposer) {
    const { module, choose, sites, supply, fresh } = proposer;
    const site = drawSynonymSite(
      proposer,
      (type) => module.opcodeOf(type) === Op.TypeVector && isPlainData(module, type),
    );
    if (!site) return undefined;
    const scalar = componentTypeOf(module, site.type);
    const other =
      sites.valueBefore(site.anchor, ({ typeId }) => typeId !== scalar && componentTypeOf(module, typeId) === scalar)
        ?.id ?? site.id;
    const [vector1, vector2] = choose.shuffled([site.id, other]);
    const [ownCount, otherCount] = [site.type, module.typeOf(other)].map((type) => componentCountOf(module, type));
    const offset = vector1 === site.id ? 0 : otherCount;
    const kept = choose.permutation(ownCount).slice(0, choose.chance(0.7) ? ownCount : choose.between(1, ownCount));
    const component = kept.map((lane) => lane + offset);
    while (component.length < 2 || (component.length < 4 && choose.chance())) {
      const lane = choose.chance(0.3) ? UNDEFINED_LANE : choose.below(ownCount + otherCount);
      component.splice(choose.below(component.length + 1), 0, lane);
    }
    supply.vectorType(scalar, component.length);
    return {
      instructionToInsertBefore: descriptorOf(site.anchor),
      freshId: fresh(),
      vector1,
      vector2,
      component,
      allowDecorated: needsDecorated(proposer, site.id),
    };
  },

  followUp(proposer, message) {
    if (!unshuffle(proposer, message)) usePart(proposer, message.freshId, elementPaths(message.component.length));
  },
});

/** Shuffles the lanes of one source back into their order, and uses the result in its place. */
function unshuffle(proposer: Proposer, message: Messages['vector_shuffle']): boolean {
  const { module, take, declare, choose } = proposer;
  const { freshId, vector1, vector2, component } = message;
  const firstCount = componentCountOf(module, module.typeOf(vector1));
  for (const [source, offset] of [
    [vector1, 0],
    [vector2, firstCount],
  ]) {
    const lanes = times(componentCountOf(module, module.typeOf(source)), (lane) => component.indexOf(lane + offset));
    if (lanes.includes(-1)) continue;
    const restored = declare('vector_shuffle', {
      instructionToInsertBefore: descriptorOf(module.definition(freshId)?.next as Instruction),
      vector1: freshId,
      vector2: freshId,
      component: lanes.map((lane) => (choose.chance(0.2) ? lane + component.length : lane)),
    });
    return (
      restored !== 0 &&
      take('compute_data_synonym_fact_closure', { maximumEquivalenceClassSize: USUAL_CLASS_LIMIT }) &&
      useSynonym(proposer, restored)
    );
  }
  return false;
}
