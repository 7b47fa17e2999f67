import { Op } from '../../../spirv/enums.generated.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { allowsWidth, appendGlobal, checkUniqueType } from '../../shared/types/type-rules.ts';

/** Declares a float type that the capabilities of the module allow. An unused declaration changes nothing. */
export const addTypeFloat = defineTransformation({
  kind: 'add_type_float',
  summary: 'Declares a floating-point type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, width }) {
    if (!allowsWidth(module, Op.TypeFloat, width)) return refuse('width-not-allowed');
    return checkUniqueType(module, Op.TypeFloat, freshId, [width]);
  },

  apply: appendGlobal,

  propose: ({ choose, fresh }) => ({ freshId: fresh(), width: choose.oneOf([16, 32, 32, 64]) }),
});
