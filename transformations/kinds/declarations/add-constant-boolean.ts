import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendConstant } from '../../shared/types/type-rules.ts';

/** Declares true or false, perhaps once more. An unused declaration changes nothing. */
export const addConstantBoolean = defineTransformation({
  kind: 'add_constant_boolean',
  summary: 'Declares a boolean constant.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, isTrue }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const type = findBoolType(module);
    return type ? accept(value(isTrue ? Op.ConstantTrue : Op.ConstantFalse, type, freshId)) : refuse('no-boolean-type');
  },

  apply: appendConstant,

  propose({ supply, choose, fresh }) {
    supply.boolType();
    return { freshId: fresh(), isTrue: choose.chance(), isIrrelevant: choose.chance(0.3) };
  },
});
