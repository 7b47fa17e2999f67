import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import { drawOrMake, VARIABLE_MAKERS } from '../../shared/pointers/pointer-sites.ts';
import { declareVariable, privateHazard } from '../../shared/pointers/variables.ts';
import { checkRetyping, movablePointers, retype, supplyRetyping } from './storage-class-change.ts';
import { localVariable } from './variable-uses.ts';

/**
 * Makes a local variable Private. Functions do not recurse, so one copy is enough. Except in
 * an entry point, which runs once, the initialiser becomes a store at the top of the function.
 */
export const moveVariableToPrivate = defineTransformation({
  kind: 'move_variable_to_private',
  summary: 'Makes a local variable Private.',
  weight: 4,
  freshIds: () => [],

  check(context, { variableId }) {
    const local = localVariable(context.module, variableId);
    if (!local) return refuse('not-a-local-variable');
    const hazard = privateHazard(context, local.block.fn);
    if (hazard) return refuse(hazard);
    const retyping = checkRetyping(context.module, local, StorageClass.Private);
    return retyping.refusal === undefined ? accept({ local, retyping: retyping.plan }) : retyping;
  },

  apply(context, { local, retyping }) {
    const { edit } = context;
    const { id, block, operands } = local;
    const initialiser = operands[1] ?? 0;
    const runsOnce = block.fn.isEntryPoint;
    retype(edit, retyping);
    edit.remove(local);
    declareVariable(context, variable(local.typeId, id, StorageClass.Private, runsOnce ? initialiser : 0));
    if (initialiser && !runsOnce) edit.insertBefore(firstInsertionPoint(block), statement(Op.Store, id, initialiser));
  },

  propose(proposer) {
    const { context, module } = proposer;
    const suits = (local: Placed): unknown => !privateHazard(context, local.block.fn) && movablePointers(module, local);
    const local = module.isShader && drawOrMake(proposer, [Op.Variable], suits, VARIABLE_MAKERS);
    if (!local) return undefined;
    supplyRetyping(proposer, local, StorageClass.Private);
    return { variableId: local.id };
  },
});
