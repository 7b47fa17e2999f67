// Where it matters which invocations run together.
import type { Block } from '../../../spirv/block.ts';
import { functionsReaching } from '../../../spirv/call-graph.ts';
import { Effect, effectsOf, effectsOfCalling } from '../../../spirv/effects.ts';
import { ExecutionMode, Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';

/** Under this mode only merge blocks, loop headers, continue targets and cases may have several predecessors. */
export function reconvergesMaximally(module: Module): boolean {
  return module
    .withOpcode(Op.ExecutionMode)
    .some(({ operands }) => operands[1] === ExecutionMode.MaximallyReconvergesKHR);
}

/** Whether an instruction of the block depends on which invocations run it together. */
export function holdsConvergentWork({ body, fn }: Block): boolean {
  for (let at = body.first; at; at = at.next) if (effectsOf(fn.module, at) & Effect.Convergent) return true;
  return false;
}

/** Invocations that go round a merge block need not meet again, so nothing from there on may count on it. */
export function needsReconvergence(tail: Block): boolean {
  const { fn, successors } = tail;
  if (successors.length === 0 && fn.calls.length === 0) return holdsConvergentWork(tail);
  return [...functionsReaching(fn)].some((caller) => effectsOfCalling(caller) & Effect.Convergent);
}
