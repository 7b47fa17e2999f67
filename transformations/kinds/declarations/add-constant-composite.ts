import { Op } from '../../../spirv/enums.generated.ts';
import { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { isFixedConstant } from '../../../spirv/opcodes.ts';
import { elementCountOf, elementTypeOf, isLocalData, isSmallData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendConstant, constituentRefusal } from '../../shared/types/type-rules.ts';

/** Declares a vector, matrix, array or struct constant. An unused declaration changes nothing. */
export const addConstantComposite = defineTransformation({
  kind: 'add_constant_composite',
  summary: 'Declares a composite constant.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module, facts }, { freshId, typeId, constituentId, isIrrelevant }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const refusal = constituentRefusal(
      module,
      typeId,
      constituentId,
      (part) => isFixedConstant(part) || part === Op.Undef,
    );
    if (refusal) return refuse(refusal);
    const isLoose = (id: number): boolean => module.opcodeOf(id) === Op.Undef || facts.isIrrelevant(id);
    return accept(
      new Instruction(Op.ConstantComposite, typeId, freshId, constituentId),
      !isIrrelevant && constituentId.some(isLoose) && 'constituent-has-no-fixed-value',
    );
  },

  apply: appendConstant,

  propose({ module, sites, supply, choose, fresh }) {
    const typeId =
      sites.type(
        [Op.TypeVector, Op.TypeMatrix, Op.TypeArray, Op.TypeStruct],
        (type) => isSmallData(module, type, 16) && isLocalData(module, type),
      ) || supply.vectorType(supply.intType(), 2);
    const constituentId = times(elementCountOf(module, typeId), (at) =>
      supply.constant(elementTypeOf(module, typeId, at), choose.below(3)),
    );
    return { freshId: fresh(), typeId, constituentId, isIrrelevant: choose.chance(0.3) };
  },
});
