import type { Block } from '../../../spirv/block.ts';
import { branchIf, selectionMerge, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { copyBlocks, idsDefinedIn, idsOf } from '../../shared/graph/block-copies.ts';
import { holdsConvergentWork } from '../../shared/graph/convergence.ts';
import { findFiller, passesFreely, supplyFillers } from '../../shared/graph/phi-passage.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { addInnerMerge, checkInnerMerge, innerMergeIds, proposeInnerMerge } from './inner-merges.ts';
import { addCounter, counterIds, findCounter, supplyCounter } from './loop-counters.ts';
import { checkSimpleLoop, drawSimpleLoop, dropLoopPromises, reenter, type SimpleLoop } from './simple-loops.ts';

const MAX_FIRST_TRIPS = 4;

/**
 * Splits a loop's trips between two loops. A copy runs up to a fixed number of them, and unless it has left by a
 * break the original goes on from there.
 *
 * Meaning is preserved: the copy stops only between trips, and hands over the values of the header's OpPhis.
 */
export const splitLoop = defineTransformation({
  kind: 'split_loop',
  summary: 'Runs the first trips of a loop in a copy of it.',
  weight: 3,
  freshIds: ({ originalIdToCopyId, counter, innerMerge }) => [
    ...secondsOf(originalIdToCopyId),
    ...counterIds(counter),
    ...innerMergeIds(innerMerge),
  ],

  check(context, message) {
    const { module } = context;
    const loopVerdict = checkSimpleLoop(module, message.headerId);
    if (loopVerdict.refusal !== undefined) return loopVerdict;
    const loop = loopVerdict.plan;
    const counter = findCounter(context, message.counter);
    if (!counter) return refuse('wrong-counter');
    const hasFiller = (phi: Instruction): unknown => passesFreely(module, phi) && findFiller(module, phi.typeId, true);
    if (!loop.merge.phis.every(hasFiller)) return refuse('no-such-constant');
    const claimed = counterIds(counter);
    const mergePhis = checkInnerMerge(context, loop, message.innerMerge, claimed);
    if (!mergePhis) return refuse('no-inner-merge');
    const ids = new IdMap(context, message.originalIdToCopyId);
    if (!ids.covers(copiedIds(loop), claimed)) return refuse('too-few-ids');
    if (!module.areFresh(claimed)) return refuse('id-in-use');
    return accept({ loop, counter, mergePhis, ids }, loop.body.some(holdsConvergentWork) && 'splits-convergent-work');
  },

  apply(context, { loop, counter, mergePhis, ids }, { innerMerge }) {
    const { module, edit, facts } = context;
    const { preheader, header, body, blocks, latch, merge } = loop;
    const rename = (id: Id): Id =>
      id === merge.id || blocks.has(module.definition(id)?.block as Block) ? ids.idFor(id) : id;
    const exits = merge.predecessors.filter((block) => blocks.has(block));
    dropLoopPromises(edit, header);
    const [first, ...copies] = copyBlocks(context, [header, ...body], header.index, rename);
    const between = edit.insertBlockBefore(header, rename(merge.id));
    edit.rewrite(first.terminator, Op.BranchConditional, [counter.freshTestId, rename(loop.start.id), between.id]);
    addCounter(context, counter, preheader, first, copies[body.indexOf(latch)]);
    edit.retarget(preheader, header.id, first.id);

    for (const phi of merge.phis) {
      const pairs = flatMapped(exits, ({ id }) => [rename(phiValueFrom(phi, id)), rename(id)]);
      edit.append(
        between,
        value(Op.Phi, phi.typeId, ids.idFor(phi.id), findFiller(module, phi.typeId, true), first.id, ...pairs),
      );
      edit.appendOperands(phi, ids.idFor(phi.id), between.id);
    }
    // The counter's test was last true if a break ended the copy.
    edit.append(between, selectionMerge(merge.id));
    edit.append(between, branchIf(counter.freshTestId, merge.id, header.id));
    reenter(edit, loop, between, ({ id }) => rename(id));
    addInnerMerge(context, loop, innerMerge.freshId, mergePhis);
    if (facts.isDead(header)) facts.markDead(between);
  },

  propose(proposer) {
    const { choose, fresh } = proposer;
    const loop = drawSimpleLoop(proposer);
    if (!loop) return undefined;
    supplyFillers(proposer, loop.merge.phis, true);
    return {
      headerId: loop.header.id,
      originalIdToCopyId: pairsFor(copiedIds(loop), fresh),
      counter: supplyCounter(proposer, choose.between(1, MAX_FIRST_TRIPS)),
      innerMerge: proposeInnerMerge(loop, fresh),
    };
  },
});

function copiedIds({ header, body, merge }: SimpleLoop): Id[] {
  return [...idsDefinedIn([header, ...body]), merge.id, ...idsOf(merge.phis)];
}
