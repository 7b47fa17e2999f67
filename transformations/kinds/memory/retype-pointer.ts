import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { drawOrMake, VARIABLE_MAKERS } from '../../shared/pointers/pointer-sites.ts';
import { codeUsing, isAccess } from './variable-uses.ts';

/**
 * Gives a local variable or an access chain a second pointer type with the same class and
 * pointee. It is only dereferenced and indexed, and neither looks at the pointer type's id.
 */
export const retypePointer = defineTransformation({
  kind: 'retype_pointer',
  summary: 'Gives a pointer a duplicate of its type.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { pointerId, pointerTypeId }) {
    const pointer = placedDefinition(module, pointerId);
    if (!pointer || !canRetype(module, pointer)) return refuse('pointer-cannot-be-retyped');
    const [type, twin] = [module.definition(pointer.typeId) as Instruction, module.definition(pointerTypeId)];
    const isTwin = twin?.opcode === Op.TypePointer && twin !== type && sameWords(twin.operands, type.operands);
    return isTwin && !isDecorated(module, pointerTypeId) ? accept(pointer) : refuse('not-a-twin');
  },

  apply({ edit }, pointer, { pointerTypeId }) {
    edit.setType(pointer, pointerTypeId);
  },

  propose(proposer) {
    const { module, declare } = proposer;
    const pointer = drawOrMake(proposer, [Op.Variable, Op.AccessChain], (at) => canRetype(module, at), VARIABLE_MAKERS);
    if (!pointer) return undefined;
    const { operands } = module.definition(pointer.typeId) as Instruction;
    const pointerTypeId =
      module.findGlobal(Op.TypePointer, 0, operands, (id) => id !== pointer.typeId) ||
      declare('add_type_pointer', { storageClass: operands[0], baseTypeId: operands[1] });
    return { pointerId: pointer.id, pointerTypeId };
  },
});

function canRetype(module: Module, { opcode, id, typeId }: Instruction): boolean {
  if ((opcode !== Op.Variable && !isAccessChain(opcode)) || isDecorated(module, typeId)) return false;
  return codeUsing(module, id).every((user) => isAccessChain(user.opcode) || isAccess(user, id));
}
