import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';

/** Swaps the declarations of two variables of one function. Their order means nothing. */
export const swapFunctionVariables = defineTransformation({
  kind: 'swap_function_variables',
  summary: 'Swaps the declarations of two local variables.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { resultId1, resultId2 }) {
    const [a, b] = [placedDefinition(module, resultId1), placedDefinition(module, resultId2)];
    if (a?.opcode !== Op.Variable || b?.opcode !== Op.Variable) return refuse('not-a-local-variable');
    const { block } = a;
    if (b.block !== block) return refuse('different-functions');
    const [early, late] = block.body.precedes(a, b) ? [a, b] : [b, a];
    // Old-style debug instructions may stand among the variables.
    if (module.usersOf(early.id).some((user) => user.block === block && block.body.precedes(user, late)))
      return refuse('passes-its-use');
    return accept({ early, late });
  },

  apply({ edit }, { early, late }) {
    const afterLate = late.next as Instruction;
    edit.moveBefore(early, late);
    edit.moveBefore(afterLate, early);
  },

  propose({ sites, choose, enable }) {
    const draw = (): Placed | undefined => sites.withOpcode([Op.Variable], ({ next }) => next?.opcode === Op.Variable);
    const first = draw() ?? (enable('add_local_variable') && enable('add_local_variable') && draw());
    if (!first) return undefined;
    let second = first.next as Instruction;
    for (let steps = choose.below(8); steps > 0 && second.next?.opcode === Op.Variable; steps--) second = second.next;
    return { resultId1: first.id, resultId2: second.id };
  },
});
