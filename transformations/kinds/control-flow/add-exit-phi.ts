import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isUsedIn, siteOfUse } from '../../shared/graph/new-edges.ts';
import { passesFreely } from '../../shared/graph/phi-passage.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';

/**
 * Passes a value through a new OpPhi at the start of a block that its definition dominates, and makes every use
 * from there on use the OpPhi. At a loop's merge block this gives loop-closed SSA form.
 *
 * Meaning is preserved: the OpPhi takes that same value along every edge.
 */
export const addExitPhi = defineTransformation({
  kind: 'add_exit_phi',
  summary: 'Passes a value to its later uses through a new OpPhi.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module }, { valueId, blockId, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const definition = placedDefinition(module, valueId);
    if (!definition || !passesFreely(module, definition)) return refuse('value-cannot-pass-a-phi');
    const block = module.block(blockId);
    if (!block || block === definition.block || !definition.block.dominates(block))
      return refuse('value-not-available');
    return accept({ definition, block });
  },

  apply({ module, edit }, { definition, block }, { valueId, freshId }) {
    edit.replaceUses(valueId, freshId, (user, slot) => {
      const site = siteOfUse(module, user, slot);
      return site !== undefined && block.dominates(site);
    });
    const pairs = flatMapped(block.predecessors, ({ id }) => [valueId, id]);
    edit.prepend(block, value(Op.Phi, definition.typeId, freshId, ...pairs));
    passOnNonUniform(edit, valueId, freshId);
  },

  propose({ module, sites, fresh }) {
    const block = sites.block((at) => at.index > 0 && at.isReachable);
    if (!block) return undefined;
    const passes = (at: Instruction): boolean => at.block !== undefined && passesFreely(module, at);
    const isNeeded = (at: Instruction): boolean =>
      passes(at) && isUsedIn(module, at.id, (site) => block.dominates(site));
    const passed = sites.valueBefore(block.first, isNeeded) ?? sites.valueBefore(block.first, passes);
    return passed && { valueId: passed.id, blockId: block.id, freshId: fresh() };
  },
});
