import { Op } from '../../../spirv/enums.generated.ts';
import { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, constituentRefusal } from '../../shared/types/type-rules.ts';

/** Declares a composite of fixed and specialisation constants. An unused declaration changes nothing. */
export const addSpecConstantComposite = defineTransformation({
  kind: 'add_spec_constant_composite',
  summary: 'Declares a composite specialisation constant.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId, constituentId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const refusal = constituentRefusal(module, typeId, constituentId, (part) => isConstant(part) || part === Op.Undef);
    return refusal
      ? refuse(refusal)
      : accept(new Instruction(Op.SpecConstantComposite, typeId, freshId, constituentId));
  },

  apply: appendGlobal,

  propose({ supply, choose, declare, fresh }) {
    const [int, count] = [supply.intType(), choose.between(2, 4)];
    const constituentId = times(count, (at) =>
      at === 0 ? declare('add_spec_constant', { typeId: int, word: [count] }) : supply.integer(at),
    );
    return { typeId: supply.vectorType(int, count), freshId: fresh(), constituentId };
  },
});
