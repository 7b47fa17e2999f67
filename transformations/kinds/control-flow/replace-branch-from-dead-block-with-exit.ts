import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { blockHolding, edgeCountInto, hasPhiValueFromNowhere } from '../../compat/graph-readings.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { mayKillAnywhere } from '../../shared/calls/stages.ts';
import { killOpcodesOf, mayReturnInPlaceOf } from '../../shared/calls/terminator-wrappers.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { drawDeadBlock } from '../../shared/graph/dead-blocks.ts';
import { edgeRemovalRefusal } from '../../shared/graph/removed-edges.ts';

const EXITS: readonly Op[] = [Op.Unreachable, Op.Return, Op.ReturnValue, Op.Kill, Op.TerminateInvocation];

/**
 * Ends a dead block with a return, OpKill, OpTerminateInvocation or OpUnreachable in place of its branch.
 *
 * Meaning is preserved: the block never runs.
 */
export const replaceBranchFromDeadBlockWithExit = defineTransformation({
  kind: 'replace_branch_from_dead_block_with_exit',
  summary: 'Ends a dead block with a return, a kill or OpUnreachable.',
  weight: 6,
  freshIds: () => [],

  check(context, { blockId, opcode, returnValueId, anyGraph = false }) {
    const { module, facts } = context;
    const block = blockHolding(module, blockId);
    if (!block || !facts.isDead(block)) return refuse('not-a-dead-block');
    const refusal = exitRefusal(block);
    if (refusal) return refuse(refusal);
    if (!mayEndWith(block, opcode)) return refuse('wrong-exit');
    if (opcode === Op.ReturnValue && !mayReturnInPlaceOf(block.terminator, returnValueId))
      return refuse('wrong-return-value');
    const harm = edgeRemovalRefusal(context, block, anyGraph);
    return harm ? refuse(harm) : accept(block);
  },

  apply({ edit }, block, { opcode, returnValueId }) {
    edit.removePhiParent(block.successors[0], block.id);
    edit.rewrite(block.terminator, opcode, opcode === Op.ReturnValue ? [returnValueId] : []);
  },

  propose(proposer) {
    const { module, sites, choose, supply, portable } = proposer;
    // Where blocks become unreachable, spirv-fuzz's answer depends on which analyses it has cached.
    const block = drawDeadBlock(
      proposer,
      (at) => !exitRefusal(at) && !(portable && at.dominates(at.successors[0])),
      (at) => !at.fn.constructs.isInAnyContinue(at),
    );
    if (!block) return undefined;
    const { returnType } = block.fn;
    const exits = EXITS.filter((exit) => mayEndWith(block, exit));
    const opcode = choose.oneOf(exits);
    const anyGraph = !portable && hasPhiValueFromNowhere(block.fn);
    if (opcode !== Op.ReturnValue) return { blockId: block.id, opcode, returnValueId: 0, anyGraph };
    const returnValueId = isPlainData(module, returnType)
      ? (sites.valueOfType(returnType, block.terminator)?.id ?? supply.zero(returnType, true))
      : 0;
    return { blockId: block.id, opcode: returnValueId ? opcode : Op.Unreachable, returnValueId, anyGraph };
  },

  followUp({ recommend }, { blockId }) {
    recommend(['wrap_early_terminator_in_function', 'merge_function_returns', 'inline_function'], blockId);
  },
});

function exitRefusal(block: Block): string | undefined {
  if (!endsInPlainBranch(block)) return 'not-a-plain-branch';
  if (edgeCountInto(block.successors[0]) < 2) return 'successor-needs-the-edge';
  return block.fn.constructs.isInAnyContinue(block) ? 'in-continue-construct' : undefined;
}

function mayEndWith({ fn }: Block, opcode: Op): boolean {
  const { module } = fn;
  switch (opcode) {
    case Op.Unreachable:
      return true;
    case Op.Return:
    case Op.ReturnValue:
      return returnsVoid(fn) === (opcode === Op.Return);
    case Op.Kill:
    case Op.TerminateInvocation:
      return mayKillAnywhere(module) && killOpcodesOf(module).includes(opcode);
    default:
      return false;
  }
}
