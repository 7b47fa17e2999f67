import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, numberRefusal } from '../../shared/types/type-rules.ts';

/** Declares a scalar specialisation constant. It has no SpecId, so it keeps its default; unused, it changes nothing. */
export const addSpecConstant = defineTransformation({
  kind: 'add_spec_constant',
  summary: 'Declares a specialisation constant that nothing can override.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId, word }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (module.opcodeOf(typeId) === Op.TypeBool)
      return accept(value(word[0] ? Op.SpecConstantTrue : Op.SpecConstantFalse, typeId, freshId));
    const refusal = numberRefusal(module, typeId, word);
    return refusal ? refuse(refusal) : accept(value(Op.SpecConstant, typeId, freshId, ...word));
  },

  apply: appendGlobal,

  propose: ({ supply, choose, fresh }) => ({
    typeId: choose.chance(0.3) ? supply.boolType() : supply.intType(),
    freshId: fresh(),
    word: [choose.below(2)],
  }),
});
