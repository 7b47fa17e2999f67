// Finds a call or a callee for a proposer, and makes one where the shader has none.

import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import {
  changeableParameter,
  hasPrivateSignature,
  mayBecomeValue,
  type Parameter,
} from '../../shared/calls/signature.ts';
import { suitsVariable } from '../../shared/pointers/variables.ts';

export function callOf(module: Module, id: Id): Placed | undefined {
  const call = placedDefinition(module, id);
  return call?.opcode === Op.FunctionCall ? call : undefined;
}

export function calleeOf(module: Module, call: Instruction): SpirvFunction {
  return module.function(call.operands[0]) as SpirvFunction;
}

/** Outlines some code, and answers the call to it. */
export function makeCall({ module, choose, portable, enable }: Proposer): Placed | undefined {
  const expression = !portable && choose.chance() && enable('outline_expression');
  if (expression) return module.function(expression.spareId[0])?.calls[0] as Placed;
  return callOf(module, enable('outline_function')?.newCallerResultId ?? 0);
}

/** A call that suits: one of the shader's if there is one, and else a new one. */
export function drawCall(proposer: Proposer, suits: (call: Placed) => unknown): Placed | undefined {
  const existing = proposer.sites.withOpcode([Op.FunctionCall], suits);
  if (existing) return existing;
  const made = makeCall(proposer);
  return made && suits(made) ? made : undefined;
}

/** A function that suits and whose signature may change, outlined for the purpose if there is none. */
export function drawCallee(proposer: Proposer, suits: (fn: SpirvFunction) => unknown): SpirvFunction | undefined {
  const existing = proposer.sites.function((fn) => hasPrivateSignature(fn) && suits(fn));
  if (existing) return existing;
  const call = makeCall(proposer);
  const made = call && calleeOf(proposer.module, call);
  return made && suits(made) ? made : undefined;
}

/** A parameter that suits, of a function whose signature may change. */
export function drawParameter(proposer: Proposer, suits: (parameter: Instruction) => unknown): Parameter | undefined {
  const fn = drawCallee(proposer, ({ parameters }) => parameters.some(suits));
  return fn && changeableParameter(proposer.module, proposer.choose.oneOf(fn.parameters.filter(suits)).id);
}

/** Whether a parameter's value could reach the callee through a variable or a struct instead. */
export function canBeRerouted(module: Module, { id, typeId }: Instruction): boolean {
  return suitsVariable(module, typeId) && mayBecomeValue(module, id);
}
