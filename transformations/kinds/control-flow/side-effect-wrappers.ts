// The small selections that keep single instructions under a condition once their arm has been flattened.
import type { SideEffectWrapperInfo } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, selectionMerge, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { findZeroConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { hasValue } from './flat-selections.ts';

export type Wrapper = Omit<SideEffectWrapperInfo, 'instruction'>;

export function wrapperIds(wrapper: Wrapper, withValue: boolean): Id[] {
  const labels = [wrapper.mergeBlockId, wrapper.executeBlockId];
  return withValue
    ? [...labels, wrapper.actualResultId, wrapper.alternativeBlockId, wrapper.placeholderResultId]
    : labels;
}

function makeWrapper(nextId: () => Id, withValue: boolean, valueToCopyId: Id): Wrapper {
  const mergeBlockId = nextId();
  const executeBlockId = nextId();
  const [actualResultId, alternativeBlockId, placeholderResultId] = withValue
    ? [nextId(), nextId(), nextId()]
    : [0, 0, 0];
  return { mergeBlockId, executeBlockId, actualResultId, alternativeBlockId, placeholderResultId, valueToCopyId };
}

export function proposeWrapper({ module, supply, fresh }: Proposer, wrapped: Instruction): SideEffectWrapperInfo {
  const withValue = hasValue(module, wrapped);
  const placeholder = withValue ? supply.zero(wrapped.typeId, true) || supply.undef(wrapped.typeId) : 0;
  return { instruction: descriptorOf(wrapped), ...makeWrapper(fresh, withValue, placeholder) };
}

export function overflowWrapper(context: Context, wrapped: Instruction): Wrapper {
  const withValue = hasValue(context.module, wrapped);
  const zero = withValue
    ? findZeroConstant(context, wrapped.typeId, true) || findZeroConstant(context, wrapped.typeId)
    : 0;
  return makeWrapper(() => context.overflow.take(), withValue, zero);
}

/** Puts one instruction under the condition. Answers the new blocks, the merge block last. */
export function wrapInSelection(
  context: Context,
  wrapped: Instruction,
  wrapper: Wrapper,
  condition: Id,
  runsIfTrue: boolean,
): Block[] {
  const { module, edit, facts } = context;
  const { id, typeId } = wrapped;
  const head = wrapped.block as Block;
  const execute = edit.splitBefore(wrapped, wrapper.executeBlockId);
  const merge = edit.splitBefore(wrapped.next as Instruction, wrapper.mergeBlockId);
  edit.append(execute, branch(merge.id));
  let other = merge;
  if (hasValue(module, wrapped)) {
    const { actualResultId, placeholderResultId, valueToCopyId } = wrapper;
    other = edit.insertBlockBefore(merge, wrapper.alternativeBlockId);
    edit.setId(wrapped, actualResultId);
    const placeholder = valueToCopyId
      ? value(Op.CopyObject, typeId, placeholderResultId, valueToCopyId)
      : value(Op.Undef, typeId, placeholderResultId);
    edit.append(other, placeholder);
    edit.append(other, branch(merge.id));
    edit.prepend(merge, value(Op.Phi, typeId, id, actualResultId, execute.id, placeholderResultId, other.id));
    facts.markIrrelevant(placeholderResultId);
  }
  edit.append(head, selectionMerge(merge.id));
  edit.append(head, runsIfTrue ? branchIf(condition, execute.id, other.id) : branchIf(condition, other.id, execute.id));
  return [execute, other, merge];
}
