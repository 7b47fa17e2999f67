import { Capability, Op } from '../../../spirv/enums.generated.ts';
import { isScalarType } from '../../../spirv/types.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, checkUniqueType } from '../../shared/types/type-rules.ts';

/** Declares a vector type. An unused declaration changes nothing. */
export const addTypeVector = defineTransformation({
  kind: 'add_type_vector',
  summary: 'Declares a vector type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, componentTypeId, componentCount }) {
    if (!isScalarType(module, componentTypeId)) return refuse('not-a-scalar-type');
    const isLong =
      ((componentCount === 8 || componentCount === 16) && module.declares(Capability.Vector16)) ||
      (componentCount > 0 && module.declares(Capability.LongVectorEXT));
    if (!isLong && (componentCount < 2 || componentCount > 4)) return refuse('size-not-allowed');
    return checkUniqueType(module, Op.TypeVector, freshId, [componentTypeId, componentCount]);
  },

  apply: appendGlobal,

  propose: ({ sites, choose, fresh }) => ({
    freshId: fresh(),
    componentTypeId: sites.type([Op.TypeBool, Op.TypeInt, Op.TypeFloat]),
    componentCount: choose.between(2, 4),
  }),
});
