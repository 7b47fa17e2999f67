import { variable } from '../../../spirv/build.ts';
import { Capability, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isFixedConstant } from '../../../spirv/opcodes.ts';
import {
  containsType,
  hasLogicalPointers,
  holdsStorageOnlyType,
  pointeeOf,
  storageClassOf,
} from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { hasWorkgroups } from '../../shared/calls/stages.ts';
import { contentHazard, declareVariable, drawVariableType } from '../../shared/pointers/variables.ts';
import { everyLeaf } from '../../shared/values/constant-leaves.ts';

/** Declares a Private or Workgroup variable. Nothing uses it yet, so nothing changes. */
export const addGlobalVariable = defineTransformation({
  kind: 'add_global_variable',
  summary: 'Declares a Private or Workgroup variable.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId, storageClass, initializerId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const isShared = storageClass === StorageClass.Workgroup;
    if (!isShared && storageClass !== StorageClass.Private) return refuse('storage-class-not-allowed');
    if (storageClassOf(module, typeId) !== storageClass) return refuse('wrong-pointer-type');
    const pointee = pointeeOf(module, typeId);
    if (
      initializerId &&
      (isShared || module.typeOf(initializerId) !== pointee || !hasKnownValue(module, initializerId))
    )
      return refuse('wrong-initialiser');
    if (!canBeHeld(module, pointee)) return refuse('type-cannot-be-held');
    if (isShared && module.declares(Capability.WorkgroupMemoryExplicitLayoutKHR) && module.minorVersion >= 4)
      return refuse('workgroup-memory-has-a-layout');
    return accept(
      variable(typeId, freshId, storageClass, initializerId),
      contentHazard(module, pointee) ?? (isShared && !allHaveWorkgroups(module) && 'stage-has-no-workgroups'),
    );
  },

  apply(context, declaration, { valueIsIrrelevant }) {
    declareVariable(context, declaration);
    if (valueIsIrrelevant) context.facts.markPointeeIrrelevant(declaration.id);
  },

  propose(proposer) {
    const { module, supply, choose, fresh } = proposer;
    const isShared = !module.isShader || (choose.chance(0.2) && allHaveWorkgroups(module));
    const storageClass = isShared ? StorageClass.Workgroup : StorageClass.Private;
    const type = drawVariableType(proposer);
    return {
      typeId: supply.pointerType(storageClass, type),
      initializerId: isShared ? 0 : supply.constant(type, choose.below(2)) || supply.null(type),
      freshId: fresh(),
      storageClass,
      valueIsIrrelevant: true,
    };
  },

  followUp: ({ recommend }) => recommend(['access_chain', 'load', 'store']),
});

function allHaveWorkgroups(module: Module): boolean {
  return module.entryPoints.toArray().every(hasWorkgroups);
}

function canBeHeld(module: Module, type: Id): boolean {
  const isBarred = ({ opcode }: Instruction): boolean =>
    opcode === Op.TypeVoid || (opcode === Op.TypePointer && hasLogicalPointers(module));
  return !holdsStorageOnlyType(module, type) && !containsType(module, type, isBarred);
}

/** Whether no part of the constant is undefined or left to specialisation. */
function hasKnownValue(module: Module, constant: Id): boolean {
  return everyLeaf(module, constant, ({ opcode }) => isFixedConstant(opcode));
}
