// Small rules about branches and constructs that several kinds share.

import type { Block } from '../../../spirv/block.ts';
import { checkControlFlow } from '../../../spirv/checker/control-flow.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Module } from '../../../spirv/module.ts';
import { reconvergesMaximally } from './convergence.ts';

/** Whether an OpBranchConditional may name one block twice. */
export function mayRepeatTarget(module: Module): boolean {
  return module.minorVersion < 6 && !reconvergesMaximally(module);
}

/** Whether it ends in an OpBranch and is no loop header, so that it may become a header itself. */
export function endsInPlainBranch(block: Block): boolean {
  return block.terminator.opcode === Op.Branch && !block.isLoopHeader;
}

/** Whether it is reachable and no loop header, so that a cut can make room in it for new control flow. */
export function canBeCut(block: Block): boolean {
  return !block.isLoopHeader && block.isReachable;
}

/** The header of the OpSwitch that names the block, if one does. */
export function switchNaming(block: Block): Block | undefined {
  return block.fn.module.usersOf(block.id).find(({ opcode }) => opcode === Op.Switch)?.block;
}

/** Whether blocks would still be in order and control flow structured after `change`, which is undone. */
export function staysStructured(fn: SpirvFunction, change: () => void): boolean {
  return fn.module.journal.trial(() => {
    change();
    return checkControlFlow(fn) === undefined;
  });
}

/** Whether the block ends in an OpBranchConditional with two different targets, and is no loop header. */
export function forks({ terminator, successors, isLoopHeader }: Block): boolean {
  return terminator.opcode === Op.BranchConditional && successors.length === 2 && !isLoopHeader;
}

/** The predecessors that enter the block from outside, leaving out a loop's back edge. */
export function entrancesOf(block: Block): Block[] {
  return block.predecessors.filter((from) => from !== block && !block.dominates(from));
}
