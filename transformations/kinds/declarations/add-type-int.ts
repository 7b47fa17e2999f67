import { Capability, Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { allowsWidth, appendGlobal, checkUniqueType } from '../../shared/types/type-rules.ts';

/** Declares an integer type that the capabilities of the module allow. An unused declaration changes nothing. */
export const addTypeInt = defineTransformation({
  kind: 'add_type_int',
  summary: 'Declares an integer type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, width, isSigned }) {
    if (!allowsWidth(module, Op.TypeInt, width)) return refuse('width-not-allowed');
    const verdict = checkUniqueType(module, Op.TypeInt, freshId, [width, Number(isSigned)]);
    if (verdict.refusal !== undefined || !isSigned || !module.declares(Capability.Kernel)) return verdict;
    // No width may be signed in a kernel, but spirv-val looks only at 32 bits.
    return width === 32 ? refuse('signed-type-in-kernel') : accept(verdict.plan, 'signed-type-in-kernel');
  },

  apply: appendGlobal,

  propose: ({ choose, fresh }) => ({
    freshId: fresh(),
    width: choose.oneOf([8, 16, 32, 32, 64]),
    isSigned: choose.chance(),
  }),
});
