// What is known of the values that a switch's selector can take.
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { widthOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { fixedBitsOf } from './switches.ts';

/** How far a proof looks through the selector's operands. */
const MAX_PROOF_DEPTH = 3;

/** All the values that a constant, or a choice between constants, may have. */
export function possibleValues(context: Context, id: Id, depth = 0): bigint[] | undefined {
  const fixed = fixedBitsOf(context, id);
  if (fixed !== undefined) return [fixed];
  const definition = context.module.definition(id);
  if (definition?.opcode !== Op.Select || depth === MAX_PROOF_DEPTH || context.facts.isIrrelevant(id)) return undefined;
  const [whenTrue, whenFalse] = [1, 2].map((slot) => possibleValues(context, definition.operands[slot], depth + 1));
  return whenTrue && whenFalse && [...whenTrue, ...whenFalse];
}

export function neverEquals(context: Context, id: Id, literal: bigint): boolean {
  const { module, facts } = context;
  const { opcode, operands } = module.definition(id) as Instruction;
  if (facts.isIrrelevant(id)) return false;
  if (opcode === Op.UConvert) return literal >> BigInt(widthOf(module, module.typeOf(operands[0]))) !== 0n;
  const bound = fixedBitsOf(context, opcode === Op.BitwiseAnd || opcode === Op.UMod ? operands[1] : 0);
  if (bound !== undefined) return opcode === Op.UMod ? literal >= bound && bound > 0n : (literal & ~bound) !== 0n;
  return possibleValues(context, id)?.includes(literal) === false;
}
