import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { hasFreshIds } from './elements.ts';
import { canHaveTwin, conversionBetween, convertToTwin, supplyTwin } from './twin-types.ts';
import { codeUsing, localVariable } from './variable-uses.ts';

const MAX_WHOLE_ACCESSES = 6;

/**
 * Gives a local variable a twin of its struct or array type. Access chains reach the
 * same elements as before, and each whole load or store converts the value on its way.
 */
export const retypeVariable = defineTransformation({
  kind: 'retype_variable',
  summary: 'Gives a variable a twin of its struct or array type.',
  weight: 4,
  freshIds: ({ freshIds }) => freshIds,

  check({ module }, { variableId, pointerTypeId, freshIds }) {
    const local = localVariable(module, variableId);
    const accesses = local && wholeAccessesOf(module, local);
    if (!local || !accesses || local.operands.length > 1) return refuse('variable-cannot-be-retyped');
    const twin = pointeeOf(module, pointerTypeId);
    const conversion = conversionBetween(module, pointeeOf(module, local.typeId), twin);
    if (!conversion || storageClassOf(module, pointerTypeId) !== StorageClass.Function) return refuse('not-a-twin');
    if (!hasFreshIds(module, freshIds, accesses.length * (conversion.idCount + 1))) return refuse('id-in-use');
    return accept({ local, accesses, twin, conversion });
  },

  apply({ edit }, { local, accesses, twin, conversion }, { pointerTypeId, freshIds }) {
    edit.setType(local, pointerTypeId);
    for (const [at, access] of accesses.entries()) {
      const [held, ...ids] = freshIds.slice(at * (conversion.idCount + 1));
      if (access.opcode === Op.Store) {
        const converted = convertToTwin(
          edit,
          conversion,
          { source: access.operands[1], type: twin, result: held },
          ids,
          access,
        );
        edit.insertBefore(access, converted);
        edit.setOperand(access, 1, held);
      } else {
        edit.insertBefore(access, value(Op.Load, twin, held, ...access.operands));
        const { opcode, operands } = convertToTwin(
          edit,
          conversion,
          { source: held, type: access.typeId, result: access.id },
          ids,
          access,
        );
        edit.rewrite(access, opcode, operands);
      }
    }
  },

  propose(proposer) {
    const { module, supply, take } = proposer;
    const suits = (local: Instruction): boolean =>
      (wholeAccessesOf(module, local)?.length ?? Number.POSITIVE_INFINITY) <= MAX_WHOLE_ACCESSES;
    const local = drawOrMake(proposer, [Op.Variable], suits, ['pack_variables', 'pack_variables']);
    if (!local || (local.operands.length > 1 && !take('replace_initializer_with_store', { variableId: local.id })))
      return undefined;
    const type = pointeeOf(module, local.typeId);
    const twin = supplyTwin(proposer, type);
    const idsEach = (conversionBetween(module, type, twin)?.idCount ?? 0) + 1;
    return {
      variableId: local.id,
      pointerTypeId: supply.pointerType(StorageClass.Function, twin),
      freshIds: times(idsEach * (wholeAccessesOf(module, local)?.length ?? 0), proposer.fresh),
    };
  },
});

/** The loads and stores of the whole variable. Undefined if it has any other use but access chains into it. */
function wholeAccessesOf(module: Module, { id, typeId }: Instruction): Instruction[] | undefined {
  const type = pointeeOf(module, typeId);
  if (!canHaveTwin(module, type) || !hasOnlyRelaxedPrecision(module, id)) return undefined;
  const accesses = codeUsing(module, id).filter(
    ({ opcode, operands }) => !(isAccessChain(opcode) && operands.length > 1),
  );
  const isConvertible = ({ opcode, operands }: Instruction): boolean =>
    opcode === Op.Load || (opcode === Op.Store && module.typeOf(operands[1]) === type);
  return accesses.every(isConvertible) ? accesses : undefined;
}
