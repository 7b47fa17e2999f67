import type { Block } from '../../../spirv/block.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { profileForRecords } from './records.ts';

/**
 * Records that a block of the seed never runs on the pinned inputs. It and the blocks that it dominates become dead
 * blocks, which other steps may fill, rewrite and cut short.
 *
 * The module does not change.
 */
export const recordUnexecutedBlock = defineTransformation({
  kind: 'record_unexecuted_block',
  summary: 'Records that a block never runs on the pinned inputs.',
  weight: 1,
  needsPinnedInputs: true,
  freshIds: () => [],

  check(context, { blockId }) {
    const { module, facts } = context;
    if (module.isEdited) return refuse('not-the-seed-any-more');
    const block = module.block(blockId);
    if (!block?.isReachable) return refuse('no-such-reachable-block');
    if (facts.isDead(block)) return refuse('already-dead');
    const region = block.fn.blocks.filter((other) => block.dominates(other));
    if (region.some((other) => hasKnownValues(context, other))) return refuse('values-are-known');
    return accept(
      region,
      profileForRecords(context)?.unexecutedBlocks.includes(blockId) === false && 'not-what-the-inputs-show',
    );
  },

  apply({ facts }, region) {
    for (const block of region) facts.markDead(block);
    facts.observations.noteUse();
  },

  propose({ context, choose, facts }) {
    const blockId = choose.find(profileForRecords(context)?.unexecutedBlocks ?? [], (id) => !facts.deadBlocks.has(id));
    return blockId === undefined ? undefined : { blockId };
  },

  followUp({ recommend }, { blockId }) {
    recommend(['prune_unexecuted_instruction', 'mutate_unexecuted_instruction', 'function_call', 'store'], blockId);
  },
});

/** What is computed in a dead block may be rewritten, so no fact may speak of it. */
function hasKnownValues({ facts }: Context, block: Block): boolean {
  return block.body.toArray().some(({ id }) => facts.synonyms.hasAny(id) || facts.observations.valuesOf(id));
}
