import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { findFunctionType, findVoidType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { addWrapper, killOpcodesOf, startsWith } from '../../shared/calls/terminator-wrappers.ts';

/**
 * Adds a function that holds nothing but OpKill, OpTerminateInvocation or OpUnreachable.
 *
 * Meaning is preserved: nothing calls it yet.
 */
export const addEarlyTerminatorWrapper = defineTransformation({
  kind: 'add_early_terminator_wrapper',
  summary: 'Adds a function that holds only a kill or OpUnreachable.',
  weight: 1,
  freshIds: ({ functionFreshId, labelFreshId }) => [functionFreshId, labelFreshId],

  check({ module }, { functionFreshId, labelFreshId, opcode }) {
    if (!module.areFresh([functionFreshId, labelFreshId])) return refuse('id-in-use');
    if (![Op.Unreachable, Op.Return, ...killOpcodesOf(module)].includes(opcode)) return refuse('wrong-opcode');
    const voidType = findVoidType(module);
    const type = findFunctionType(module, voidType, []);
    return type ? accept(value(Op.Function, voidType, functionFreshId, 0, type)) : refuse('no-function-type');
  },

  apply({ edit }, definition, { labelFreshId, opcode }) {
    addWrapper(edit, definition, labelFreshId, opcode);
  },

  propose({ module, choose, supply, fresh }) {
    const opcode = choose.oneOf([Op.Unreachable, ...killOpcodesOf(module)]);
    if (module.functions.some((fn) => startsWith(fn, opcode))) return undefined;
    supply.functionType(findVoidType(module), []);
    return { functionFreshId: fresh(), labelFreshId: fresh(), opcode };
  },

  followUp({ recommend }) {
    recommend(['wrap_early_terminator_in_function', 'function_call']);
  },
});
