import { Op } from '../../../spirv/enums.generated.ts';
import { MAX_PARAMETERS } from '../../../spirv/limits.ts';
import { times } from '../../../spirv/lists.ts';
import { isLocalData, isType } from '../../../spirv/types.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, checkUniqueType, DATA_TYPES } from '../../shared/types/type-rules.ts';

/** Declares a function type. An unused declaration changes nothing. */
export const addTypeFunction = defineTransformation({
  kind: 'add_type_function',
  summary: 'Declares a function type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, returnTypeId, argumentTypeId }) {
    const signature = [returnTypeId, ...argumentTypeId];
    if (signature.some((type) => !isType(module, type) || module.opcodeOf(type) === Op.TypeFunction))
      return refuse('not-a-data-type');
    if (argumentTypeId.some((type) => module.opcodeOf(type) === Op.TypeVoid)) return refuse('void-parameter');
    if (argumentTypeId.length > MAX_PARAMETERS) return refuse('too-many-parameters');
    return checkUniqueType(module, Op.TypeFunction, freshId, signature);
  },

  apply: appendGlobal,

  propose({ module, sites, choose, fresh }) {
    const type = (): number => sites.type(DATA_TYPES, (id) => isLocalData(module, id));
    return { freshId: fresh(), returnTypeId: type(), argumentTypeId: times(choose.below(4), type) };
  },
});
