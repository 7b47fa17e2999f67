// What OpPhis take along an edge, old or new.
import { instructionDominates } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { rootOfPointer } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { isPlainData } from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { wouldBeNegativeIndex } from '../values/replaceable-uses.ts';
import { isLogicalPointerType } from './phi-passage.ts';

/** What an OpPhi takes from a predecessor, or 0. */
export function phiValueFrom({ operands }: Instruction, parent: Id): Id {
  for (let at = 1; at < operands.length; at += 2) if (operands[at] === parent) return operands[at - 1];
  return 0;
}

/** Whether putting what the block's OpPhis take in their place could give an access chain a negative constant. */
export function phisHideNegativeIndex({ phis, fn: { module } }: Block): boolean {
  // One OpPhi may take another, so which of them takes the constant does not matter.
  return phis.some(({ id }) =>
    module
      .usersOf(id)
      .some(
        (user) =>
          isAccessChain(user.opcode) &&
          phis.some(({ operands }) => operands.some((value) => wouldBeNegativeIndex(module, user, value))),
      ),
  );
}

/** Whether `phi` may take `id` from some block of its function, dominance aside. */
export function suitsPhi(module: Module, phi: Instruction, id: Id): boolean {
  const value = module.definition(id);
  if (value?.typeId !== phi.typeId || value.opcode === Op.Function || value.opcode === Op.SampledImage) return false;
  if (value.fn && value.fn !== phi.fn) return false;
  if (!isLogicalPointerType(module, phi.typeId) || value.opcode === Op.ConstantNull) return true;
  // A variable pointer may have to stay within one buffer.
  const root = rootOfPointer(module, id);
  return root === phi || phi.operands.some((other, at) => at % 2 === 0 && rootOfPointer(module, other) === root);
}

function canFeedPhi(module: Module, phi: Instruction, id: Id, from: Block): boolean {
  if (!suitsPhi(module, phi, id)) return false;
  const value = module.definition(id) as Instruction;
  return !value.block || instructionDominates(value, from.terminator);
}

/** Whether `values` hold, in order, what each OpPhi of `to` is to take along a new edge. Spare ones are ignored. */
export function phiValuesFit(from: Block, to: Block, values: readonly Id[]): boolean {
  return to.phis.every((phi, at) => canFeedPhi(to.fn.module, phi, values[at] ?? 0, from));
}

export function extendPhis(edit: Editor, from: Block, to: Block, values: readonly Id[]): void {
  for (const [at, phi] of to.phis.entries()) edit.appendOperands(phi, values[at], from.id);
}

/** Some value for `phi` to take along an edge from `from` that is never taken, or 0. */
export function anyPhiValue({ module, choose, sites, supply }: Proposer, phi: Instruction, from: Block): Id {
  const { typeId } = phi;
  if (!isPlainData(module, typeId)) {
    const own = choose.find(phi.operands, (id) => canFeedPhi(module, phi, id, from));
    return own ?? (isLogicalPointerType(module, typeId) ? supply.null(typeId) : supply.undef(typeId));
  }
  if (choose.chance(0.2)) return supply.undef(typeId);
  const nearby = sites.valueOfType(typeId, from.terminator, ({ id }) => canFeedPhi(module, phi, id, from));
  return nearby?.id ?? (supply.zero(typeId, true) || supply.undef(typeId));
}

export function anyPhiValues(proposer: Proposer, from: Block, to: Block): Id[] {
  return to.phis.map((phi) => anyPhiValue(proposer, phi, from));
}
