import type { TransformationMakeVariablePointer as Message } from '../../../proto/messages.generated.ts';
import { isAvailableBefore } from '../../../spirv/availability.ts';
import { value, variable } from '../../../spirv/build.ts';
import { isVolatilePointer } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { containsType, findPointerType, isPlainData, variablePointerCapability } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { locateUse, type Placed, useDescriptorOf } from '../../engine/descriptors.ts';
import { holdsSlots, type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { passThrough } from '../../shared/pointers/variables.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { typeAlong } from './chains.ts';

const USERS: readonly Op[] = [Op.Load, Op.Store, Op.AtomicIAdd, Op.AtomicUMax, Op.AtomicOr, Op.AtomicExchange];

/**
 * Passes a use of a pointer into a storage buffer or workgroup memory through an OpSelect that always chooses it,
 * an OpPhi that takes it on every edge, or a variable. It declares the variable-pointers capability that this needs.
 */
export const makeVariablePointer = defineTransformation({
  kind: 'make_variable_pointer',
  summary: 'Passes a pointer through an OpSelect, an OpPhi or a variable.',
  weight: 2,
  freshIds: ({ freshId, variableFreshId }) => [freshId, variableFreshId],

  check(context, message) {
    const { module } = context;
    if (!module.isFresh(message.freshId)) return refuse('id-in-use');
    const use = locateUse(module, message.use);
    const pointer = use?.slot === 0 && USERS.includes(use.user.opcode) && eligible(module, use.user.operands[0]);
    if (!use || !pointer || !use.user.block.isReachable) return refuse('pointer-cannot-vary');
    const detour = checkDetour(context, use.user, pointer, message);
    return detour.refusal === undefined ? accept({ user: use.user, pointer, detour: detour.plan }) : detour;
  },

  apply(context, { user, pointer, detour }, { freshId }) {
    const { module, edit } = context;
    edit.requireCapability(variablePointerCapability(pointer.storageClass));
    if (module.minorVersion < 3) edit.requireExtension('SPV_KHR_variable_pointers');
    if (detour.opcode === Op.Variable) passThrough(context, detour, pointer.id, freshId, user);
    else edit.insertBefore(detour.opcode === Op.Phi ? user.block.first : user, detour);
    edit.setOperand(user, 0, freshId);
  },

  propose({ module, sites, supply, choose, fresh }) {
    const user = sites.withOpcode(USERS, ({ operands }) => eligible(module, operands[0]));
    const pointer = user && pointerOf(module, user.operands[0]);
    if (!user || !pointer) return undefined;
    const type = module.typeOf(pointer.id);
    const message = {
      opcode: Op.Phi,
      use: useDescriptorOf(user, 0),
      freshId: fresh(),
      conditionId: 0,
      otherId: 0,
      variableFreshId: 0,
    };
    if (reachesEveryEdge(module, pointer.id, user) && choose.chance(0.7)) return message;
    if (choose.chance(0.25) && supply.pointerType(StorageClass.Function, type))
      return { ...message, opcode: Op.Load, variableFreshId: fresh() };
    const other = sites.valueOfType(type, user, ({ id }) => eligible(module, id)?.root === pointer.root);
    const otherId = (choose.chance(0.2) && supply.null(type)) || (other?.id ?? pointer.id);
    return { ...message, opcode: Op.Select, conditionId: supply.bool(choose.chance()), otherId };
  },

  followUp({ module, recommend }, { freshId }) {
    const block = module.definition(freshId)?.block?.id;
    recommend(['replace_constant_with_uniform', 'replace_opselect_with_conditional_branch'], block);
  },
});

function checkDetour(
  { module, facts }: Context,
  user: Placed,
  pointer: Pointer,
  message: Message,
): Verdict<Instruction> {
  const { freshId, conditionId, otherId, variableFreshId } = message;
  const type = module.typeOf(pointer.id);
  switch (message.opcode) {
    case Op.Phi:
      if (!reachesEveryEdge(module, pointer.id, user)) return refuse('pointer-unavailable');
      return accept(value(Op.Phi, type, freshId, ...flatMapped(user.block.predecessors, ({ id }) => [pointer.id, id])));
    case Op.Load: {
      const holder = findPointerType(module, StorageClass.Function, type);
      if (!module.areFresh([freshId, variableFreshId])) return refuse('id-in-use');
      return holder ? accept(variable(holder, variableFreshId, StorageClass.Function)) : refuse('no-pointer-type');
    }
    case Op.Select: {
      const condition = module.opcodeOf(conditionId);
      if ((condition !== Op.ConstantTrue && condition !== Op.ConstantFalse) || facts.isIrrelevant(conditionId))
        return refuse('condition-unknown');
      const isAlike = module.opcodeOf(otherId) === Op.ConstantNull || eligible(module, otherId)?.root === pointer.root;
      if (module.typeOf(otherId) !== type || !isAlike || !isAvailableBefore(module, otherId, user))
        return refuse('wrong-other-pointer');
      const arms = condition === Op.ConstantTrue ? [pointer.id, otherId] : [otherId, pointer.id];
      return accept(value(Op.Select, type, freshId, conditionId, ...arms));
    }
    default:
      return refuse('not-a-detour');
  }
}

function reachesEveryEdge(module: Module, pointer: Id, { block }: Placed): boolean {
  const isFromAbove = block.index > 0 && module.definition(pointer)?.block !== block;
  return isFromAbove && block.predecessors.every(({ terminator }) => isAvailableBefore(module, pointer, terminator));
}

/** A variable pointer points into one known buffer, and neither into nor at a matrix. */
function eligible(module: Module, id: Id): Pointer | undefined {
  const pointer = pointerOf(module, id);
  const isShared =
    pointer?.storageClass === StorageClass.StorageBuffer || pointer?.storageClass === StorageClass.Workgroup;
  if (!pointer || !isShared || !module.isShader) return undefined;
  const { root, pointee } = pointer;
  if (root.opcode !== Op.Variable || holdsSlots(module, root) || isVolatilePointer(module, id)) return undefined;
  if (!isPlainData(module, pointee) || containsType(module, pointee, ({ opcode }) => opcode === Op.TypeMatrix))
    return undefined;
  for (
    let at = module.definition(id) as Instruction;
    at !== root;
    at = module.definition(at.operands[0]) as Instruction
  ) {
    if (!hasOnlyRelaxedPrecision(module, at.id)) return undefined;
    for (let length = 0; isAccessChain(at.opcode) && length < at.operands.length; length++)
      if (module.opcodeOf(typeAlong(module, at, length)) === Op.TypeMatrix) return undefined;
  }
  return pointer;
}
