import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { isPointerType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { checkTemporary, passThrough, suitsVariable, supplyTemporary } from '../../shared/pointers/variables.ts';
import { addCopyBefore } from '../../shared/values/use-synonyms.ts';

/**
 * Replaces an OpCopyObject by a store to a new variable and a load with the copy's
 * id. Nothing else uses the variable, so the load gives the value that was copied.
 */
export const replaceCopyObjectWithStoreLoad = defineTransformation({
  kind: 'replace_copy_object_with_store_load',
  summary: 'Replaces an OpCopyObject by a store and a load.',
  weight: 3,
  freshIds: ({ freshVariableId }) => [freshVariableId],

  check(context, { copyObjectResultId, freshVariableId, variableStorageClass, variableInitializerId }) {
    const { module } = context;
    if (!module.isFresh(freshVariableId)) return refuse('id-in-use');
    const copy = placedDefinition(module, copyObjectResultId);
    if (copy?.opcode !== Op.CopyObject) return refuse('not-a-copy');
    if (isPointerType(module, copy.typeId)) return refuse('copy-of-pointer');
    const temporary = checkTemporary(context, copy.block.fn, {
      id: freshVariableId,
      type: copy.typeId,
      storageClass: variableStorageClass,
      initialiser: variableInitializerId,
    });
    if (temporary.refusal !== undefined) return temporary;
    return accept(
      { copy, variable: temporary.plan },
      temporary.hazard ?? (isDecorated(module, copy.id) && 'drops-decorations'),
    );
  },

  apply(context, { copy, variable }) {
    const { id, operands, next } = copy;
    context.edit.erase(copy);
    passThrough(context, variable, operands[0], id, next as Instruction);
    context.facts.addSynonym(datum(id), datum(operands[0]));
  },

  propose(proposer) {
    const { module, sites, portable } = proposer;
    const suits = ({ id, typeId }: Instruction): boolean => suitsVariable(module, typeId) && !isDecorated(module, id);
    // spirv-fuzz forgets who uses the copy, and its next steps may overlook them.
    const isFree = ({ id }: Instruction): boolean => !portable || module.usersOf(id).length === 0;
    const copy = sites.withOpcode([Op.CopyObject], (at) => suits(at) && isFree(at)) ?? addCopy(proposer, suits);
    if (!copy) return undefined;
    const { id, storageClass, initialiser } = supplyTemporary(proposer, copy.typeId, copy.block.fn);
    return {
      copyObjectResultId: copy.id,
      freshVariableId: id,
      variableStorageClass: storageClass,
      variableInitializerId: initialiser,
    };
  },
});

function addCopy(proposer: Proposer, suits: (copied: Instruction) => boolean): Placed | undefined {
  const { module, sites } = proposer;
  const anchor = sites.insertionPoint();
  const copied = anchor && sites.valueBefore(anchor, suits);
  return copied && placedDefinition(module, addCopyBefore(proposer, copied.id, anchor));
}
