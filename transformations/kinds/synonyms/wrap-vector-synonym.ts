import { value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { componentCountOf, findVectorType, isScalarType } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { areEqualUpToSign } from '../../shared/values/replaceable-uses.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';
import { drawFiller, useSynonym } from '../../shared/values/use-synonyms.ts';

const OPCODES = [Op.IAdd, Op.ISub, Op.IMul, Op.FAdd, Op.FSub, Op.FMul];

/**
 * Repeats a scalar sum, difference or product on two vectors that hold its operands in one lane. That lane of the
 * result becomes a synonym of the scalar result. None of these operations can fail, whatever the other lanes hold.
 */
export const wrapVectorSynonym = defineTransformation({
  kind: 'wrap_vector_synonym',
  summary: 'Repeats a scalar operation in one lane of a vector operation.',
  weight: 4,
  freshIds: freshIdOf,

  check(context, { instructionId, vectorOperand1, vectorOperand2, freshId, scalarPosition }) {
    const { module, facts } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const scalar = placedDefinition(module, instructionId);
    if (!scalar || !OPCODES.includes(scalar.opcode) || !isScalarType(module, scalar.typeId))
      return refuse('not-scalar-arithmetic');
    if (!canMakeSynonymOf(context, instructionId)) return refuse('cannot-have-synonyms');
    const type = findVectorType(module, scalar.typeId, componentCountOf(module, module.typeOf(vectorOperand1)));
    if (type === 0) return refuse('type-not-declared');
    let isCertain = true;
    for (const [at, vector] of [vectorOperand1, vectorOperand2].entries()) {
      if (!areEqualUpToSign(module, type, module.typeOf(vector))) return refuse('wrong-type');
      const [lane, operand] = [datum(vector, [scalarPosition]), datum(scalar.operands[at])];
      if (!facts.synonyms.areSynonymous(lane, operand)) return refuse('not-synonyms');
      if (!isValueBefore(module, vector, scalar)) return refuse('operand-not-available');
      isCertain &&= facts.synonyms.isCertain(lane, operand);
    }
    return accept({ scalar, type, isCertain });
  },

  apply({ edit, facts }, { scalar, type, isCertain }, { vectorOperand1, vectorOperand2, freshId, scalarPosition }) {
    edit.insertBefore(scalar, value(scalar.opcode, type, freshId, vectorOperand1, vectorOperand2));
    facts.synonyms.add(datum(freshId, [scalarPosition]), datum(scalar.id), isCertain);
  },

  propose(proposer) {
    const { context, module, sites, supply, choose, portable, declare, fresh } = proposer;
    const scalar = sites.withOpcode(
      OPCODES,
      ({ id, typeId, operands, block }) =>
        isScalarType(module, typeId) &&
        block.isReachable &&
        canMakeSynonymOf(context, id) &&
        operands.every((operand) => canMakeSynonymOf(context, operand, !portable)),
    );
    if (!scalar) return undefined;
    const lanes = choose.between(2, 4);
    const scalarPosition = choose.below(lanes);
    supply.vectorType(scalar.typeId, lanes);
    const [vectorOperand1, vectorOperand2] = scalar.operands.map((operand): Id => {
      const type = module.typeOf(operand);
      return declare('composite_construct', {
        compositeTypeId: supply.vectorType(type, lanes),
        component: times(lanes, (at) => (at === scalarPosition ? operand : drawFiller(proposer, type, scalar))),
        instructionToInsertBefore: descriptorOf(scalar),
        allowDecorated: isDecorated(module, operand),
      });
    });
    return { instructionId: scalar.id, vectorOperand1, vectorOperand2, freshId: fresh(), scalarPosition };
  },

  followUp(proposer, { instructionId, freshId, scalarPosition }) {
    const lane = proposer.declare('composite_extract', {
      instructionToInsertBefore: descriptorOf(placedDefinition(proposer.module, instructionId) as Placed),
      compositeId: freshId,
      index: [scalarPosition],
    });
    if (lane !== 0) useSynonym(proposer, lane);
  },
});
