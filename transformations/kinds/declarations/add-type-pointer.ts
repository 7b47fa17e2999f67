import { typeDeclaration } from '../../../spirv/build.ts';
import { Capability, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { isLocalData, isType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, DATA_TYPES } from '../../shared/types/type-rules.ts';

const ALWAYS_ALLOWED: readonly number[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Function,
  StorageClass.Image,
];
const IN_SHADERS: readonly number[] = [
  StorageClass.Uniform,
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.PushConstant,
];

const ENABLERS = new Map<number, (module: Module) => boolean>([
  [StorageClass.Generic, (module) => module.declares(Capability.GenericPointer)],
  [StorageClass.AtomicCounter, (module) => module.declares(Capability.AtomicStorage)],
  [StorageClass.PhysicalStorageBuffer, (module) => module.declares(Capability.PhysicalStorageBufferAddresses)],
  [
    StorageClass.StorageBuffer,
    (module) =>
      module.isShader &&
      (module.minorVersion >= 3 ||
        module.hasExtension('SPV_KHR_storage_buffer_storage_class') ||
        module.hasExtension('SPV_KHR_variable_pointers')),
  ],
]);

/** Declares a pointer type, which may be the twin of another. An unused declaration changes nothing. */
export const addTypePointer = defineTransformation({
  kind: 'add_type_pointer',
  summary: 'Declares a pointer type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, storageClass, baseTypeId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (!isType(module, baseTypeId) || module.opcodeOf(baseTypeId) === Op.TypeFunction)
      return refuse('not-a-data-type');
    // Any other class may need a capability or an extension; a module that has such a pointer has those.
    const isAllowed =
      ALWAYS_ALLOWED.includes(storageClass) ||
      (module.isShader && IN_SHADERS.includes(storageClass)) ||
      ENABLERS.get(storageClass)?.(module) ||
      module.withOpcode(Op.TypePointer).some(({ operands }) => operands[0] === storageClass);
    if (!isAllowed) return refuse('storage-class-not-allowed');
    const isForKernels = storageClass === StorageClass.CrossWorkgroup && module.isShader;
    return accept(
      typeDeclaration(Op.TypePointer, freshId, storageClass, baseTypeId),
      isForKernels && 'storage-class-not-in-vulkan',
    );
  },

  apply: appendGlobal,

  propose({ module, sites, choose, fresh }) {
    const storageClass = module.isShader && choose.chance() ? StorageClass.Private : StorageClass.Function;
    const baseTypeId = sites.type(
      DATA_TYPES,
      (type) => isLocalData(module, type) && !module.findGlobal(Op.TypePointer, 0, [storageClass, type]),
    );
    return { freshId: fresh(), storageClass, baseTypeId };
  },
});
