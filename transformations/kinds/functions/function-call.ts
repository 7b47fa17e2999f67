import type { TransformationFunctionCall } from '../../../proto/messages.generated.ts';
import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { Effect, effectsOfCalling } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { isPointerType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { drawDeadBlock } from '../../shared/graph/dead-blocks.ts';
import { mentionHazard } from '../../shared/pointers/pointer-access.ts';
import { isMemoryObject, pointerOf } from '../../shared/pointers/pointers.ts';
import { canSupplyArgument, mayPass, supplyIrrelevantArgument } from './arguments.ts';
import { drawCallee } from './call-sites.ts';
import { canAffordCall } from './growth.ts';
import { checkNewCall, extendInterfaces } from './stage-rules.ts';

/**
 * Adds a call whose result nothing uses: to any function from a dead block, and to a livesafe one from anywhere.
 *
 * Meaning is preserved: the call never runs, or else it ends and writes only memory whose content is irrelevant.
 */
export const functionCall = defineTransformation({
  kind: 'function_call',
  summary: 'Calls a livesafe function, or any function from a dead block.',
  weight: 5,
  freshIds: freshIdOf,

  check(context, { freshId, calleeId, argumentId: ids, instructionToInsertBefore }) {
    const { module, facts } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const callee = module.function(calleeId);
    if (!callee) return refuse('no-such-function');
    const anchor = locate(module, instructionToInsertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-place-for-a-call');
    const caller = anchor.block.fn;
    const isLive = !facts.isDead(anchor.block);
    if (isLive && !facts.livesafeFunctions.has(calleeId)) return refuse('callee-is-not-livesafe');
    const { parameters } = callee;
    if (ids.length !== parameters.length) return refuse('wrong-argument');
    let hazard: string | undefined;
    for (const [at, id] of ids.entries()) {
      if (!mayPass(context, id, parameters[at].typeId, anchor)) return refuse('wrong-argument');
      if (isLive && module.opcodeOf(id) === Op.Undef) hazard = 'undefined-argument';
      if (!isPointerType(module, parameters[at].typeId)) continue;
      const pointer = pointerOf(module, id);
      if (pointer?.root.id !== id || !isMemoryObject(pointer.root)) return refuse('wrong-argument');
      if (isLive && !facts.irrelevantPointees.has(id)) return refuse('pointee-matters');
      hazard ??= mentionHazard(module, pointer, caller);
    }
    const stages = checkNewCall(caller, callee);
    if (stages.refusal !== undefined) return stages;
    if (isLive && effectsOfCalling(callee) & (Effect.Reads | Effect.Writes)) hazard ??= promiseHazard(caller, true);
    return accept({ callee, anchor, newcomers: stages.plan }, hazard ?? stages.hazard);
  },

  apply({ edit }, { callee, anchor, newcomers }, { freshId, argumentId }) {
    edit.insertBefore(anchor, value(Op.FunctionCall, callee.returnType, freshId, callee.id, ...argumentId));
    extendInterfaces(edit, callee, newcomers);
  },

  propose(proposer) {
    const { module, facts, choose, sites } = proposer;
    // Images and buffers can be passed only where the caller has one at hand.
    const canSupply = ({ typeId }: Instruction): boolean => canSupplyArgument(module, typeId) || choose.chance(0.1);
    const livesafe = choose.chance() && sites.function(({ id }) => facts.livesafeFunctions.has(id));
    const callee = livesafe || drawCallee(proposer, ({ parameters }) => parameters.every(canSupply));
    return callee && newCallTo(proposer, callee);
  },

  followUp({ module, recommend }, { freshId }) {
    recommend(['inline_function', 'replace_irrelevant_id', 'store'], module.definition(freshId)?.block?.id);
  },
});

/** The message for a call to `callee` from some place that may call it, after the steps that it needs. */
export function newCallTo(proposer: Proposer, callee: SpirvFunction): TransformationFunctionCall | undefined {
  const { context, sites } = proposer;
  const anchor = drawAnchor(proposer, callee);
  if (!anchor) return undefined;
  const isDead = proposer.facts.isDead(anchor.block);
  const argumentId = callee.parameters.map(({ typeId }) => {
    const isPointer = isPointerType(proposer.module, typeId);
    const existing =
      isDead &&
      sites.valueOfType(
        typeId,
        anchor,
        (at) => (!isPointer || isMemoryObject(at)) && mayPass(context, at.id, typeId, anchor),
      );
    return existing ? existing.id : supplyIrrelevantArgument(proposer, typeId, anchor);
  });
  return {
    freshId: proposer.fresh(),
    calleeId: callee.id,
    argumentId,
    instructionToInsertBefore: descriptorOf(anchor),
  };
}

function drawAnchor(proposer: Proposer, callee: SpirvFunction): Placed | undefined {
  const { facts, choose, sites } = proposer;
  const answers = new Map<SpirvFunction, boolean>();
  const mayCall = ({ fn }: Block): boolean => {
    if (!answers.has(fn)) {
      const { refusal, hazard } = checkNewCall(fn, callee);
      answers.set(fn, !refusal && !hazard && canAffordCall(fn, callee));
    }
    return answers.get(fn) as boolean;
  };
  if (facts.livesafeFunctions.has(callee.id) && choose.chance(0.8)) {
    // Calls that run are kept out of livesafe functions and deep nests, where the work would multiply.
    return sites.insertionPoint(
      ({ block }) =>
        !facts.livesafeFunctions.has(block.fn.id) && block.fn.constructs.depthOf(block) < 4 && mayCall(block),
    );
  }
  const dead = drawDeadBlock(proposer, mayCall);
  return dead && sites.instructionIn(dead, canInsertBefore);
}
