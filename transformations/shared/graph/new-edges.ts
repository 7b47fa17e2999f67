// What a new edge does to dominance.

import { keepsDominanceRules } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../../engine/context.ts';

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

enum Walked {
  /** A bypassed block that the walk has not come to. */
  Closed,
  /** One that it has come to, and will go on from once that is opened. */
  Knocked,
  Reached,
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
  const states = new Array<Walked | undefined>(blocks.length);
  for (const block of bypassed) states[block.index] = Walked.Closed;
  const pending = [to];
  const isReached = (site: Block): boolean => states[site.index] === Walked.Reached;
  states[to.index] = Walked.Reached;
  for (const block of bypassed) {
    for (let at = pending.pop(); at; at = pending.pop()) {
      for (const next of at.successors) {
        if (states[next.index] === undefined) pending.push(next);
        states[next.index] = states[next.index] === undefined || isReached(next) ? Walked.Reached : Walked.Knocked;
      }
    }
    for (let at = block.body.first; at; at = at.next) {
      if (at.id !== 0 && isUsedIn(module, at.id, isReached)) stranded.push(at);
    }
    if (states[block.index] === Walked.Knocked) pending.push(block);
    states[block.index] = states[block.index] === Walked.Knocked ? Walked.Reached : undefined;
  }
  return stranded;
}

/** Whether uses stay dominated and blocks stay in order, given a new edge. OpPhis in `to` are not its concern. */
export function edgeKeepsDominance({ module, edit }: Context, from: Block, to: Block): boolean {
  if (!from.isReachable) return true;
  if (to.isReachable) return valuesStrandedBy(from, to).length === 0;
  if (to.index > from.index && leadsNowhereNew(from, to)) return true;
  return module.journal.trial(() => {
    // Only the graph matters here, so the selector is left out.
    const cases = flatMapped(from.successors, ({ id }, at) => [at, id]);
    edit.remove(from.terminator);
    edit.append(from, statement(Op.Switch, 0, to.id, ...cases));
    return keepsDominanceRules(from.fn);
  });
}

/** Whether an unreachable block uses nothing, and at most branches back to a block that every path to `from` passes. */
function leadsNowhereNew(from: Block, to: Block): boolean {
  const { opcode } = to.first;
  if (opcode !== Op.Branch) return opcode === Op.Unreachable;
  const [next] = to.successors;
  return next.dominates(from) && next.phis.length === 0;
}
