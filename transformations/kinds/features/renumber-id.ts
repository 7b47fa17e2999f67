import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';

/** Keeps the cost of a step from following the module's size. */
const MAX_USERS = 64;

/**
 * Gives a block, function, local value or constant a new number, so that the order of ids no longer follows that of
 * definitions. Numbers have no meaning. An id that a fact is about keeps its own.
 */
export const renumberId = defineTransformation({
  kind: 'renumber_id',
  summary: 'Gives a block, function, value or constant a new number.',
  weight: 1,
  freshIds: freshIdOf,

  check(context, { id, freshId }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const definition = module.definition(id);
    if (!definition || (!definition.fn && !isConstant(definition.opcode))) return refuse('cannot-be-renumbered');
    if (module.debugInfo?.mentioned.has(id)) return refuse('cannot-be-renumbered');
    if (module.hasUnknownOpcodes || module.usersOf(id).length > MAX_USERS) return refuse('too-many-users');
    return hasFacts(context, id) ? refuse('id-has-facts') : accept(definition);
  },

  apply({ edit }, definition, { id, freshId }) {
    edit.setId(definition, freshId);
    edit.replaceUses(id, freshId, () => true);
  },

  propose({ context, module, sites, choose, fresh }) {
    const suits = ({ id }: Instruction): boolean => id !== 0 && !hasFacts(context, id);
    const opcode = choose.oneOf([Op.Label, Op.Label, Op.Phi, Op.Variable, Op.Function, Op.Constant, Op.Nop]);
    const subject =
      choose.find(module.withOpcode(opcode), (at) => suits(at) && (at.fn || opcode === Op.Constant)) ??
      sites.instruction(suits);
    return subject && { id: subject.id, freshId: fresh() };
  },
});

function hasFacts({ facts }: Context, id: Id): boolean {
  const sets = [
    facts.deadBlocks,
    facts.livesafeFunctions,
    facts.irrelevantIds,
    facts.irrelevantPointees,
    facts.observations.predicates,
  ];
  return sets.some((set) => set.has(id)) || facts.synonyms.hasAny(id);
}
