import { statement, value, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { accessHazard, readRefusal } from '../../shared/pointers/pointer-access.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { declareVariable, suitsVariable } from '../../shared/pointers/variables.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { chainDefining } from './chains.ts';
import { findPointerTypes } from './elements.ts';
import { hasBindingOperands } from './memory-operands.ts';

/**
 * Copies the whole composite that a load's access chain starts from into a new variable,
 * and loads the element from the copy. Nothing comes between, so the element is the same.
 */
export const loadThroughCopy = defineTransformation({
  kind: 'load_through_copy',
  summary: 'Loads an element from a fresh copy of its composite.',
  weight: 5,
  freshIds: ({ variableFreshId, chainFreshId, valueFreshId }) => [variableFreshId, chainFreshId, valueFreshId],

  check(context, { loadId, variableFreshId, chainFreshId, valueFreshId }) {
    const { module } = context;
    const ids = valueFreshId ? [variableFreshId, chainFreshId, valueFreshId] : [variableFreshId, chainFreshId];
    if (!module.areFresh(ids)) return refuse('id-in-use');
    const load = placedDefinition(module, loadId);
    const source = load && sourceOf(context, load);
    if (!load || !source) return refuse('source-cannot-be-copied');
    const types = findPointerTypes(module, StorageClass.Function, [source.base.pointee, load.typeId]);
    return types ? accept({ load, types, ...source }) : refuse('no-pointer-type');
  },

  apply(context, { load, chain, base, types }, { variableFreshId, chainFreshId, valueFreshId }) {
    const { edit } = context;
    declareVariable(context, variable(types[0], variableFreshId, StorageClass.Function), load.fn);
    if (valueFreshId) {
      edit.insertBefore(load, value(Op.Load, base.pointee, valueFreshId, base.id));
      edit.insertBefore(load, statement(Op.Store, variableFreshId, valueFreshId));
    } else edit.insertBefore(load, statement(Op.CopyMemory, variableFreshId, base.id));
    edit.insertBefore(load, value(Op.AccessChain, types[1], chainFreshId, ...chain.operands.with(0, variableFreshId)));
    edit.setOperands(load, [chainFreshId]);
  },

  propose(proposer) {
    const { context, supply, choose, fresh } = proposer;
    const load = drawOrMake(proposer, [Op.Load], (at) => sourceOf(context, at), ['pack_variables']);
    const source = load && sourceOf(context, load);
    if (!load || !source) return undefined;
    supply.pointerType(StorageClass.Function, source.base.pointee);
    supply.pointerType(StorageClass.Function, load.typeId);
    return {
      loadId: load.id,
      variableFreshId: fresh(),
      chainFreshId: fresh(),
      valueFreshId: choose.chance(0.75) ? fresh() : 0,
    };
  },

  followUp: ({ recommend }) => recommend(['retype_variable', 'split_memory_access']),
});

function sourceOf(context: Context, load: Placed): { chain: Placed; base: Pointer } | undefined {
  const { module } = context;
  const { opcode, operands, block } = load;
  const chain = opcode === Op.Load ? chainDefining(module, operands[0]) : undefined;
  const base = chain && pointerOf(module, chain.operands[0]);
  if (!chain || !base || !suitsVariable(module, base.pointee) || !block.isReachable) return undefined;
  if (hasBindingOperands(load) || !hasOnlyRelaxedPrecision(module, chain.id)) return undefined;
  return (readRefusal(module, base, block.fn) ?? accessHazard(context, base, block, false))
    ? undefined
    : { chain, base };
}
