// Opens a block at a call, so that control flow can take the call's place.

import type { Block } from '../../../spirv/block.ts';
import { branch } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Context } from '../../engine/context.ts';
import type { Placed } from '../../engine/descriptors.ts';
import { isFunctionDefinition } from '../../shared/calls/debug-instructions.ts';

export interface Gap {
  /** The block that held the call. */
  readonly head: Block;
  /** Ends where the call was, with no terminator yet. It is `head`, unless that is a loop header. */
  readonly before: Block;
  /** Holds what followed the call. */
  readonly after: Block;
}

/** Why no control flow can be put in the middle of the block. */
export function gapRefusal(block: Block): string | undefined {
  const { successors, mergeBlock, continueTarget, fn } = block;
  // The validator guesses where such code starts, and new blocks may change its guess.
  if (!block.isReachable && !fn.structuralDominators.contains(block)) return 'in-stray-code';
  if (!block.isLoopHeader || successors.length === 1) return undefined;
  // Away from OpLoopMerge, a conditional branch needs to be a break or a continue.
  const leaving = successors.filter((next) => next === mergeBlock || next === continueTarget);
  return leaving.length > (continueTarget === block ? 1 : 0) ? undefined : 'loop-header-has-two-bodies';
}

export function sampledImagesBefore(call: Placed): Instruction[] {
  const found: Instruction[] = [];
  if (call.block.fn.module.withOpcode(Op.SampledImage).length === 0) return found;
  for (let at = call.previous; at; at = at.previous) if (at.opcode === Op.SampledImage) found.push(at);
  return found;
}

/** How many ids `openGap` takes at most. */
export const IDS_FOR_GAP = 3;

/** Takes the call out, leaving its names and decorations. */
export function openGap({ module, edit }: Context, call: Placed, newId: () => Id): Gap {
  const head = call.block;
  const loopMerge = head.isLoopHeader ? head.merge : undefined;
  const after = edit.splitBefore(call.next as Instruction, newId());
  edit.remove(call);
  if (head.index === 0) {
    for (const at of after.body.toArray()) if (isFunctionDefinition(module, at)) edit.move(head.body, at);
  }
  if (!loopMerge) return { head, before: head, after };
  // The back edge comes to the head, so that is where the loop has to start.
  edit.move(head.body, loopMerge);
  if (loopMerge.operands[1] === head.id) {
    // Not `after` itself, which may become a merge block.
    const latch = edit.splitBefore(after.terminator, newId());
    edit.append(after, branch(latch.id));
    edit.setOperand(loopMerge, 1, latch.id);
  }
  const before = edit.insertBlockAfter(head, newId());
  edit.append(head, branch(before.id));
  return { head, before, after };
}

/** Mends what the gap has parted, once it is filled. */
export function closeGap(context: Context, { head, after }: Gap, newId: () => Id): void {
  const { module, facts } = context;
  if (facts.isDead(head)) for (const block of head.fn.blocks.slice(head.index, after.index + 1)) facts.markDead(block);
  if (module.withOpcode(Op.SampledImage).length === 0) return;
  for (const { body } of head.fn.blocks.slice(head.index, after.index)) {
    for (const at of body.toArray()) if (at.opcode === Op.SampledImage) rebuildSampledImage(context, at, newId);
  }
}

/** Gives each user of an OpSampledImage that is now in another block a copy of its own. */
function rebuildSampledImage({ module, edit }: Context, sampledImage: Instruction, newId: () => Id): void {
  for (const user of module.usersOf(sampledImage.id).slice()) {
    if (!user.block || user.block === sampledImage.block) continue;
    const { id } = edit.insertBefore(user, sampledImage.copy(newId()));
    edit.copyDecorations(sampledImage.id, id);
    edit.renameOperands(user, (used) => (used === sampledImage.id ? id : used));
  }
}
