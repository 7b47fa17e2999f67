// Clones a callee so that some of its pointer parameters point to Function memory.

import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { pointeeOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { updateFunctionType } from '../../shared/calls/signature.ts';
import { calleeOf } from './call-sites.ts';
import { appendClone } from './cloning.ts';
import type { FreshIds } from './fresh-ids.ts';
import { convertLayout, layoutFreeTwin } from './layout-twins.ts';

/** Points the call at a clone of its callee in which the parameters for `slots` of the call are Function pointers. */
export function localiseParameters(context: Context, ids: FreshIds, call: Instruction, slots: readonly number[]): void {
  const { module, edit } = context;
  const clone = appendClone(context, calleeOf(module, call), ids);
  const { parameters } = clone;
  const pointers = new Set(slots.map((slot) => parameters[slot - 1]));
  const accesses = new Set<Instruction>();
  for (const pointer of pointers) {
    // What was said of the buffer, such as NonWritable, is not true of the temporary.
    edit.removeNamesAndDecorations(pointer.id);
    const pointee = layoutFreeTwin(context, ids, pointeeOf(module, pointer.typeId));
    edit.setType(pointer, ids.pointerType(StorageClass.Function, pointee));
    for (const user of module.usersOf(pointer.id)) (derivesPointer(user.opcode) ? pointers : accesses).add(user);
  }
  const isLocalised = (id: Id): boolean => pointers.has(module.definition(id) as Instruction);
  for (const access of accesses) {
    if (access.opcode !== Op.FunctionCall) mendAccess(context, ids, access);
    else
      localiseParameters(
        context,
        ids,
        access,
        access.idSlots.filter((slot) => isLocalised(access.operands[slot])),
      );
  }
  updateFunctionType(edit, clone, ids.spare);
  edit.setOperand(call, 0, clone.id);
}

/** Values keep their types, so they are converted on their way to and from the temporary. Alignment claims go. */
function mendAccess(context: Context, ids: FreshIds, access: Instruction): void {
  const { module, edit } = context;
  const { opcode, operands, typeId } = access;
  const pointeeAt = (slot: number): Id => pointeeOf(module, module.typeOf(operands[slot]));
  const load = (slot: number): Id =>
    edit.insertBefore(access, value(Op.Load, pointeeAt(slot), ids.spare(), operands[slot])).id;
  if (opcode === Op.Load) {
    if (pointeeAt(0) === typeId) edit.setOperands(access, [operands[0]]);
    else edit.rewrite(access, Op.CopyObject, [convertLayout(context, ids, load(0), typeId, access)]);
  } else if (opcode === Op.Store || pointeeAt(0) !== pointeeAt(1)) {
    const stored = convertLayout(context, ids, opcode === Op.Store ? operands[1] : load(1), pointeeAt(0), access);
    edit.rewrite(access, Op.Store, [operands[0], stored]);
  }
}
