// What dead breaks and dead continues share: an OpBranch gains a second target under a constant condition.

import type { Block } from '../../../spirv/block.ts';
import { branchIf } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { hasPhiValueFromNowhere } from '../../compat/graph-readings.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { mayRepeatTarget } from './branch-rules.ts';
import { makeRoomForEdge, splitAnywhere } from './enabling-steps.ts';
import { edgeKeepsDominance } from './new-edges.ts';
import { anyPhiValues, extendPhis, phiValuesFit } from './phi-values.ts';

interface DeadEdge {
  readonly from: Block;
  readonly to: Block;
  /** The value of the constant that guards it. */
  readonly value: boolean;
  readonly phiValues: readonly Id[];
}

/** Goes to `live` when `condition` has the given value, and else to `dead`. */
export function guardedBranch(condition: Id, value: boolean, live: Id, dead: Id): Instruction {
  return value ? branchIf(condition, live, dead) : branchIf(condition, dead, live);
}

/** Whether only the widened form of a dead break or continue can reach `to`. */
export function isBeyondSpirvFuzz(to: Block): boolean {
  return !to.isReachable || hasPhiValueFromNowhere(to.fn);
}

/** All conditions but that the edge is a structured exit. */
export function checkDeadEdge(context: Context, edge: DeadEdge, isWidened: boolean): Verdict<DeadEdge> {
  const { from, to, value, phiValues } = edge;
  if (!findBoolConstant(context, value)) return refuse('no-such-constant');
  if (from.terminator.opcode !== Op.Branch) return refuse('not-an-unconditional-branch');
  if (!isWidened && isBeyondSpirvFuzz(to)) return refuse('unreachable-code');
  // spirv-val walks code that nothing leads to from its first block, and may take the new edge for a back edge.
  if (!to.isReachable && !from.fn.structuralDominators.contains(from)) return refuse('in-stray-code');
  if (from.successors[0] === to) {
    if (!mayRepeatTarget(context.module)) return refuse('targets-must-differ');
    return phiValues.length === 0 ? accept(edge) : refuse('wrong-phi-values');
  }
  if (!phiValuesFit(from, to, phiValues)) return refuse('wrong-phi-values');
  return edgeKeepsDominance(context, from, to) ? accept(edge) : refuse('breaks-dominance');
}

export function addDeadEdge(context: Context, { from, to, value, phiValues }: DeadEdge): void {
  const { edit } = context;
  const [next] = from.successors;
  edit.remove(from.terminator);
  edit.append(from, guardedBranch(findBoolConstant(context, value), value, next.id, to.id));
  if (next !== to) extendPhis(edit, from, to, phiValues);
}

/** Takes the steps that let an edge lead from `block`, or from its first part, to `to`. */
export function prepareDeadEdge(proposer: Proposer, block: Block, to: Block): DeadEdge | undefined {
  const { module, choose, supply } = proposer;
  const repeats = block.terminator.opcode === Op.Branch && block.successors[0] === to;
  if (!makeRoomForEdge(proposer, block, to)) return undefined;
  const needsCut =
    block.terminator.opcode !== Op.Branch || (repeats && (!mayRepeatTarget(module) || choose.chance(0.7)));
  // A cut may leave definitions behind the new edge.
  if (needsCut && !(splitAnywhere(proposer, block) && makeRoomForEdge(proposer, block, to))) return undefined;
  const value = choose.chance();
  supply.bool(value);
  return { from: block, to, value, phiValues: block.successors[0] === to ? [] : anyPhiValues(proposer, block, to) };
}
