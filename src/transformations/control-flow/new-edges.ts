// What a new edge does to dominance and asks of OpPhis.

import { instructionDominates, keepsDominanceRules } from '../../spirv/availability.ts';
import type { Block } from '../../spirv/block.ts';
import { statement } from '../../spirv/build.ts';
import type { Editor } from '../../spirv/editor.ts';
import { rootOfPointer } from '../../spirv/effects.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { flatMapped } from '../../spirv/lists.ts';
import type { Module } from '../../spirv/module.ts';
import { isPlainData } from '../../spirv/types.ts';
import type { Context } from '../context.ts';
import type { Proposer } from '../generation/proposer.ts';
import { isLogicalPointerType } from './phi-passage.ts';

/** What an OpPhi takes from a predecessor, or 0. */
export function phiValueFrom({ operands }: Instruction, parent: Id): Id {
  for (let at = 1; at < operands.length; at += 2) if (operands[at] === parent) return operands[at - 1];
  return 0;
}

/** The block in which a use needs its value: for an OpPhi, the predecessor. */
export function siteOfUse(module: Module, user: Instruction, slot: number): Block | undefined {
  return user.opcode === Op.Phi ? module.block(user.operands[slot + 1]) : user.block;
}

/** Whether `id` is used in some block that passes `test`. */
export function isUsedIn(module: Module, id: Id, test: (site: Block) => boolean): boolean {
  for (const user of module.usersOf(id)) {
    if (!user.block) continue;
    for (const slot of user.idSlots) {
      const site = user.operands[slot] === id && siteOfUse(module, user, slot);
      if (site && test(site)) return true;
    }
  }
  return false;
}

/** The definitions that would no longer dominate their uses, given an edge between two reachable blocks. */
export function valuesStrandedBy(from: Block, to: Block): Instruction[] {
  const { dominators, module, blocks } = to.fn;
  const bypassed: Block[] = [];
  for (let at = dominators.parentOf(to); at && !dominators.dominates(at, from); at = dominators.parentOf(at)) {
    bypassed.push(at);
  }
  const stranded: Instruction[] = [];
  if (bypassed.length === 0) return stranded;

  // The walk from `to` stops at the bypassed blocks. Opening them from the nearest up gives, for each
  // in turn, all that can be reached without it.
  const CLOSED = 1;
  const KNOCKED = 2;
  const REACHED = 3;
  const states = new Uint8Array(blocks.length);
  for (const block of bypassed) states[block.index] = CLOSED;
  const pending = [to];
  const isReached = (site: Block): boolean => states[site.index] === REACHED;
  states[to.index] = REACHED;
  for (const block of bypassed) {
    for (let at = pending.pop(); at; at = pending.pop()) {
      for (const next of at.successors) {
        if (states[next.index] === 0) pending.push(next);
        states[next.index] = states[next.index] === 0 || isReached(next) ? REACHED : KNOCKED;
      }
    }
    for (let at = block.body.first; at; at = at.next) {
      if (at.id !== 0 && isUsedIn(module, at.id, isReached)) stranded.push(at);
    }
    if (states[block.index] === KNOCKED) pending.push(block);
    states[block.index] = states[block.index] === KNOCKED ? REACHED : 0;
  }
  return stranded;
}

/** Whether uses stay dominated and blocks stay in order, given a new edge. OpPhis in `to` are not its concern. */
export function edgeKeepsDominance({ module, edit }: Context, from: Block, to: Block): boolean {
  if (!from.isReachable) return true;
  if (to.isReachable) return valuesStrandedBy(from, to).length === 0;
  return module.journal.trial(() => {
    // Only the graph matters here, so the selector is left out.
    const cases = flatMapped(from.successors, ({ id }, at) => [at, id]);
    edit.remove(from.terminator);
    edit.append(from, statement(Op.Switch, 0, to.id, ...cases));
    return keepsDominanceRules(from.fn);
  });
}

/** All that can go wrong when an edge is taken away, as blocks then only gain dominators. */
export function blocksFollowDominators({ blocks, dominators }: SpirvFunction): boolean {
  return blocks.every((block) => (dominators.parentOf(block)?.index ?? -1) < block.index);
}

/** Whether a reachable OpPhi takes a computed value from an unreachable block, which spirv-fuzz reads as a fault. */
export function hasPhiValueFromNowhere({ blocks, dominators, module }: SpirvFunction): boolean {
  for (const block of blocks) {
    if (dominators.contains(block)) continue;
    for (const next of block.successors) {
      if (!dominators.contains(next)) continue;
      if (next.phis.some((phi) => module.definition(phiValueFrom(phi, block.id))?.block)) return true;
    }
  }
  return false;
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
