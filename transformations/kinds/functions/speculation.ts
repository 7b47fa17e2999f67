// Whether a function may be called on arguments that the shader never meant it to see.

import { instructionDominates } from '../../../spirv/availability.ts';
import { callTreeOf, globalsUsedBy } from '../../../spirv/call-graph.ts';
import { Effect, effectsOfCalling } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { isConstantMemory, pointerOf } from '../../shared/pointers/pointers.ts';
import { isSurelyDefined, isSurelyInitialised } from '../../shared/values/defined-values.ts';
import { isTotal } from './totality.ts';

/** Why one more call, whose result is thrown away, could be noticed. Pure and Const are only claims, and go unread. */
export function speculationRefusal(context: Context, callee: SpirvFunction): string | undefined {
  const { facts } = context;
  const effects = effectsOfCalling(callee);
  if (effects & ~(Effect.Reads | Effect.Partial)) return 'callee-has-effects';
  if (effects & Effect.Partial) return 'callee-may-be-undefined';
  const branches = mayBranch(callee);
  const isKnown = ({ id }: Instruction): unknown => facts.synonyms.mentions(id) || facts.observations.valuesOf(id);
  for (const fn of callTreeOf(callee)) {
    const instructions = fn.instructions();
    // What was observed, or was known before the code was outlined, holds only for the arguments that it had then.
    if (fn.blocks.some((block) => facts.isDead(block)) || instructions.some(isKnown)) return 'callee-has-facts';
    for (const instruction of instructions) {
      const refusal = instructionRefusal(context, instruction, branches);
      if (refusal) return refusal;
    }
  }
  return undefined;
}

/** Whether a call before `anchor` could come to branch on something undefined that it is passed, or reads from outside. */
export function mayBranchOnUndefined(callee: SpirvFunction, passed: readonly Id[], anchor: Instruction): boolean {
  const { module } = callee;
  const isDefined = (id: Id): boolean => {
    const pointer = pointerOf(module, id);
    return pointer ? isSurelyInitialised(module, pointer, anchor) : isSurelyDefined(module, id);
  };
  return mayBranch(callee) && ![...passed, ...globalsUsedBy(callee)].every(isDefined);
}

function mayBranch(callee: SpirvFunction): boolean {
  return [...callTreeOf(callee)].some(({ blocks }) => blocks.some(({ successors }) => successors.length > 1));
}

/** An undefined value does no harm until it decides a branch. */
function instructionRefusal({ module }: Context, instruction: Instruction, branches: boolean): string | undefined {
  const { opcode, operands, idSlots } = instruction;
  if (opcode === Op.Load || opcode === Op.CopyMemory) {
    const pointer = pointerOf(module, operands[opcode === Op.Load ? 0 : 1]);
    if (!pointer || !(isOwnClass(pointer.storageClass) || isConstantMemory(module, pointer))) return 'may-race';
    const { root } = pointer;
    const isFilled = (user: Instruction): boolean =>
      user.opcode === Op.Store && instructionDominates(user, instruction);
    const isBlank = branches && root.block && root.operands.length === 1 && !module.usersOf(root.id).some(isFilled);
    return isBlank ? 'callee-may-be-undefined' : undefined;
  }
  if (!branches) return undefined;
  const isJudgedElsewhere = opcode === Op.Store || opcode === Op.FunctionCall || isAccessChain(opcode);
  const usesUndef = idSlots.some((slot) => module.opcodeOf(operands[slot]) === Op.Undef);
  return usesUndef || !(isJudgedElsewhere || isTotal(module, instruction)) ? 'callee-may-be-undefined' : undefined;
}
