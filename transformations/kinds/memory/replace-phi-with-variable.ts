import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { findPointerType, isLocalData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { declareVariable, isConstantOfType, suitsVariable } from '../../shared/pointers/variables.ts';

/**
 * Replaces an OpPhi by a store at the end of each predecessor and a load, with the phi's id, at the top of its block.
 * Every way in stores just before the load. The stores take values, not variables, so phis that swap still do.
 */
export const replacePhiWithVariable = defineTransformation({
  kind: 'replace_phi_with_variable',
  summary: 'Replaces an OpPhi by stores to a new variable and a load.',
  weight: 4,
  freshIds: freshIdOf,

  check({ module }, { phiId, freshId, initializerId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const phi = placedDefinition(module, phiId);
    if (phi?.opcode !== Op.Phi) return refuse('not-a-phi');
    const pointerType = findPointerType(module, StorageClass.Function, phi.typeId);
    if (!pointerType || !isLocalData(module, phi.typeId)) return refuse('no-pointer-type');
    if (initializerId && !isConstantOfType(module, initializerId, phi.typeId)) return refuse('wrong-initialiser');
    const { block } = phi;
    const top = firstInsertionPoint(block);
    const isUsedAbove = module
      .usersOf(phiId)
      .some((user) => user.block === block && user.opcode !== Op.Phi && block.body.precedes(user, top));
    return isUsedAbove ? refuse('used-among-phis') : accept({ phi, top, pointerType });
  },

  apply(context, { phi, top, pointerType }, { freshId, initializerId }) {
    const { module, edit } = context;
    const { operands } = phi;
    declareVariable(context, variable(pointerType, freshId, StorageClass.Function, initializerId), phi.block.fn);
    edit.moveBefore(top, phi);
    edit.rewrite(phi, Op.Load, [freshId]);
    for (let at = 0; at < operands.length; at += 2) {
      const parent = module.block(operands[at + 1]);
      // What an unreachable predecessor offers need not be available in it.
      if (parent?.isReachable) edit.insertBefore(parent.end, statement(Op.Store, freshId, operands[at]));
    }
  },

  propose(proposer) {
    const { module, supply, choose, fresh } = proposer;
    const phi = drawOrMake(proposer, [Op.Phi], ({ typeId }) => suitsVariable(module, typeId), [
      'replace_load_with_phi',
    ]);
    if (!phi) return undefined;
    supply.pointerType(StorageClass.Function, phi.typeId);
    return { phiId: phi.id, initializerId: choose.chance(0.3) ? supply.zero(phi.typeId) : 0, freshId: fresh() };
  },

  followUp: ({ recommend }) => recommend(['pack_variables', 'move_variable_to_private']),
});
