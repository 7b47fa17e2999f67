import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { isWordType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { accessHazard } from '../../shared/pointers/pointer-access.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { pointerOf } from '../../shared/pointers/pointers.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';

const ALL_ONES = 0xffffffff;

/** An operation, one that does the same, and the constant that the second takes where the first has no value. */
type Form = readonly [from: Op, to: Op, constant?: number];

const FORMS: readonly Form[] = [
  [Op.AtomicStore, Op.AtomicExchange],
  [Op.AtomicIAdd, Op.AtomicISub],
  [Op.AtomicISub, Op.AtomicIAdd],
  [Op.AtomicIIncrement, Op.AtomicIAdd, 1],
  [Op.AtomicIIncrement, Op.AtomicISub, ALL_ONES],
  [Op.AtomicIDecrement, Op.AtomicISub, 1],
  [Op.AtomicIDecrement, Op.AtomicIAdd, ALL_ONES],
  [Op.AtomicIAdd, Op.AtomicIIncrement],
  [Op.AtomicISub, Op.AtomicIDecrement],
  [Op.AtomicLoad, Op.AtomicIAdd, 0],
  [Op.AtomicLoad, Op.AtomicOr, 0],
  [Op.AtomicLoad, Op.AtomicXor, 0],
  [Op.AtomicLoad, Op.AtomicUMax, 0],
  [Op.AtomicLoad, Op.AtomicUMin, ALL_ONES],
  [Op.AtomicLoad, Op.AtomicAnd, ALL_ONES],
];
const REPLACEABLE: readonly Op[] = [...new Set(FORMS.map(([from]) => from))];

/**
 * Replaces an atomic by a read-modify-write that does the same: a store by an exchange, an addition by the
 * subtraction of the negated value, a step of one by its long or short form, and in a dead block a load by
 * an operation with its neutral element.
 *
 * Meaning is preserved: memory and the result get the same values, in one access with the same order and scope.
 * A live load stays a load, since writing the value back would race with plain reads.
 */
export const replaceAtomicOperation = defineTransformation({
  kind: 'replace_atomic_operation',
  summary: 'Replaces an atomic by a read-modify-write that does the same.',
  weight: 2,
  freshIds: freshIdOf,

  check(context, { atomic, opcode, constantId, freshId }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const old = locate(module, atomic);
    const form = old && formsFor(context, old).find(([, to]) => to === opcode);
    if (!old || !form) return refuse('no-such-form');
    const [, , constant] = form;
    if (
      constant !== undefined &&
      (fixedWordOf(context, constantId) !== constant || module.typeOf(constantId) !== old.typeId)
    ) {
      return refuse('wrong-constant');
    }
    return accept({ old, takesConstant: constant !== undefined });
  },

  apply({ module, edit }, { old, takesConstant }, { opcode, constantId, freshId }) {
    const [pointer, scope, semantics, operand] = old.operands;
    const rewrite = (...rest: Id[]): void => edit.rewrite(old, opcode, [pointer, scope, semantics, ...rest]);
    if (takesConstant) rewrite(constantId);
    else if (opcode === Op.AtomicExchange) edit.rewrite(old, opcode, old.operands, module.typeOf(operand), freshId);
    else if (isStep(opcode)) rewrite();
    else rewrite(edit.insertBefore(old, value(Op.SNegate, old.typeId, freshId, operand)).id);
  },

  propose(proposer) {
    const { context, choose, supply, fresh } = proposer;
    const suits = (at: Placed): boolean => formsFor(context, at).length > 0;
    const old = drawOrMake(proposer, REPLACEABLE, suits, ['make_access_atomic', 'make_access_atomic']);
    if (!old) return undefined;
    const [, opcode, constant] = choose.oneOf(formsFor(context, old));
    const constantId = constant === undefined ? 0 : supply.scalar(old.typeId, [constant]);
    return { atomic: descriptorOf(old), opcode, constantId, freshId: fresh() };
  },
});

function isStep(opcode: Op): boolean {
  return opcode === Op.AtomicIIncrement || opcode === Op.AtomicIDecrement;
}

function formsFor(context: Context, atomic: Placed): Form[] {
  const { module, facts } = context;
  const { opcode, operands, block } = atomic;
  const pointer = REPLACEABLE.includes(opcode) ? pointerOf(module, operands[0]) : undefined;
  if (!pointer || !isWordType(module, pointer.pointee)) return [];
  if (opcode === Op.AtomicLoad && (!facts.isDead(block) || accessHazard(context, pointer, block, true))) return [];
  if (opcode === Op.AtomicStore && accessHazard(context, pointer, block, false) === 'memory-is-not-readable') return [];
  return FORMS.filter(([from, to]) => from === opcode && (!isStep(to) || fixedWordOf(context, operands[3]) === 1));
}
