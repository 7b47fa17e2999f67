import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { componentCountOf } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { useSynonym } from '../../shared/values/use-synonyms.ts';
import { Expansion } from './expansion.ts';

const OPCODES = [Op.Any, Op.All];

/** Computes an OpAny or OpAll again, as a chain of ORs or ANDs over the lanes, which makes a synonym of its result. */
export const expandVectorReduction = defineTransformation({
  kind: 'expand_vector_reduction',
  summary: 'Repeats an OpAny or OpAll lane by lane.',
  weight: 1,
  freshIds: ({ freshIds }) => freshIds,

  check({ module }, { instructionResultId, freshIds }) {
    const reduction = placedDefinition(module, instructionResultId);
    if (!reduction || !OPCODES.includes(reduction.opcode)) return refuse('not-a-reduction');
    const [vector] = reduction.operands;
    const type = module.typeOf(vector);
    if (module.opcodeOf(type) !== Op.TypeVector) return refuse('not-a-reduction');
    const join = reduction.opcode === Op.Any ? Op.LogicalOr : Op.LogicalAnd;
    const code = new Expansion(module, freshIds);
    const [first, second, ...rest] = times(componentCountOf(module, type), (lane) => code.extract(type, vector, lane));
    rest.reduce(
      (sofar, lane) => code.op(join, reduction.typeId, lane, sofar),
      code.op(join, reduction.typeId, first, second),
    );
    const refusal = code.idRefusal();
    return refusal === undefined ? accept({ reduction, code }) : refuse(refusal);
  },

  apply(context, { reduction, code }) {
    const { facts } = context;
    code.insertBefore(context, reduction);
    if (canMakeSynonymOf(context, reduction.id))
      facts.synonyms.add(datum(code.lastId), datum(reduction.id), !facts.isIrrelevant(reduction.operands[0]));
  },

  propose({ module, sites, fresh }) {
    const reduction = sites.withOpcode(OPCODES);
    if (!reduction) return undefined;
    const lanes = componentCountOf(module, module.typeOf(reduction.operands[0]));
    return { instructionResultId: reduction.id, freshIds: times(2 * lanes - 1, fresh) };
  },

  followUp: (proposer, { freshIds }) => useSynonym(proposer, freshIds[freshIds.length - 1]),
});
