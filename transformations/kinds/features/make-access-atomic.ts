import { isDecorated } from '../../../spirv/decorations.ts';
import { isVolatilePointer } from '../../../spirv/effects.ts';
import { ExecutionModel, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isWordType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { isAllOfStage } from '../../shared/calls/stages.ts';
import { isConstantMemory, pointerOf } from '../../shared/pointers/pointers.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import { scopesOf } from './memory-order.ts';

const SHARED: readonly StorageClass[] = [StorageClass.Workgroup, StorageClass.StorageBuffer, StorageClass.Uniform];

/**
 * Makes a load or store of a 32-bit integer in shared memory a relaxed atomic.
 * Meaning is preserved: an access that races with none reads and writes the same either way.
 */
export const makeAccessAtomic = defineTransformation({
  kind: 'make_access_atomic',
  summary: 'Makes a load or store of shared memory atomic.',
  weight: 3,
  freshIds: () => [],

  check(context, { access, scopeId, semanticsId }) {
    const { module } = context;
    const plain = locate(module, access);
    if (!plain || (plain.opcode !== Op.Load && plain.opcode !== Op.Store)) return refuse('not-a-load-or-store');
    const refusal = accessRefusal(module, plain);
    if (refusal) return refuse(refusal);
    const scope = fixedWordOf(context, scopeId);
    if (scope === undefined || !scopesOf(module).includes(scope)) return refuse('wrong-scope');
    return fixedWordOf(context, semanticsId) === 0
      ? accept(plain, promiseHazard(plain.block.fn, true))
      : refuse('wrong-semantics');
  },

  apply({ edit }, plain, { scopeId, semanticsId }) {
    const opcode = plain.opcode === Op.Load ? Op.AtomicLoad : Op.AtomicStore;
    edit.rewrite(plain, opcode, plain.operands.toSpliced(1, 0, scopeId, semanticsId));
  },

  propose({ module, sites, choose, supply }) {
    const access = sites.withOpcode([Op.Load, Op.Store], (at) => !accessRefusal(module, at));
    if (!access) return undefined;
    return {
      access: descriptorOf(access),
      scopeId: supply.integer(choose.oneOf(scopesOf(module))),
      semanticsId: supply.integer(0),
    };
  },

  followUp: ({ recommend }) => recommend(['replace_atomic_operation', 'strengthen_memory_semantics']),
});

function accessRefusal(module: Module, { opcode, id, operands }: Instruction): string | undefined {
  const pointer = pointerOf(module, operands[0]);
  if (!pointer || !SHARED.includes(pointer.storageClass) || !module.isShader) return 'class-has-no-atomics';
  if (!isWordType(module, pointer.pointee)) return 'type-has-no-atomics';
  if (pointer.root.opcode !== Op.Variable || isConstantMemory(module, pointer)) return 'class-has-no-atomics';
  const isPlain = operands.length === (opcode === Op.Load ? 1 : 2) && !isDecorated(module, id);
  if (!isPlain || isVolatilePointer(module, pointer.id)) return 'access-is-not-plain';
  // A helper invocation gets no value from an atomic, and the vertex stages need a device feature for one.
  return opcode === Op.Load && !isAllOfStage(module, ExecutionModel.GLCompute) ? 'load-outside-compute' : undefined;
}
