import { firstInsertionPoint, isAvailableAtUse, isAvailableBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { cloneWithLineIds } from '../../../spirv/debug/line-ids.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { hasVariablePointers, isPointerType } from '../../../spirv/types.ts';
import { isMovableOpcode } from '../../compat/movable-opcodes.ts';
import { inHashOrder } from '../../compat/peer-order.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { splitAt } from '../../shared/graph/enabling-steps.ts';
import { isUsedIn } from '../../shared/graph/new-edges.ts';
import { Passage, passageOf } from '../../shared/graph/phi-passage.ts';
import { hasOperationDecoration } from '../../shared/values/value-decorations.ts';

interface Propagation {
  readonly moved: Instruction;
  /** The successors that get a copy. */
  readonly targets: readonly Block[];
  /** The merge block in which the copies meet again, if they do. */
  readonly join: Block | undefined;
}

/**
 * Takes the last pure instruction of a block that has no use in it, and computes it at the start of each successor
 * instead. Where the copies meet in a merge block, an OpPhi merges them. Each use takes the one that reaches it.
 *
 * Meaning is preserved: the copies have the same operands, and one of them runs before each use.
 */
export const propagateInstructionDown = defineTransformation({
  kind: 'propagate_instruction_down',
  summary: 'Moves an instruction into the successors of its block.',
  weight: 4,
  freshIds: ({ phiFreshId, successorIdToFreshId }) => [phiFreshId, ...secondsOf(successorIdToFreshId)],

  check(context, { blockId, phiFreshId, successorIdToFreshId }) {
    const { module } = context;
    const block = module.block(blockId);
    const propagation = block && findPropagation(module, block);
    if (!propagation) return refuse('nothing-to-move');
    const { moved, targets, join } = propagation;
    const ids = new IdMap(context, successorIdToFreshId);
    if (!ids.covers(idsOf(targets), [])) return refuse('too-few-ids');
    if (!module.areFresh([phiFreshId, ...mapOfPairs(successorIdToFreshId).values()])) return refuse('id-in-use');
    const passage = join ? passageOf(module, moved) : Passage.Free;
    if (passage === Passage.Barred || (join && hasOperationDecoration(module, moved.id))) {
      return refuse('value-cannot-pass-a-phi');
    }
    const plan = { ids, ...propagation };
    if (passage === Passage.Doubtful) return accept(plan, 'phi-of-unusual-type');
    const runsMoreOften = targets.some((target) => target.predecessors.length > 1);
    return accept(plan, runsMoreOften && (effectsOf(module, moved) & Effect.Partial) !== 0 && 'sinks-past-a-guard');
  },

  apply(context, { moved, targets, join, ids }, { phiFreshId }) {
    const { module, edit } = context;
    const copies = targets.map(
      (target) =>
        edit.insertBefore(firstInsertionPoint(target), cloneWithLineIds(edit, moved, ids.idFor(target.id))).id,
    );
    if (join) {
      const copyIn = (parent: Block): Id => copies[targets.findIndex((at) => at.dominates(parent))];
      const pairs = flatMapped(context.staleLayout.predecessorsOf(join), (parent) => [copyIn(parent), parent.id]);
      copies.push(edit.prepend(join, value(Op.Phi, moved.typeId, phiFreshId, ...pairs)).id);
    }
    for (const id of copies) edit.copyDecorations(moved.id, id);
    passOnFacts(context, moved, copies);
    edit.erase(moved);
    for (const user of module.usersOf(moved.id).slice()) {
      edit.renameOperands(user, (id, slot) =>
        id === moved.id ? (copies.find((copy) => isAvailableAtUse(module, copy, user, slot)) as Id) : id,
      );
    }
  },

  propose(proposer) {
    const { module, sites, fresh, portable } = proposer;
    const find = (at: Block): Propagation | undefined => {
      const propagation = findPropagation(module, at);
      // The order of three or more depends on the C++ library that spirv-fuzz was built with.
      return propagation && (!portable || propagation.targets.length <= 2) ? propagation : undefined;
    };
    let block = sites.block(find);
    if (!block) {
      const last = sites.instruction((at) => isMovableOpcode(at.opcode) && !at.block.isLoopHeader);
      block = last?.next && splitAt(proposer, last.next) && last.block;
    }
    const targets = block && find(block)?.targets.map(({ id }) => id);
    return (
      block && targets && { blockId: block.id, phiFreshId: fresh(), successorIdToFreshId: pairsFor(targets, fresh) }
    );
  },
});

function lastMovable(module: Module, block: Block): Instruction | undefined {
  for (let at = block.body.last; at; at = at.previous) {
    if (isMovableOpcode(at.opcode) && module.usersOf(at.id).every((user) => user.block !== block)) return at;
  }
  return undefined;
}

function findPropagation(module: Module, block: Block): Propagation | undefined {
  const moved = block.successors.length > 0 && lastMovable(module, block);
  if (!moved || !block.isReachable) return undefined;
  const operands = moved.idSlots.map((slot) => moved.operands[slot]);
  const fitting = block.successors.filter(({ first }) => operands.every((id) => isAvailableBefore(module, id, first)));
  const targets = fitting.length > 2 ? inHashOrder(fitting) : fitting.reverse();
  // spirv-fuzz crashes on an instruction that has a name.
  const blocksMove = ({ opcode, block: home }: Instruction): boolean =>
    opcode === Op.Name || (opcode === Op.Phi && targets.includes(home as Block));
  if (targets.length === 0 || module.usersOf(moved.id).some(blocksMove)) return undefined;
  if (operands.some((id) => module.opcodeOf(id) === Op.SampledImage)) return undefined;
  const join = findJoin(module, block, moved, targets);
  const isMissed = (site: Block): boolean => !join?.dominates(site) && !targets.some((at) => at.dominates(site));
  return isUsedIn(module, moved.id, isMissed) ? undefined : { moved, targets, join };
}

function findJoin(module: Module, block: Block, moved: Instruction, targets: readonly Block[]): Block | undefined {
  const join = block.mergeBlock ?? block.fn.constructs.headerOf(block)?.mergeBlock;
  if (!join || !block.dominates(join) || targets.includes(join)) return undefined;
  if (isPointerType(module, moved.typeId) && !hasVariablePointers(module)) return undefined;
  return join.predecessors.every((parent) => targets.some((at) => at.dominates(parent))) ? join : undefined;
}

function passOnFacts({ module, facts }: Context, moved: Instruction, copies: readonly Id[]): void {
  if (facts.isIrrelevant(moved.id)) {
    for (const id of copies) facts.markIrrelevant(id);
    return;
  }
  const relevant = copies.filter((id) => !facts.isIrrelevant(id));
  if (facts.irrelevantPointees.has(moved.id)) for (const id of relevant) facts.markPointeeIrrelevant(id);
  // Two evaluations may differ if they are undefined or relaxed, or once an irrelevant operand is replaced in one.
  const areEqual =
    moved.opcode !== Op.Undef &&
    !isDecorated(module, moved.id) &&
    !moved.idSlots.some((slot) => facts.isIrrelevant(moved.operands[slot]));
  for (const id of relevant) facts.synonyms.add(datum(id), datum(relevant[0]), areEqual);
}
