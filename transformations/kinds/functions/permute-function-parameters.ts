import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { isOnlyCalled, linkageHazard, updateFunctionType } from '../../shared/calls/signature.ts';
import { isPermutation } from '../../shared/values/permutations.ts';
import { drawCallee } from './call-sites.ts';

/**
 * Reorders a function's parameters: place `i` gets the parameter that was at `permutation[i]`.
 *
 * Meaning is preserved: the arguments of every call are reordered alike.
 */
export const permuteFunctionParameters = defineTransformation({
  kind: 'permute_function_parameters',
  summary: "Reorders a function's parameters, and the arguments of its calls.",
  weight: 2,
  freshIds: ({ functionTypeFreshId }) => [functionTypeFreshId],

  check({ module }, { functionId, functionTypeFreshId, permutation }) {
    const fn = module.function(functionId);
    if (!fn || !isOnlyCalled(fn)) return refuse('signature-is-fixed');
    if (!isPermutation(permutation, fn.parameters.length)) return refuse('not-a-permutation');
    return module.isFresh(functionTypeFreshId) ? accept(fn, linkageHazard(fn)) : refuse('id-in-use');
  },

  apply({ edit }, fn, { functionTypeFreshId, permutation }) {
    const { parameters } = fn;
    const permuted = permutation.map((from) => parameters[from].copy());
    for (const [at, { typeId, id }] of permuted.entries())
      edit.rewrite(parameters[at], Op.FunctionParameter, [], typeId, id);
    for (const call of fn.calls) edit.setOperands(call, [fn.id, ...permutation.map((from) => call.operands[from + 1])]);
    updateFunctionType(edit, fn, () => functionTypeFreshId);
  },

  propose(proposer) {
    const fn =
      drawCallee(proposer, ({ parameters }) => parameters.length > 1) ??
      proposer.module.function(proposer.enable('add_parameter')?.functionId ?? 0);
    if (!fn) return undefined;
    const permutation = proposer.choose.permutation(fn.parameters.length);
    return { functionId: fn.id, functionTypeFreshId: proposer.fresh(), permutation };
  },
});
