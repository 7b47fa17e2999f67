import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { drawUnexecutedBlock } from './unexecuted-code.ts';

/**
 * Replaces the condition of a branch that has one dead target by the constant that picks the other, so that a
 * compiler prunes the whole untaken side.
 *
 * Meaning is preserved: the branch never went to the dead block.
 */
export const foldUntakenBranch = defineTransformation({
  kind: 'fold_untaken_branch',
  summary: 'Makes a branch constant whose one side never runs.',
  weight: 2,
  needsPinnedInputs: true,
  freshIds: () => [],

  check(context, { blockId }) {
    const block = context.module.block(blockId);
    const answer = block && onlyAnswerOf(context, block);
    if (!block || answer === undefined) return refuse('not-a-one-sided-branch');
    const constant = findBoolConstant(context, answer);
    return constant ? accept({ block, constant }) : refuse('no-such-constant');
  },

  apply({ edit }, { block, constant }) {
    edit.setOperand(block.terminator, 0, constant);
  },

  propose(proposer) {
    const { context, supply } = proposer;
    const entering = ({ predecessors }: Block) =>
      predecessors.find((from) => onlyAnswerOf(context, from) !== undefined);
    const dead = drawUnexecutedBlock(proposer, entering);
    const block = dead && entering(dead);
    if (!block) return undefined;
    supply.bool(onlyAnswerOf(context, block) === true);
    return { blockId: block.id };
  },
});

/** What the computed condition that ends a live block must be. */
function onlyAnswerOf({ module, facts }: Context, block: Block): boolean | undefined {
  const { opcode, operands } = block.terminator;
  if (opcode !== Op.BranchConditional || facts.isDead(block) || isConstant(module.opcodeOf(operands[0])))
    return undefined;
  const [trueIsDead, falseIsDead] = [facts.deadBlocks.has(operands[1]), facts.deadBlocks.has(operands[2])];
  return trueIsDead === falseIsDead ? undefined : falseIsDead;
}
