import { isAvailableBefore } from '../../spirv/availability.ts';
import type { Block } from '../../spirv/block.ts';
import { ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isPlainData } from '../../spirv/types.ts';
import type { Context } from '../context.ts';
import { accept, defineTransformation, refuse } from '../contract.ts';
import { blockHolding, edgeCountInto, endsInPlainBranch } from './branch-rules.ts';
import { entersCutOffLoopSideways } from './cut-off-loops.ts';
import { addDeadBlockAfter } from './enabling-steps.ts';
import { blocksFollowDominators, hasPhiValueFromNowhere } from './new-edges.ts';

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
    const obstacle = obstacleToExit(block);
    if (obstacle) return refuse(obstacle);
    if (!mayEndWith(block, opcode)) return refuse('wrong-exit');
    if (opcode === Op.ReturnValue && !mayReturn(block, returnValueId)) return refuse('wrong-return-value');
    if (strandsLoop(context, block)) return refuse('cut-off-loop-is-entered-sideways');
    return removalKeepsDominance(context, block, anyGraph) ? accept(block) : refuse('breaks-dominance');
  },

  apply({ edit }, block, { opcode, returnValueId }) {
    edit.removePhiParent(block.successors[0], block.id);
    edit.rewrite(block.terminator, opcode, opcode === Op.ReturnValue ? [returnValueId] : []);
  },

  propose(proposer) {
    const { module, sites, choose, supply, portable } = proposer;
    // Where blocks become unreachable, spirv-fuzz's answer depends on which analyses it has cached.
    let block = sites.deadBlock((at) => !obstacleToExit(at) && !(portable && at.dominates(at.successors[0])));
    if (!block) {
      const host = sites.block((at) => !at.isLoopHeader && at.isReachable && !at.fn.constructs.isInAnyContinue(at));
      block = host && addDeadBlockAfter(proposer, host);
    }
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

function obstacleToExit(block: Block): string | undefined {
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
      return (module.opcodeOf(fn.returnType) === Op.TypeVoid) === (opcode === Op.Return);
    case Op.Kill:
      return isAllFragment(module);
    case Op.TerminateInvocation:
      return isAllFragment(module) && (module.minorVersion >= 6 || module.hasExtension('SPV_KHR_terminate_invocation'));
    default:
      return false;
  }
}

function isAllFragment(module: Module): boolean {
  return (
    module.isShader && module.withOpcode(Op.EntryPoint).every(({ operands }) => operands[0] === ExecutionModel.Fragment)
  );
}

function mayReturn({ fn, terminator }: Block, id: Id): boolean {
  const value = fn.module.definition(id);
  if (value?.typeId !== fn.returnType || value.opcode === Op.Function) return false;
  return isAvailableBefore(fn.module, id, terminator);
}

export function strandsLoop({ module, edit }: Context, block: Block): boolean {
  const [next] = block.successors;
  // Nothing is cut off while another edge from the entry's side leads there.
  const dominator = block.fn.dominators.parentOf(next);
  if (dominator !== block && dominator?.successors.includes(next)) return false;
  return module.journal.trial(() => {
    edit.rewrite(block.terminator, Op.Unreachable, []);
    return entersCutOffLoopSideways(block.fn);
  });
}

/** Without the edge, blocks can only gain dominators, which must come before them. */
export function removalKeepsDominance({ module, edit }: Context, block: Block, anyGraph: boolean): boolean {
  const { fn } = block;
  const [next] = block.successors;
  const dominator = fn.dominators.parentOf(next);
  const changesNothing = !block.isReachable || (dominator !== block && dominator?.successors.includes(next));
  if (changesNothing) return anyGraph || !hasPhiValueFromNowhere(fn);
  return module.journal.trial(() => {
    edit.rewrite(block.terminator, Op.Unreachable, []);
    return (anyGraph || !hasPhiValueFromNowhere(fn)) && blocksFollowDominators(fn);
  });
}
