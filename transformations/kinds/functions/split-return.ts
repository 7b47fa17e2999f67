import type { Block } from '../../../spirv/block.ts';
import { isDebugInstruction } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { isReturn } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor } from '../../engine/descriptors.ts';
import { idsBelowPhis } from '../../shared/graph/block-copies.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { needsReconvergence } from '../../shared/graph/convergence.ts';
import { addDeadBlockAfter } from '../../shared/graph/enabling-steps.ts';
import { phisHideNegativeIndex, phiValueFrom } from '../../shared/graph/phi-values.ts';
import { inheritFactsAndDecorations } from './cloning.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/** A proposer copies no longer a block. */
const LONGEST_TAIL = 40;
const RETURNS: readonly Op[] = [Op.Return, Op.ReturnValue];

/**
 * Turns a branch to a block that returns into an early return, by copying that block in place of the branch.
 *
 * Meaning is preserved: the copy does what the block would have done along this edge, and nothing from there on
 * depends on which invocations run it together.
 */
export const splitReturn = defineTransformation({
  kind: 'split_return',
  summary: 'Replaces a branch to a returning block by a copy of that block.',
  weight: 4,
  freshIds: idsIn,

  check(context, message) {
    const block = context.module.block(message.blockId);
    if (!block) return refuse('no-such-block');
    const refusal = splitRefusal(block) ?? idRefusal(context, message, 0, idsBelowPhis(block.successors[0]));
    return refusal ? refuse(refusal) : accept(block);
  },

  apply(context, block, message) {
    const { module, edit } = context;
    const [tail] = block.successors;
    const copies = new FreshIds(context, message).renaming(idsBelowPhis(tail));
    const incoming = new Map(tail.phis.map((phi) => [phi.id, phiValueFrom(phi, block.id)]));
    const rename = (id: Id): Id => copies.get(id) ?? incoming.get(id) ?? id;
    edit.remove(block.terminator);
    for (const at of tail.body.toArray())
      if (at.opcode !== Op.Phi && !isDebugInstruction(module, at)) edit.append(block, at.copy(rename(at.id), rename));
    inheritFactsAndDecorations(context, copies);
    edit.removePhiParent(tail, block.id);
  },

  propose(proposer) {
    const { sites, choose, fresh } = proposer;
    let block: Block | undefined;
    sites.withOpcode(RETURNS, ({ block: tail }) => {
      block =
        tail.body.size <= LONGEST_TAIL ? choose.find(tail.predecessors, (from) => !splitRefusal(from)) : undefined;
      return block;
    });
    const last = !block && choose.chance(0.3) && sites.withOpcode(RETURNS, (at) => at.block.isReachable);
    if (last) block = addDeadBlockAfter(proposer, last.block);
    return block && { blockId: block.id, resultIdMap: pairsFor(idsBelowPhis(block.successors[0]), fresh) };
  },

  followUp({ module, recommend }, { blockId }) {
    recommend(['inline_function', 'merge_function_returns'], module.block(blockId)?.fn.calls[0]?.block?.id ?? blockId);
  },
});

function splitRefusal(block: Block): string | undefined {
  const [tail] = block.successors;
  if (!endsInPlainBranch(block) || !isReturn(tail.terminator.opcode)) return 'does-not-branch-to-a-return';
  if (!block.isReachable || block.fn.constructs.isInAnyContinue(block)) return 'cannot-return-from-here';
  const others = tail.predecessors.filter((from) => from !== block);
  // The tail may gain a dominator, which has to come before it. A merge block may be left with no edge at all.
  if (others.some(({ index }) => index > tail.index)) return 'breaks-block-order';
  if (others.length === 0 && (!tail.mergeOf || tail.phis.length > 0)) return 'tail-needs-the-edge';
  if (phisHideNegativeIndex(tail)) return 'negative-constant-index';
  return needsReconvergence(tail) || block.fn.module.hasUnknownOpcodes ? 'tail-is-convergent' : undefined;
}
