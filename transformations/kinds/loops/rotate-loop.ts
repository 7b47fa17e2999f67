import type { Block } from '../../../spirv/block.ts';
import { branch, selectionMerge, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { copyInstruction, definitionsIn, idsOf } from '../../shared/graph/block-copies.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { holdsConvergentWork } from '../../shared/graph/convergence.ts';
import { isUsedIn } from '../../shared/graph/new-edges.ts';
import { passesFreely } from '../../shared/graph/phi-passage.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';
import { addInnerMerge, checkInnerMerge, innerMergeIds, proposeInnerMerge } from './inner-merges.ts';
import { checkSimpleLoop, drawSimpleLoop, dropLoopPromises, type SimpleLoop } from './simple-loops.ts';

/**
 * Turns `while (test) body` into `if (test) do body while (test)`. The test's block is copied to the preheader and
 * to the latch, and those of its values that the body uses become OpPhis of the header.
 *
 * Meaning is preserved: the test still runs before each trip and after the last, on the same values.
 */
export const rotateLoop = defineTransformation({
  kind: 'rotate_loop',
  summary: "Moves a loop's test from its start to its back edge, behind a guard.",
  weight: 4,
  freshIds: ({ idToGuardId, idToLatchId, innerMerge }) => [
    ...secondsOf(idToGuardId),
    ...secondsOf(idToLatchId),
    ...innerMergeIds(innerMerge),
  ],

  check(context, { headerId, idToGuardId, idToLatchId, innerMerge }) {
    const { module } = context;
    const loopVerdict = checkSimpleLoop(module, headerId);
    if (loopVerdict.refusal !== undefined) return loopVerdict;
    const loop = loopVerdict.plan;
    const { start, header, latch } = loop;
    if (!testsFirst(header) || start === latch || !endsInPlainBranch(latch)) return refuse('not-tested-at-the-start');
    const definitions = definitionsIn([start]);
    const carried = definitions.filter(
      ({ id }) => isUsedIn(module, id, (site) => site !== start) || feedsPhiOfBody(loop, id),
    );
    if (!carried.every((definition) => passesFreely(module, definition))) return refuse('value-cannot-pass-a-phi');
    const claimed: Id[] = [];
    const mergePhis = checkInnerMerge(context, loop, innerMerge, claimed);
    if (!mergePhis) return refuse('no-inner-merge');
    const guardIds = new IdMap(context, idToGuardId);
    const latchIds = new IdMap(context, idToLatchId);
    if (![guardIds, latchIds].every((ids) => ids.covers(idsOf(definitions), claimed))) return refuse('too-few-ids');
    if (!module.areFresh(claimed)) return refuse('id-in-use');
    return accept(
      { loop, carried, mergePhis, guardIds, latchIds },
      holdsConvergentWork(start) && 'splits-convergent-work',
    );
  },

  apply(context, { loop, carried, mergePhis, guardIds, latchIds }, { innerMerge }) {
    const { edit } = context;
    const { preheader, header, start, latch, merge } = loop;
    const next = start.successors.find((block) => block !== merge) as Block;
    copyTest(context, loop, preheader, guardIds);
    copyTest(context, loop, latch, latchIds);
    edit.insertBefore(preheader.terminator, selectionMerge(merge.id));
    edit.removePhiParent(merge, start.id);
    while (start.body.last) edit.erase(start.body.last);
    edit.append(start, branch(next.id));
    for (const { id, typeId } of carried) {
      edit.prepend(header, value(Op.Phi, typeId, id, guardIds.idFor(id), preheader.id, latchIds.idFor(id), latch.id));
      passOnNonUniform(edit, guardIds.idFor(id), id);
    }
    addInnerMerge(context, loop, innerMerge.freshId, mergePhis);
    dropLoopPromises(edit, header);
  },

  propose(proposer) {
    const { fresh } = proposer;
    const loop = drawSimpleLoop(
      proposer,
      (header) => testsFirst(header) && header.predecessors.every(isNoExit(header)),
    );
    if (!loop) return undefined;
    const ids = idsOf(definitionsIn([loop.start]));
    return {
      headerId: loop.header.id,
      idToGuardId: pairsFor(ids, fresh),
      idToLatchId: pairsFor(ids, fresh),
      innerMerge: proposeInnerMerge(loop, fresh),
    };
  },
});

function isNoExit({ mergeBlock }: Block): (block: Block) => boolean {
  return ({ successors }) => !successors.includes(mergeBlock as Block);
}

/** Whether the header, or the block that it goes straight to, either leaves the loop or goes on into it. */
function testsFirst(header: Block): boolean {
  const test = header.terminator.opcode === Op.Branch ? header.successors[0] : header;
  const isPlain = test === header || (!test.merge && !test.isMergeOrContinueTarget);
  return isPlain && test.successors.length === 2 && test.successors.includes(header.mergeBlock as Block);
}

function feedsPhiOfBody({ start, merge }: SimpleLoop, id: Id): boolean {
  return start.successors.some((next) => next !== merge && next.phis.some((phi) => phi.uses(id)));
}

/** Ends a predecessor of the header with a copy of the test, on the values that it would hand to the header. */
function copyTest(context: Context, { header, start, merge }: SimpleLoop, block: Block, ids: IdMap): void {
  const { module, edit } = context;
  const rename = (id: Id): Id => {
    const definition = module.definition(id);
    if (definition?.opcode === Op.Label) return id === merge.id ? id : header.id;
    if (definition?.block === header) return phiValueFrom(definition, block.id);
    return definition?.block === start ? ids.idFor(id) : id;
  };
  edit.remove(block.terminator);
  for (let at = start.body.first; at; at = at.next) copyInstruction(context, at, rename, block);
  for (const phi of merge.phis) edit.appendOperands(phi, rename(phiValueFrom(phi, start.id)), block.id);
}
