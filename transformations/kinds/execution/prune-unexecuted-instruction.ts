import { isRealUse } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain, isFixedConstant } from '../../../spirv/opcodes.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { isMovableOpcode } from '../../compat/movable-opcodes.ts';
import { isBuiltInConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { drawUnexecutedInstruction } from './unexecuted-code.ts';

const ALSO_PRUNABLE: readonly Op[] = [
  Op.Load,
  Op.Store,
  Op.CopyMemory,
  Op.FunctionCall,
  Op.ImageWrite,
  Op.ControlBarrier,
  Op.MemoryBarrier,
];

/**
 * Deletes an instruction of a dead block. A constant takes the place of its result.
 *
 * Meaning is preserved: neither it nor any use of its result ever runs.
 */
export const pruneUnexecutedInstruction = defineTransformation({
  kind: 'prune_unexecuted_instruction',
  summary: 'Deletes an instruction that never runs.',
  weight: 5,
  needsPinnedInputs: true,
  freshIds: () => [],

  check({ module, facts }, { instruction, replacementId }) {
    const at = locate(module, instruction);
    if (!at || !facts.isDead(at.block)) return refuse('not-in-a-dead-block');
    if (!isPrunable(module, at) || facts.synonyms.hasAny(at.id)) return refuse('cannot-be-pruned');
    if (!isUsed(module, at)) return accept(at);
    const fits = isFixedConstant(module.opcodeOf(replacementId)) && module.typeOf(replacementId) === at.typeId;
    return fits && !isBuiltInConstant(module, replacementId) ? accept(at) : refuse('no-such-constant');
  },

  apply({ edit }, at, { replacementId }) {
    if (at.id !== 0) edit.replaceUses(at.id, replacementId);
    edit.erase(at);
  },

  propose(proposer) {
    const { module, supply } = proposer;
    const at = drawUnexecutedInstruction(proposer, (candidate) => isPrunable(module, candidate));
    return (
      at && { instruction: descriptorOf(at), replacementId: isUsed(module, at) ? supply.constant(at.typeId, 1) : 0 }
    );
  },
});

function isUsed(module: Module, { id }: Instruction): boolean {
  return id !== 0 && module.usersOf(id).some(isRealUse);
}

/** A constant index could be out of bounds, which compilers may refuse even in code that never runs. */
function takesAnyConstant(module: Module, user: Placed, slot: number): boolean {
  const isIndex =
    isAccessChain(user.opcode) || user.opcode === Op.VectorExtractDynamic || user.opcode === Op.VectorInsertDynamic;
  return user.block !== undefined && !isIndex && isFreeUse(module, { user, slot });
}

function isPrunable(module: Module, at: Instruction): boolean {
  const { opcode, id, typeId } = at;
  const isAtomic = opcode >= Op.AtomicLoad && opcode <= Op.AtomicXor;
  if (!(isAtomic || isMovableOpcode(opcode) || ALSO_PRUNABLE.includes(opcode))) return false;
  if (!isUsed(module, at)) return true;
  const users = module.usersOf(id).filter(isRealUse) as Placed[];
  return (
    isPlainData(module, typeId) &&
    users.every((user) =>
      user.idSlots.every((slot) => user.operands[slot] !== id || takesAnyConstant(module, user, slot)),
    )
  );
}
