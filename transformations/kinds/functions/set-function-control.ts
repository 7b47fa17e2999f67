import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { INLINING, INLINING_HINTS, PROMISES } from '../../shared/calls/function-control.ts';

/**
 * Sets a function's control mask.
 *
 * Meaning is preserved: Inline and DontInline are hints, and Pure and Const may be dropped but not added.
 */
export const setFunctionControl = defineTransformation({
  kind: 'set_function_control',
  summary: 'Changes the inlining hints of a function, or drops Pure and Const.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { functionId, functionControl }) {
    const fn = module.function(functionId);
    if (!fn) return refuse('no-such-function');
    if (functionControl & ~INLINING & ~fn.definition.operands[0]) return refuse('adds-a-claim');
    return accept(fn, (functionControl & INLINING) === INLINING && 'contradictory-hints');
  },

  apply({ edit }, fn, { functionControl }) {
    edit.setOperand(fn.definition, 0, functionControl);
  },

  propose({ sites, choose }) {
    const fn = sites.function();
    if (!fn) return undefined;
    const [old] = fn.definition.operands;
    const hint = choose.oneOf(INLINING_HINTS.filter((bit) => bit !== old));
    return { functionId: fn.id, functionControl: hint | (choose.chance() ? old & PROMISES : 0) };
  },
});
