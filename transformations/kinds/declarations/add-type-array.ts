import { typeDeclaration } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isLocalData, isPlainData, isSmallData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, DATA_TYPES, partRefusal } from '../../shared/types/type-rules.ts';
import { constantWords } from '../../shared/values/constant-values.ts';

/** Declares an array type of a fixed length. An unused declaration changes nothing. */
export const addTypeArray = defineTransformation({
  kind: 'add_type_array',
  summary: 'Declares an array type.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { freshId, elementTypeId, sizeId, allowSpecConstant }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const refusal = partRefusal(module, elementTypeId);
    if (refusal) return refuse(refusal);
    const mayBeLength = allowSpecConstant || module.opcodeOf(sizeId) === Op.Constant;
    const size =
      mayBeLength && module.opcodeOf(module.typeOf(sizeId)) === Op.TypeInt ? constantWords(module, sizeId) : undefined;
    if (size?.length !== 1 || (size[0] | 0) < 1) return refuse('not-a-length');
    return accept(
      typeDeclaration(Op.TypeArray, freshId, elementTypeId, sizeId),
      !isPlainData(module, elementTypeId) && 'element-is-not-plain-data',
    );
  },

  apply: appendGlobal,

  propose({ module, sites, supply, choose, fresh }) {
    const elementTypeId = sites.type(DATA_TYPES, (type) => isLocalData(module, type) && isSmallData(module, type, 6));
    return elementTypeId
      ? { sizeId: supply.integer(choose.between(1, 5)), freshId: fresh(), elementTypeId }
      : undefined;
  },
});
