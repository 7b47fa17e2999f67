import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { copyInstruction, idsBelowPhis } from '../../shared/graph/block-copies.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { needsReconvergence } from '../../shared/graph/convergence.ts';
import { wrapWorkInLoop } from '../../shared/graph/enabling-steps.ts';
import { isUsedIn } from '../../shared/graph/new-edges.ts';
import { passesFreely } from '../../shared/graph/phi-passage.ts';
import { phisHideNegativeIndex, phiValueFrom } from '../../shared/graph/phi-values.ts';
import { blocksFollowDominators, isSpareEdge } from '../../shared/graph/removed-edges.ts';
import { breakTargetsOf, continueTargetFor } from '../../shared/graph/structured-exits.ts';

const MAX_COPIED = 40;

/**
 * Ends a block with a copy of the merge block that it branches to, where that returns, kills, breaks or continues.
 * This gives early returns and breaks, and once every predecessor has a copy the merge block is unreachable.
 *
 * Meaning is preserved: the same instructions run next, with the values that the OpPhis would have taken.
 */
export const copyTailIntoPredecessor = defineTransformation({
  kind: 'copy_tail_into_predecessor',
  summary: 'Ends a block with a copy of the merge block that it branches to.',
  weight: 6,
  freshIds: ({ originalIdToCopyId }) => secondsOf(originalIdToCopyId),

  check(context, { predecessorId, originalIdToCopyId }) {
    const { module, edit } = context;
    const from = module.block(predecessorId);
    const tail = from && copyableTailOf(from);
    if (!from || !tail) return refuse('no-tail-to-copy');
    if (phisHideNegativeIndex(tail)) return refuse('negative-constant-index');
    const ids = new IdMap(context, originalIdToCopyId);
    const claimed: Id[] = [];
    if (!ids.covers(idsBelowPhis(tail), claimed)) return refuse('too-few-ids');
    if (!module.areFresh(claimed)) return refuse('id-in-use');
    const keepsOrder =
      isSpareEdge(from) ||
      module.journal.trial(() => {
        edit.rewrite(from.terminator, tail.terminator.opcode, tail.terminator.operands);
        return blocksFollowDominators(from.fn);
      });
    if (!keepsOrder) return refuse('breaks-dominance');
    return accept(
      { from, tail, ids },
      !context.facts.isDead(from) && needsReconvergence(tail) && 'splits-convergent-work',
    );
  },

  apply(context, { from, tail, ids }) {
    const { module, edit, facts } = context;
    const rename = (id: Id): Id => {
      const definition = module.definition(id);
      if (definition?.block !== tail) return id;
      return definition.opcode === Op.Phi ? phiValueFrom(definition, from.id) : ids.idFor(id);
    };
    edit.remove(from.terminator);
    for (let at = tail.body.first; at; at = at.next)
      if (at.opcode !== Op.Phi) copyInstruction(context, at, rename, from);
    for (const phi of tail.successors[0]?.phis ?? [])
      edit.appendOperands(phi, rename(phiValueFrom(phi, tail.id)), from.id);
    edit.removePhiParent(tail, from.id);
    if (tail.predecessors.length > 0) return;
    for (const phi of tail.phis) edit.rewrite(phi, Op.Undef, []);
    facts.markDead(tail);
  },

  propose(proposer) {
    const { sites, choose, fresh } = proposer;
    const suits = (at: Block): boolean => {
      const [tail] = at.successors;
      return tail.body.size <= MAX_COPIED && copyableTailOf(at) !== undefined && !needsReconvergence(tail);
    };
    let from: Block | undefined;
    sites.withOpcode([Op.SelectionMerge, Op.LoopMerge], ({ block }) => {
      from = choose.find(block.mergeBlock?.predecessors ?? [], suits);
      return from;
    });
    if (!from) {
      const exit = sites.withOpcode(
        [Op.Return, Op.ReturnValue, Op.Kill],
        ({ block }) => block.isReachable && !needsReconvergence(block),
      );
      from = exit && wrapWorkInLoop(proposer, exit.block);
    }
    return from && copyInto(from, fresh);
  },

  followUp({ module, choose, take, fresh }, { predecessorId }) {
    const from = module.block(predecessorId) as Block;
    const tail = from.fn.constructs.headerOf(from)?.mergeBlock;
    if (!tail || tail.body.size > MAX_COPIED || choose.chance(0.3)) return;
    for (const other of tail.predecessors.slice(0, 4)) {
      if (copyableTailOf(other)) take('copy_tail_into_predecessor', copyInto(other, fresh));
    }
  },
});

function copyInto(from: Block, fresh: () => Id): Messages['copy_tail_into_predecessor'] {
  return { predecessorId: from.id, originalIdToCopyId: pairsFor(idsBelowPhis(from.successors[0]), fresh) };
}

function copyableTailOf(from: Block): Block | undefined {
  const { module } = from.fn;
  const [tail] = from.successors;
  if (!endsInPlainBranch(from) || !tail.mergeOf || tail.merge || !from.isReachable || !module.isShader)
    return undefined;
  const [next] = tail.successors;
  if (next) {
    const isExit = next === continueTargetFor(from) || breakTargetsOf(from, true).includes(next);
    if (!isExit || next === tail || tail.terminator.opcode !== Op.Branch) return undefined;
  }
  const isElsewhere = (site: Block): boolean => site !== tail;
  for (let at = tail.body.first; at; at = at.next) {
    if (at.id !== 0 && isUsedIn(module, at.id, isElsewhere)) return undefined;
    if (at.opcode === Op.Phi && !passesFreely(module, at)) return undefined;
  }
  return tail;
}
