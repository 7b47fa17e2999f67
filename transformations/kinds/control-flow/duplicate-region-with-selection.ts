import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, selectionMerge, value } from '../../../spirv/build.ts';
import { cloneWithLineIds, renumberLines } from '../../../spirv/debug/line-ids.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isFixedConstant } from '../../../spirv/opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { definitionsIn, idsOf, sizeOfBlocks } from '../../shared/graph/block-copies.ts';
import { holdsConvergentWork } from '../../shared/graph/convergence.ts';
import { passesFreely } from '../../shared/graph/phi-passage.ts';
import { drawRegion, isClosed } from '../../shared/graph/regions.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { isConditionBefore } from '../../shared/values/usable-values.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';
import { checkDuplicable, type Duplicable } from './duplicable-regions.ts';

type Message = Messages['duplicate_region_with_selection'];

interface Plan extends Duplicable {
  readonly labels: IdMap;
  readonly results: IdMap;
  readonly phis: IdMap;
}

const MAX_COPIED = 200;

/**
 * Turns a single-entry, single-exit region into `if (condition) region else copy`, with OpPhis for its values.
 *
 * Meaning is preserved: both sides do the same. Work that invocations must do together needs a constant condition.
 */
export const duplicateRegionWithSelection = defineTransformation({
  kind: 'duplicate_region_with_selection',
  summary: 'Runs a region or a copy of it, depending on a condition.',
  weight: 5,
  freshIds: (message) => [
    message.newEntryFreshId,
    message.mergeLabelFreshId,
    ...secondsOf(message.originalLabelToDuplicateLabel),
    ...secondsOf(message.originalIdToDuplicateId),
    ...secondsOf(message.originalIdToPhiId),
  ],

  check(context, message) {
    const { module } = context;
    const { conditionId, faithfulCopy = false } = message;
    const regionVerdict = checkDuplicable(module, message.entryBlockId, message.exitBlockId, faithfulCopy);
    if (regionVerdict.refusal !== undefined) return regionVerdict;
    const region = regionVerdict.plan;
    if (!isConditionBefore(module, conditionId, region.entry.first)) return refuse('wrong-condition');
    const plan = {
      labels: new IdMap(context, message.originalLabelToDuplicateLabel),
      results: new IdMap(context, message.originalIdToDuplicateId),
      phis: new IdMap(context, message.originalIdToPhiId),
      ...region,
    };
    const claimed = [message.newEntryFreshId, message.mergeLabelFreshId];
    const isCovered =
      plan.labels.covers(idsOf(region.blocks), claimed) &&
      plan.results.covers(idsOf(definitionsIn(region.blocks)), claimed) &&
      plan.phis.covers(idsOf(region.merged), claimed);
    if (!isCovered) return refuse('too-few-ids');
    if (!module.areFresh(claimed)) return refuse('id-in-use');
    if (!faithfulCopy && mapsForeignId(module, plan)) return refuse('maps-an-id-outside-the-region');
    return accept(plan, hazardOf(context, region, conditionId, faithfulCopy));
  },

  apply(context, plan, message) {
    const { edit } = context;
    const { entry, exit, blocks, merged, labels, results, phis } = plan;
    // Overflow ids are drawn in this order.
    for (const block of blocks) {
      labels.idFor(block.id);
      for (const definition of definitionsIn([block])) {
        results.idFor(definition.id);
        if (merged.has(definition)) phis.idFor(definition.id);
      }
    }
    const [before] = entry.predecessors;
    edit.reserveId(message.newEntryFreshId);
    edit.retarget(before, entry.id, message.newEntryFreshId);
    edit.renamePhiParent(entry, before.id, message.newEntryFreshId);
    const merge = edit.splitBefore(exit.terminator, message.mergeLabelFreshId);
    edit.append(exit, branch(merge.id));
    const exitCopy = copyRegion(context, plan, message);
    edit.moveBlock(merge, exit.fn, exitCopy.index);
    mergeValues(context, plan, merge, message);
    renumberLines(edit, merge.terminator);
    const header = edit.insertBlockBefore(entry, message.newEntryFreshId);
    edit.append(header, selectionMerge(merge.id));
    edit.append(header, branchIf(message.conditionId, entry.id, labels.idFor(entry.id)));
  },

  propose(proposer) {
    const { context, module, sites, choose, supply, fresh, room, portable } = proposer;
    const drawn = drawRegion(
      proposer,
      (region) => isClosed(region) && sizeOfBlocks(region.blocks) <= Math.min(MAX_COPIED, room()),
    );
    const faithfulCopy = !portable && choose.chance(0.8);
    const region = drawn && checkDuplicable(module, drawn.first.id, drawn.last.id, faithfulCopy).plan;
    if (!region) return undefined;
    // spirv-fuzz orders the OpPhis of different blocks by heap address.
    if (portable && new Set([...region.merged].map(({ block }) => block)).size > 1) return undefined;
    const mayDiverge = !someBlock(region, holdsConvergentWork);
    const isUsable = ({ id }: Instruction): boolean => !conditionHazard(context, region, id);
    const computed =
      mayDiverge && choose.chance(0.7) && sites.valueOfType(supply.boolType(), region.entry.first, isUsable);
    return {
      newEntryFreshId: fresh(),
      conditionId: computed ? computed.id : supply.bool(choose.chance(), mayDiverge && choose.chance()),
      mergeLabelFreshId: fresh(),
      entryBlockId: region.entry.id,
      exitBlockId: region.exit.id,
      originalLabelToDuplicateLabel: pairsFor(idsOf(region.blocks), fresh),
      originalIdToDuplicateId: pairsFor(idsOf(definitionsIn(region.blocks)), fresh),
      originalIdToPhiId: pairsFor(idsOf(region.merged), fresh),
      faithfulCopy,
    };
  },
});

function someBlock({ blocks }: Duplicable, test: (block: Block) => boolean): boolean {
  return [...blocks].some(test);
}

/** Where spirv-fuzz's maps hold an id that the region only uses, it renames that use to an id that nothing defines. */
function mapsForeignId(module: Module, { blocks, exit, merged, labels, results, phis }: Plan): boolean {
  const isMisnamed = (id: Id): boolean => {
    const definition = module.definition(id);
    if (!blocks.has(definition?.block as Block)) return results.has(id) || labels.has(id);
    return definition?.opcode === Op.Label && results.has(id);
  };
  for (const { body } of blocks) {
    for (let at = body.first; at && at !== exit.terminator; at = at.next) {
      const { opcode, operands } = at;
      // The parent in a leading OpPhi is renamed before the copy is made.
      const slots = opcode === Op.Phi && operands.length === 2 ? [0] : at.idSlots;
      if (isMisnamed(at.typeId) || slots.some((slot) => isMisnamed(operands[slot]))) return true;
    }
  }
  const { opcode, operands } = exit.terminator;
  const tested = (opcode === Op.ReturnValue || opcode === Op.BranchConditional) && module.definition(operands[0]);
  return Boolean(tested && phis.has(tested.id) && !merged.has(tested));
}

function conditionHazard({ module, facts }: Context, region: Duplicable, condition: Id): string | undefined {
  if (facts.isDead(region.entry)) return undefined;
  if (!isSurelyDefined(module, condition)) return 'condition-may-be-undefined';
  const isUniform = isFixedConstant(module.opcodeOf(condition)) && !facts.isIrrelevant(condition);
  return !isUniform && someBlock(region, holdsConvergentWork) ? 'splits-convergent-work' : undefined;
}

function hazardOf(context: Context, region: Duplicable, condition: Id, isFaithful: boolean): string | undefined {
  const { module } = context;
  if (![...region.merged].every((definition) => passesFreely(module, definition))) return 'phi-of-unusual-type';
  if (!isFaithful && definitionsIn(region.blocks).some(({ id }) => isDecorated(module, id))) return 'drops-decorations';
  return conditionHazard(context, region, condition);
}

/** Lays the copy out after the merge block, and answers the copy of the exit block. */
function copyRegion({ module, edit, facts }: Context, plan: Plan, { faithfulCopy }: Message): Block {
  const { exit, blocks, labels, results } = plan;
  const rename = (id: Id): Id => {
    const definition = module.definition(id);
    if (!blocks.has(definition?.block as Block)) return id;
    return (definition?.opcode === Op.Label ? labels : results).idFor(id);
  };
  let previous = exit.successors[0];
  for (const block of blocks) {
    previous = edit.insertBlockAfter(previous, labels.idFor(block.id));
    for (let at = block.body.first; at; at = at.next) {
      const copy = edit.append(previous, cloneWithLineIds(edit, at, at.id && rename(at.id), rename));
      if (faithfulCopy && at.id !== 0) edit.copyDecorations(at.id, copy.id);
    }
    if (faithfulCopy && facts.isDead(block)) facts.markDead(previous);
  }
  return module.block(labels.idFor(exit.id)) as Block;
}

function mergeValues({ edit }: Context, plan: Plan, merge: Block, { faithfulCopy }: Message): void {
  const { exit, blocks, merged, labels, results, phis } = plan;
  for (const { id, typeId } of merged) {
    const phi = phis.idFor(id);
    // spirv-fuzz moves names and decorations to the OpPhi too.
    edit.replaceUses(id, phi, ({ block }) => (block ? !blocks.has(block) : !faithfulCopy));
    edit.insertBefore(
      merge.terminator,
      value(Op.Phi, typeId, phi, id, exit.id, results.idFor(id), labels.idFor(exit.id)),
    );
    if (faithfulCopy) passOnNonUniform(edit, id, phi);
  }
}
