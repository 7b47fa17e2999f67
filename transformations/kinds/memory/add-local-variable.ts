import { variable } from '../../../spirv/build.ts';
import { StorageClass } from '../../../spirv/enums.generated.ts';
import { pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { contentHazard, declareVariable, drawVariableType, isConstantOfType } from '../../shared/pointers/variables.ts';

/** Declares an initialised variable first in a function. Nothing uses it yet, so nothing changes. */
export const addLocalVariable = defineTransformation({
  kind: 'add_local_variable',
  summary: 'Declares a variable in a function.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module }, { freshId, typeId, functionId, initializerId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (storageClassOf(module, typeId) !== StorageClass.Function) return refuse('not-a-function-pointer');
    const pointee = pointeeOf(module, typeId);
    if (!isConstantOfType(module, initializerId, pointee)) return refuse('wrong-initialiser');
    const fn = module.function(functionId);
    return fn?.blocks.length ? accept(fn, contentHazard(module, pointee)) : refuse('no-such-function');
  },

  apply(context, fn, { freshId, typeId, initializerId, valueIsIrrelevant }) {
    declareVariable(context, variable(typeId, freshId, StorageClass.Function, initializerId), fn);
    if (valueIsIrrelevant) context.facts.markPointeeIrrelevant(freshId);
  },

  propose(proposer) {
    const { sites, supply, choose, fresh } = proposer;
    const fn = sites.block()?.fn;
    if (!fn) return undefined;
    const type = drawVariableType(proposer);
    return {
      typeId: supply.pointerType(StorageClass.Function, type),
      initializerId: supply.constant(type, choose.below(2)) || supply.null(type),
      freshId: fresh(),
      functionId: fn.id,
      valueIsIrrelevant: true,
    };
  },

  followUp: ({ recommend }) => recommend(['access_chain', 'load', 'store', 'function_call']),
});
