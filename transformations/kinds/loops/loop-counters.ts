// A counter that a new loop header keeps, from 0 up to a constant limit.

import type { LoopCounter } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { findBoolType, isSigned } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';

interface Counter extends LoopCounter {
  readonly type: Id;
  readonly limit: number;
  readonly zero: Id;
  readonly one: Id;
}

/** Drivers bound the trips of all loops together, so new loops stay short. */
const MAX_LIMIT = 16;

export function counterIds({ freshPhiId, freshTestId, freshNextId }: LoopCounter): Id[] {
  return [freshPhiId, freshTestId, freshNextId];
}

/** Undefined if the limit does not suit, or a type or constant is missing. */
export function findCounter(context: Context, fields: LoopCounter): Counter | undefined {
  const limit = fixedWordOf(context, fields.limitId);
  if (limit === undefined || limit > MAX_LIMIT || !findBoolType(context.module)) return undefined;
  const type = context.module.typeOf(fields.limitId);
  const zero = findScalarConstant(context, type, [0]);
  const one = findScalarConstant(context, type, [1]);
  return zero && one ? { type, limit, zero, one, ...fields } : undefined;
}

export function supplyCounter({ module, supply, choose, fresh }: Proposer, limit: number): LoopCounter {
  const signed = module.isShader && choose.chance();
  supply.boolType();
  supply.integer(0, signed);
  supply.integer(1, signed);
  return { limitId: supply.integer(limit, signed), freshPhiId: fresh(), freshTestId: fresh(), freshNextId: fresh() };
}

/** Adds the counter to a loop. Its test, at the end of the header, is true while there are trips left. */
export function addCounter(
  { module, edit }: Context,
  counter: Counter,
  entrance: Block,
  header: Block,
  latch: Block,
): void {
  const { type, zero, one, limitId, freshPhiId, freshTestId, freshNextId } = counter;
  const lessThan = isSigned(module, type) ? Op.SLessThan : Op.ULessThan;
  edit.prepend(header, value(Op.Phi, type, freshPhiId, zero, entrance.id, freshNextId, latch.id));
  edit.insertBefore(header.end, value(lessThan, findBoolType(module), freshTestId, freshPhiId, limitId));
  edit.insertBefore(latch.end, value(Op.IAdd, type, freshNextId, freshPhiId, one));
}
