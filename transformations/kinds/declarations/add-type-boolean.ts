import { Op } from '../../../spirv/enums.generated.ts';
import { defineTransformation } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, checkUniqueType } from '../../shared/types/type-rules.ts';

/** Declares OpTypeBool. An unused declaration changes nothing. */
export const addTypeBoolean = defineTransformation({
  kind: 'add_type_boolean',
  summary: 'Declares the boolean type.',
  weight: 1,
  freshIds: freshIdOf,

  check: ({ module }, { freshId }) => checkUniqueType(module, Op.TypeBool, freshId, []),

  apply: appendGlobal,

  propose: ({ fresh }) => ({ freshId: fresh() }),
});
