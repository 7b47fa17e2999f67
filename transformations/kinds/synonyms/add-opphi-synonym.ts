import type { Block } from '../../../spirv/block.ts';
import { Capability, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  containsType,
  holdsStorageOnlyType,
  isCompositeType,
  isPlainData,
  isScalarType,
  pointeeOf,
  storageClassOf,
} from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';
import { addCopyBefore, drawSynonymSite, useSynonym } from '../../shared/values/use-synonyms.ts';

/** Adds an OpPhi that takes a synonym of one value from each predecessor, and so is one more synonym of it. */
export const addOpPhiSynonym = defineTransformation({
  kind: 'add_opphi_synonym',
  summary: 'Adds an OpPhi that merges synonyms of one value.',
  weight: 5,
  freshIds: freshIdOf,

  check({ module, facts }, { blockId, predToId, freshId }) {
    const block = module.block(blockId);
    if (!block) return refuse('no-such-block');
    if (facts.isDead(block)) return refuse('dead-block');
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const { predecessors } = block;
    const ids = mapOfPairs(predToId);
    if (
      predecessors.length === 0 ||
      predecessors.length !== predToId.length ||
      predecessors.some(({ id }) => !ids.has(id))
    )
      return refuse('wrong-predecessors');
    const first = predToId[0].second;
    const type = module.typeOf(first);
    if (!mayMerge(module, type)) return refuse('type-cannot-merge');
    for (const predecessor of predecessors) {
      const id = ids.get(predecessor.id) as Id;
      if (module.typeOf(id) !== type) return refuse('wrong-type');
      if (id !== first && !facts.synonyms.areSynonymous(datum(id), datum(first))) return refuse('not-synonyms');
      if (!isValueBefore(module, id, predecessor.terminator)) return refuse('operand-not-available');
    }
    const operands = flatMapped(predToId, (pair) => [pair.second, pair.first]);
    return accept(
      { block, phi: new Instruction(Op.Phi, type, freshId, operands) },
      !isPlainData(module, type) && 'not-plain-data',
    );
  },

  apply({ edit, facts }, { block, phi }, { predToId, freshId }) {
    edit.prepend(block, phi);
    const first = predToId[0].second;
    const isCertain = predToId.every(({ second }) => facts.synonyms.areCertainlyEqual(first, second));
    if (!facts.isIrrelevant(first)) facts.synonyms.add(datum(freshId), datum(first), isCertain);
  },

  propose(proposer) {
    const { module, facts, choose, fresh } = proposer;
    const site = drawSynonymSite(proposer, (type) => isPlainData(module, type), true);
    if (!site) return undefined;
    // The value is available on every edge into the blocks between its definition and its use.
    const home = module.definition(site.id)?.block;
    const { dominators } = site.user.block.fn;
    const between: Block[] = [];
    for (
      let at: Block | undefined = site.user.block;
      at && at !== home && between.length < 6;
      at = dominators.parentOf(at)
    ) {
      if (at.index > 0 && !facts.isDead(at)) between.push(at);
    }
    const block = choose.find(between, ({ predecessors }) => predecessors.length > 1) ?? choose.pick(between);
    if (!block) return undefined;
    const predToId = block.predecessors.map((from) => ({
      first: from.id,
      second: synonymAtEnd(proposer, site.id, from),
    }));
    return { blockId: block.id, predToId, freshId: fresh() };
  },

  followUp: (proposer, { freshId }) => useSynonym(proposer, freshId),
});

function mayMerge(module: Module, type: Id): boolean {
  if (isScalarType(module, type) || isCompositeType(module, type)) return !holdsStorageOnlyType(module, type);
  const storageClass = storageClassOf(module, type);
  return (
    module.declares(Capability.VariablePointers) &&
    (storageClass === StorageClass.Workgroup || storageClass === StorageClass.StorageBuffer) &&
    !containsType(module, pointeeOf(module, type), ({ opcode }) => opcode === Op.TypeMatrix)
  );
}

/** A synonym of `id` at the end of the block: a known one, a new copy, or the id itself. */
function synonymAtEnd(proposer: Proposer, id: Id, block: Block): Id {
  const { module, facts, choose } = proposer;
  const known = choose.find(
    facts.synonyms.idsEqualTo(id),
    (other) =>
      other !== id &&
      module.typeOf(other) === module.typeOf(id) &&
      facts.synonyms.areCertainlyEqual(id, other) &&
      isValueBefore(module, other, block.terminator),
    6,
  );
  if (known !== undefined || choose.chance()) return known ?? id;
  return addCopyBefore(proposer, id, block.end) || id;
}
