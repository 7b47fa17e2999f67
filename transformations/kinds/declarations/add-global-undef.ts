import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { holdsStorageOnlyType, isLocalData, isPointerType, isType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, DATA_TYPES } from '../../shared/types/type-rules.ts';

/** Declares an OpUndef outside any function. An unused declaration changes nothing. */
export const addGlobalUndef = defineTransformation({
  kind: 'add_global_undef',
  summary: 'Declares an undefined value.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const opcode = module.opcodeOf(typeId);
    if (!isType(module, typeId) || opcode === Op.TypeFunction || opcode === Op.TypeVoid)
      return refuse('not-a-data-type');
    if (isPointerType(module, typeId)) return refuse('pointer-type');
    if (holdsStorageOnlyType(module, typeId)) return refuse('storage-only-type');
    return accept(value(Op.Undef, typeId, freshId));
  },

  apply: appendGlobal,

  propose: ({ module, sites, fresh }) => ({
    freshId: fresh(),
    typeId: sites.type(DATA_TYPES, (type) => isLocalData(module, type)),
  }),
});
