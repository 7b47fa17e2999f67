import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, selectionMerge } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { splitAt } from '../../shared/graph/enabling-steps.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';

/**
 * Turns an OpSelect that starts its block into an OpPhi, behind a selection on its condition. An arm whose label
 * is 0 is left out, so that its edge leads straight to the block.
 *
 * Meaning is preserved: the arms are empty, and each edge brings the operand that the condition picks.
 */
export const replaceOpSelectWithConditionalBranch = defineTransformation({
  kind: 'replace_opselect_with_conditional_branch',
  summary: 'Turns an OpSelect into a selection and an OpPhi.',
  weight: 4,
  freshIds: ({ trueBlockId, falseBlockId }) => [trueBlockId, falseBlockId],

  check(context, { selectId, trueBlockId, falseBlockId }) {
    const { module } = context;
    const labels = [trueBlockId, falseBlockId].filter((id) => id !== 0);
    if (labels.length === 0 || !module.areFresh(labels)) return refuse('id-in-use');
    const select = placedDefinition(module, selectId);
    if (!select || !isScalarSelect(module, select)) return refuse('not-a-select-on-a-scalar');
    const header = headerFor(select);
    if (!header) return refuse('not-after-a-plain-branch');
    return accept({ select, header }, !canBranchOn(context, select) && 'condition-may-be-undefined');
  },

  apply({ edit }, { select, header }, { trueBlockId, falseBlockId }) {
    const { block } = select;
    const [condition, whenTrue, whenFalse] = select.operands;
    for (const label of [trueBlockId, falseBlockId]) {
      if (label !== 0) edit.append(edit.insertBlockBefore(block, label), branch(block.id));
    }
    edit.remove(header.terminator);
    edit.append(header, selectionMerge(block.id));
    edit.append(header, branchIf(condition, trueBlockId || block.id, falseBlockId || block.id));
    edit.rewrite(select, Op.Phi, [whenTrue, trueBlockId || header.id, whenFalse, falseBlockId || header.id]);
  },

  propose(proposer) {
    const { context, module, sites, choose, fresh, enable } = proposer;
    const suits = (at: Placed): boolean =>
      !at.block.isLoopHeader && isScalarSelect(module, at) && canBranchOn(context, at);
    const draw = (): Placed | undefined => sites.withOpcode([Op.Select], suits);
    const select =
      draw() ??
      (enable(proposer.portable ? 'flatten_conditional_branch' : 'replace_conditional_with_switch') && draw());
    if (!select || (!headerFor(select) && !splitAt(proposer, select))) return undefined;
    const missing = choose.below(3);
    return { selectId: select.id, trueBlockId: missing === 0 ? 0 : fresh(), falseBlockId: missing === 1 ? 0 : fresh() };
  },
});

function isScalarSelect(module: Module, { opcode, operands }: Instruction): boolean {
  return opcode === Op.Select && module.opcodeOf(module.typeOf(operands[0])) === Op.TypeBool;
}

/** A select on an undefined condition only gives an undefined value, while a branch on one may do anything. */
function canBranchOn({ module, facts }: Context, { id, block, operands, next }: Placed): boolean {
  const isBranchedOn = next === block.merge && block.terminator.operands[0] === id && operands[1] !== operands[2];
  return isBranchedOn || facts.isDead(block) || isSurelyDefined(module, operands[0]);
}

/** The predecessor that can open the selection, if the select starts its block. */
function headerFor(select: Placed): Block | undefined {
  const { block } = select;
  const [header, another] = block.predecessors;
  if (select !== block.first || !header || another || header === block) return undefined;
  if (!endsInPlainBranch(header) || block.isMergeOrContinueTarget) return undefined;
  // Unreachable blocks may come in any order, but a use must still follow its definition.
  return (block.fn.module.definition(select.operands[0])?.block?.index ?? 0) <= header.index ? header : undefined;
}
