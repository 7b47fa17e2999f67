import { Capability, Op } from '../../../spirv/enums.generated.ts';
import { componentOpcodeOf } from '../../../spirv/types.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, checkUniqueType } from '../../shared/types/type-rules.ts';

/** Declares a matrix type. An unused declaration changes nothing. */
export const addTypeMatrix = defineTransformation({
  kind: 'add_type_matrix',
  summary: 'Declares a matrix type.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, columnTypeId, columnCount }) {
    if (!module.isShader && !module.declares(Capability.Matrix)) return refuse('no-matrix-capability');
    const isColumn =
      module.opcodeOf(columnTypeId) === Op.TypeVector && componentOpcodeOf(module, columnTypeId) === Op.TypeFloat;
    if (!isColumn) return refuse('not-a-float-vector');
    if (columnCount < 2 || columnCount > 4) return refuse('size-not-allowed');
    return checkUniqueType(module, Op.TypeMatrix, freshId, [columnTypeId, columnCount]);
  },

  apply: appendGlobal,

  propose({ supply, choose, fresh }) {
    const columnTypeId = supply.vectorType(supply.floatType(), choose.between(2, 4));
    return { freshId: fresh(), columnTypeId, columnCount: choose.between(2, 4) };
  },
});
