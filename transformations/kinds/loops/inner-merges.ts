// A loop that comes to lie inside a new construct hands its merge block to that, and needs a new one.

import type { InnerMerge } from '../../../proto/messages.generated.ts';
import { branch, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Context } from '../../engine/context.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import type { SimpleLoop } from './simple-loops.ts';

export function innerMergeIds({ freshId, phiToFreshId }: InnerMerge): Id[] {
  return [freshId, ...secondsOf(phiToFreshId)];
}

export function proposeInnerMerge({ merge }: SimpleLoop, fresh: () => Id): InnerMerge {
  return { freshId: fresh(), phiToFreshId: pairsFor(idsOf(merge.phis), fresh) };
}

/** The ids for its OpPhis, which are added to `claimed` with its label. Undefined if the loop cannot have one. */
export function checkInnerMerge(
  context: Context,
  { merge, body }: SimpleLoop,
  fields: InnerMerge,
  claimed: Id[],
): IdMap | undefined {
  const phis = new IdMap(context, fields.phiToFreshId);
  claimed.push(fields.freshId);
  const hasExit = body.some((block) => block.successors.includes(merge) && block.isReachable);
  return hasExit && !merge.isLoopHeader && phis.covers(idsOf(merge.phis), claimed) ? phis : undefined;
}

export function addInnerMerge(
  { edit, facts }: Context,
  { header, merge, blocks }: SimpleLoop,
  label: Id,
  phis: IdMap,
): void {
  const exits = merge.predecessors.filter((block) => blocks.has(block));
  const last = [...blocks].reduce((a, b) => (a.index > b.index ? a : b));
  const inner = edit.insertBlockAfter(last, label);
  for (const phi of merge.phis) {
    const pairs = flatMapped(exits, ({ id }) => [phiValueFrom(phi, id), id]);
    edit.append(inner, value(Op.Phi, phi.typeId, phis.idFor(phi.id), ...pairs));
    edit.appendOperands(phi, phis.idFor(phi.id), label);
  }
  edit.append(inner, branch(merge.id));
  for (const exit of exits) {
    edit.retarget(exit, merge.id, label);
    edit.removePhiParent(merge, exit.id);
  }
  edit.setOperand(header.merge as Instruction, 0, label);
  if (facts.isDead(header)) facts.markDead(inner);
}
