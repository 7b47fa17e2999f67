import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { wordsFor } from '../../../spirv/literals.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendConstant, numberRefusal } from '../../shared/types/type-rules.ts';

const TELLING_VALUES = [0, 1, -1, 2, 3, 4, 7, 8, 31, 32, 127, 255, 256, -128, 1000];

/** Declares an integer or float constant, perhaps once more. An unused declaration changes nothing. */
export const addConstantScalar = defineTransformation({
  kind: 'add_constant_scalar',
  summary: 'Declares an integer or floating-point constant.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId, word }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const refusal = numberRefusal(module, typeId, word);
    return refusal ? refuse(refusal) : accept(value(Op.Constant, typeId, freshId, ...word));
  },

  apply: appendConstant,

  propose({ module, sites, supply, choose, fresh }) {
    const typeId = sites.type([Op.TypeInt, Op.TypeFloat], (type) => isPlainData(module, type)) || supply.intType();
    return typeId
      ? {
          freshId: fresh(),
          typeId,
          word: wordsFor(module, typeId, choose.oneOf(TELLING_VALUES)),
          isIrrelevant: choose.chance(0.3),
        }
      : undefined;
  },
});
