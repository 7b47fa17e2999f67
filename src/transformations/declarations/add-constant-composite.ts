import { Op } from '../../spirv/enums.generated.ts';
import { Instruction } from '../../spirv/instruction.ts';
import { isFixedConstant } from '../../spirv/opcodes.ts';
import { elementCountOf, elementTypeOf, isBlockType, isCompositeType, isLocalData } from '../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../contract.ts';
import { appendConstant, freshIdOf, holdsStorageOnlyType, isSmallData } from './type-rules.ts';

/** No instruction has room for more. */
const MAX_CONSTITUENTS = 65_532;

/** Declares a vector, matrix, array or struct constant. An unused declaration changes nothing. */
export const addConstantComposite = defineTransformation({
  kind: 'add_constant_composite',
  summary: 'Declares a composite constant.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module, facts }, { freshId, typeId, constituentId, isIrrelevant }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (!isCompositeType(module, typeId) || isBlockType(module, typeId)) return refuse('not-a-composite-type');
    const count = elementCountOf(module, typeId);
    const isUnsized = count === 0 && module.opcodeOf(typeId) !== Op.TypeStruct;
    if (isUnsized || constituentId.length !== count || count > MAX_CONSTITUENTS)
      return refuse('wrong-constituent-count');
    let hazard: string | undefined;
    for (const [at, id] of constituentId.entries()) {
      const part = module.definition(id);
      if (!part || part.typeId !== elementTypeOf(module, typeId, at)) return refuse('wrong-constituent-type');
      if (part.block || !(isFixedConstant(part.opcode) || part.opcode === Op.Undef))
        return refuse('constituent-is-not-constant');
      if (!isIrrelevant && (part.opcode === Op.Undef || facts.isIrrelevant(id)))
        hazard = 'constituent-has-no-fixed-value';
    }
    if (holdsStorageOnlyType(module, typeId)) return refuse('storage-only-type');
    return accept(new Instruction(Op.ConstantComposite, typeId, freshId, constituentId), hazard);
  },

  apply: appendConstant,

  propose({ module, sites, supply, choose, fresh }) {
    const typeId =
      sites.type(
        [Op.TypeVector, Op.TypeMatrix, Op.TypeArray, Op.TypeStruct],
        (type) => isSmallData(module, type, 16) && isLocalData(module, type),
      ) || supply.vectorType(supply.intType(), 2);
    const constituentId = Array.from({ length: elementCountOf(module, typeId) }, (_, at) =>
      supply.constant(elementTypeOf(module, typeId, at), choose.below(3)),
    );
    return { freshId: fresh(), typeId, constituentId, isIrrelevant: choose.chance(0.3) };
  },
});
