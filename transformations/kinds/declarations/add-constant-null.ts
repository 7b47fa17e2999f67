import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import {
  containsType,
  hasLogicalPointers,
  holdsStorageOnlyType,
  isLocalData,
  isType,
  storageClassOf,
  variablePointerCapability,
} from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, DATA_TYPES } from '../../shared/types/type-rules.ts';

const NULLABLE_TYPES = [...DATA_TYPES, Op.TypeEvent, Op.TypeDeviceEvent, Op.TypeReserveId, Op.TypeQueue];
const NULLABLE_CLASSES: readonly number[] = [StorageClass.StorageBuffer, StorageClass.Workgroup];

/** Declares an OpConstantNull. An unused declaration changes nothing. */
export const addConstantNull = defineTransformation({
  kind: 'add_constant_null',
  summary: 'Declares a null constant.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const storageClass = storageClassOf(module, typeId);
    const isNullPointerAllowed = module.declares(variablePointerCapability(storageClass));
    const lacksNull = ({ opcode, operands }: Instruction): boolean =>
      opcode === Op.TypePointer
        ? hasLogicalPointers(module) && (!isNullPointerAllowed || !NULLABLE_CLASSES.includes(operands[0]))
        : !NULLABLE_TYPES.includes(opcode);
    if (storageClass !== undefined && !isNullPointerAllowed) return refuse('type-has-no-null');
    if (!isType(module, typeId) || containsType(module, typeId, lacksNull)) return refuse('type-has-no-null');
    if (holdsStorageOnlyType(module, typeId)) return refuse('storage-only-type');
    return accept(value(Op.ConstantNull, typeId, freshId));
  },

  apply: appendGlobal,

  propose: ({ module, sites, fresh }) => ({
    freshId: fresh(),
    typeId: sites.type(DATA_TYPES, (type) => isLocalData(module, type)),
  }),
});
