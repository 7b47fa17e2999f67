import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { statement } from '../../../spirv/build.ts';
import { ExecutionModel, MemorySemantics, Op, Scope } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { isAllOfStage } from '../../shared/calls/stages.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import { drawDeadSite } from './dead-sites.ts';
import { classBitsOf, drawClassBits, ORDER_BITS, ordersFor, scopesOf } from './memory-order.ts';

/**
 * Adds a memory barrier anywhere, or a control barrier in a dead block or in the first block of a compute shader.
 * Meaning is preserved: a barrier only rules executions out, and a whole workgroup reaches those places or none of it.
 */
export const addBarrier = defineTransformation({
  kind: 'add_barrier',
  summary: 'Adds a memory barrier, or a control barrier where all invocations or none reach it.',
  weight: 2,
  freshIds: () => [],

  check(context, { insertBefore, executionScopeId, memoryScopeId, semanticsId }) {
    const { module, facts } = context;
    const anchor = locate(module, insertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('cannot-insert-here');
    const scope = fixedWordOf(context, memoryScopeId);
    if (!module.isShader || scope === undefined || !scopesOf(module).includes(scope)) return refuse('wrong-scope');
    const semantics = fixedWordOf(context, semanticsId) ?? 0;
    const classes = semantics & ~ORDER_BITS;
    if (
      !ordersFor(Op.MemoryBarrier).includes(semantics & ORDER_BITS) ||
      classes === 0 ||
      classes & ~classBitsOf(module)
    ) {
      return refuse('wrong-semantics');
    }
    if (executionScopeId !== 0) {
      const isCompute = isAllOfStage(module, ExecutionModel.GLCompute);
      if (!isCompute || fixedWordOf(context, executionScopeId) !== Scope.Workgroup) return refuse('wrong-scope');
      if (!facts.isDead(anchor.block) && !startsShader(anchor.block)) return refuse('may-diverge');
    }
    return accept(anchor, promiseHazard(anchor.block.fn, true));
  },

  apply({ edit }, anchor, { executionScopeId, memoryScopeId, semanticsId }) {
    const barrier = executionScopeId
      ? statement(Op.ControlBarrier, executionScopeId, memoryScopeId, semanticsId)
      : statement(Op.MemoryBarrier, memoryScopeId, semanticsId);
    edit.insertBefore(anchor, barrier);
  },

  propose(proposer) {
    const { module, sites, choose, supply } = proposer;
    if (!module.isShader) return undefined;
    const isControl = isAllOfStage(module, ExecutionModel.GLCompute) && choose.chance(0.4);
    const anchor = isControl ? drawUniformSite(proposer) : sites.insertionPoint();
    if (!anchor) return undefined;
    const order = choose.chance() ? MemorySemantics.AcquireRelease : choose.oneOf(ordersFor(Op.MemoryBarrier));
    return {
      insertBefore: descriptorOf(anchor),
      executionScopeId: isControl ? supply.integer(Scope.Workgroup) : 0,
      memoryScopeId: supply.integer(choose.oneOf(scopesOf(module))),
      semanticsId: supply.integer(order | drawClassBits(proposer)),
    };
  },
});

function startsShader({ index, fn }: Block): boolean {
  return index === 0 && fn.isEntryPoint;
}

function drawUniformSite(proposer: Proposer): Placed | undefined {
  const { module, sites, choose } = proposer;
  const entry = module.function(choose.oneOf(module.withOpcode(Op.EntryPoint)).operands[1])?.blocks[0];
  return entry && choose.chance() ? sites.instructionIn(entry, canInsertBefore) : drawDeadSite(proposer);
}
