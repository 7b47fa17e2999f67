import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isFixedConstant } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { addDeadBlockAfter, splitAt } from '../../shared/graph/enabling-steps.ts';
import { answerBefore, drawPredicate } from './predicates.ts';

/**
 * Joins the condition of a branch with a predicate of observed values. Where the condition was the constant that
 * guards a dead block, no compiler can tell any more that the block is dead.
 *
 * Meaning is preserved: `c && true`, `c == true`, `c || false` and `c != false` are all `c`.
 */
export const guardBranchWithPredicate = defineTransformation({
  kind: 'guard_branch_with_predicate',
  summary: 'Makes a branch depend on a predicate of observed values.',
  weight: 10,
  needsPinnedInputs: true,
  freshIds: freshIdOf,

  check(context, { freshId, blockId, predicateId, byComparison }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const block = module.block(blockId);
    if (block?.terminator.opcode !== Op.BranchConditional) return refuse('not-a-conditional');
    const answer = answerBefore(context, predicateId, block.end);
    if (answer === undefined) return refuse('no-such-predicate');
    const [whenTrue, whenFalse] = byComparison ? [Op.LogicalEqual, Op.LogicalNotEqual] : [Op.LogicalAnd, Op.LogicalOr];
    return accept({ block, opcode: answer ? whenTrue : whenFalse });
  },

  apply({ module, edit }, { block, opcode }, { freshId, predicateId }) {
    const { terminator } = block;
    edit.insertBefore(
      block.end,
      value(opcode, module.typeOf(predicateId), freshId, terminator.operands[0], predicateId),
    );
    edit.setOperand(terminator, 0, freshId);
  },

  propose(proposer) {
    const { module, choose, fresh } = proposer;
    const existing = choose.chance()
      ? drawPredicate(proposer, ({ terminator }) => terminator.opcode === Op.BranchConditional)
      : undefined;
    const site = existing ?? drawPredicate(proposer, ({ isLoopHeader }) => !isLoopHeader);
    if (!site) return undefined;
    const { predicate, block } = site;
    if (!existing) {
      // A cut at a random place could part the predicate from the new branch.
      if (block === predicate.block && !splitAt(proposer, block.end)) return undefined;
      const dead = addDeadBlockAfter(proposer, block === predicate.block ? block.successors[0] : block);
      if (!dead) return undefined;
      proposer.recommend(['replace_branch_from_dead_block_with_exit', 'function_call', 'store'], dead.id);
      return { freshId: fresh(), blockId: dead.predecessors[0].id, predicateId: predicate.id, byComparison: true };
    }
    const byComparison = isFixedConstant(module.opcodeOf(block.terminator.operands[0])) || choose.chance(0.2);
    return { freshId: fresh(), blockId: block.id, predicateId: predicate.id, byComparison };
  },
});
