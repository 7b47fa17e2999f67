import { statement, value, variable } from '../../../spirv/build.ts';
import { functionsReaching } from '../../../spirv/call-graph.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { MAX_PARAMETERS } from '../../../spirv/limits.ts';
import { times } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { dropPromises } from '../../shared/calls/function-control.ts';
import { appendParameter, hasPrivateSignature, updateFunctionType } from '../../shared/calls/signature.ts';
import { declareVariable, suitsVariable } from '../../shared/pointers/variables.ts';
import { hasOnlyValueDecorations } from '../../shared/values/value-decorations.ts';
import { drawCallee } from './call-sites.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/**
 * Makes a function void. It stores its result through a new last parameter or in a new Private variable, and a load
 * after each call takes over the call's id.
 *
 * Meaning is preserved: the store is the last thing before each return, and the load the first after each call.
 */
export const returnThroughMemory = defineTransformation({
  kind: 'return_through_memory',
  summary: 'Returns a result through an out parameter or a Private variable.',
  weight: 3,
  freshIds: idsIn,

  check(context, message) {
    const { module } = context;
    const fn = module.function(message.functionId);
    if (!fn || !hasPrivateSignature(fn) || fn.parameters.length >= MAX_PARAMETERS) return refuse('signature-is-fixed');
    if (!suits(fn)) return refuse('unsupported-result');
    if (message.usesGlobal && !module.isShader) return refuse('no-private-memory');
    const refusal = idRefusal(context, message, idsFor(fn));
    return refusal ? refuse(refusal) : accept(fn);
  },

  apply(context, fn, message) {
    const { edit, facts } = context;
    const { usesGlobal } = message;
    const ids = new FreshIds(context, message);
    const { returnType } = fn;
    const out = ids.spare();
    const storageClass = usesGlobal ? StorageClass.Private : StorageClass.Function;
    const pointerType = ids.pointerType(storageClass, returnType);
    const voidType = ids.global(Op.TypeVoid, 0);
    if (usesGlobal) declareVariable(context, variable(pointerType, out, storageClass));
    else appendParameter(edit, fn, value(Op.FunctionParameter, pointerType, out));
    for (const { terminator } of fn.blocks) {
      if (terminator.opcode !== Op.ReturnValue) continue;
      edit.insertBefore(terminator, statement(Op.Store, out, terminator.operands[0]));
      edit.rewrite(terminator, Op.Return, []);
    }
    for (const call of fn.calls) {
      const { id, operands } = call;
      const slot = usesGlobal ? out : ids.spare();
      if (!usesGlobal) declareVariable(context, variable(pointerType, slot, storageClass), call.fn);
      edit.rewrite(call, Op.FunctionCall, usesGlobal ? operands : [...operands, slot], voidType, ids.spare());
      edit.insertAfter(call, value(Op.Load, returnType, id, slot));
    }
    edit.setType(fn.definition, voidType);
    updateFunctionType(edit, fn, ids.spare);
    dropPromises(edit, fn);
    // A new call could come between an old one and its load.
    if (usesGlobal) for (const { id } of functionsReaching(fn)) facts.livesafeFunctions.delete(id);
  },

  propose(proposer) {
    const fn = drawCallee(proposer, suits);
    if (!fn) return undefined;
    const usesGlobal = proposer.module.isShader && proposer.choose.chance(0.4);
    return { functionId: fn.id, usesGlobal, spareId: times(idsFor(fn), proposer.fresh) };
  },

  followUp({ module, recommend }, { functionId }) {
    recommend(['inline_function', 'replace_access_chain_args'], module.function(functionId)?.calls[0]?.block?.id);
  },
});

function suits({ module, id, returnType, calls }: SpirvFunction): boolean {
  return (
    suitsVariable(module, returnType) &&
    hasOnlyValueDecorations(module, id) &&
    calls.every((call) => hasOnlyValueDecorations(module, call.id))
  );
}

function idsFor({ calls }: SpirvFunction): number {
  return 2 * calls.length + 4;
}
