import { combineIntegers, INTEGER_RULES } from '../../../interpreter/operations/integers.ts';
import type { Messages } from '../../../proto/messages.generated.ts';
import { canInsertBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { wordsFor } from '../../../spirv/literals.ts';
import { findBoolType, isSigned } from '../../../spirv/types.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { datum } from '../../engine/facts/equivalence.ts';
import type { ObservedValues } from '../../engine/facts/observations.ts';
import type { Chooser } from '../../engine/generation/chooser.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { numberOfWord } from './record-observed-values.ts';

type Message = Messages['add_observed_predicate'];

const OPERATIONS: readonly Op[] = [
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.BitwiseAnd,
  Op.BitwiseOr,
  Op.BitwiseXor,
  Op.UMod,
  Op.ShiftRightLogical,
];
/** Each list has those that hold below the bound first, and then as many that hold above it. */
const SIGNED_ORDERS: readonly Op[] = [Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual];
const UNSIGNED_ORDERS: readonly Op[] = [Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual];
const FLOAT_ORDERS: readonly Op[] = [
  Op.FOrdLessThan,
  Op.FUnordLessThanEqual,
  Op.FOrdGreaterThan,
  Op.FUnordGreaterThanEqual,
];
const INTEGER_COMPARISONS: readonly Op[] = [Op.IEqual, Op.INotEqual, ...SIGNED_ORDERS, ...UNSIGNED_ORDERS];
const TRIES = 8;

/**
 * Tests an id whose values are recorded, right after it is computed, in a way that has the same answer for all of
 * them. The test becomes a synonym of that answer, which no compiler can work out.
 *
 * Meaning is preserved: nothing uses the result yet.
 */
export const addObservedPredicate = defineTransformation({
  kind: 'add_observed_predicate',
  summary: 'Adds a test whose answer follows from recorded values.',
  weight: 1,
  needsPinnedInputs: true,
  freshIds: ({ freshId, freshOperationId }) => [freshId, freshOperationId],

  check(context, message) {
    const { module, facts } = context;
    const { freshId, freshOperationId, valueId, operation, operandId, boundId } = message;
    if (!module.areFresh(operation ? [freshId, freshOperationId] : [freshId])) return refuse('id-in-use');
    const observed = facts.observations.valuesOf(valueId);
    if (!observed || facts.isIrrelevant(valueId)) return refuse('values-not-recorded');
    const type = module.typeOf(valueId);
    const [operand, bound] = [operation ? wordOf(context, operandId, type) : 0, wordOf(context, boundId, type)];
    if (operand === undefined || bound === undefined) return refuse('no-such-constant');
    const answer = answerOf(context, type, observed, { operation, operand, comparison: message.comparison, bound });
    if (answer === undefined) return refuse('answer-not-certain');
    const constant = findBoolConstant(context, answer);
    if (!constant) return refuse('no-such-constant');
    // A recorded value lies in a block, and there is room before the end of any block.
    let anchor = module.definition(valueId)?.next as Instruction;
    while (anchor.next && !canInsertBefore(anchor)) anchor = anchor.next;
    return accept({ anchor, type, constant });
  },

  apply({ module, edit, facts }, { anchor, type, constant }, message) {
    const { freshId, freshOperationId, valueId, operation, operandId, comparison, boundId } = message;
    if (operation) edit.insertBefore(anchor, value(operation, type, freshOperationId, valueId, operandId));
    edit.insertBefore(
      anchor,
      value(comparison, findBoolType(module), freshId, operation ? freshOperationId : valueId, boundId),
    );
    facts.addSynonym(datum(freshId), datum(constant));
    facts.observations.predicates.add(freshId);
  },

  // Later steps may make the id's instruction run for other values too, so tests are added straight after the records.
  propose(proposer) {
    const valueId = proposer.enable('record_observed_values')?.valueId;
    return valueId === undefined ? undefined : proposePredicate(proposer, valueId);
  },
});

function wordOf({ module, facts }: Context, id: Id, type: Id): number | undefined {
  const constant = module.definition(id);
  return constant?.opcode === Op.Constant && constant.typeId === type && !facts.isIrrelevant(id)
    ? constant.operands[0]
    : undefined;
}

interface Test {
  readonly operation: Op;
  readonly operand: number;
  readonly comparison: Op;
  readonly bound: number;
}

function ordersFor({ module }: Context, type: Id): readonly Op[] {
  if (module.opcodeOf(type) === Op.TypeFloat) return FLOAT_ORDERS;
  return isSigned(module, type) ? SIGNED_ORDERS : UNSIGNED_ORDERS;
}

const compute = (opcode: Op, a: number, b: number): number => combineIntegers(INTEGER_RULES[opcode], a >>> 0, b, 32);

/** Undefined unless the test is valid and has one answer for all the values. */
function answerOf(context: Context, type: Id, { values, isRange }: ObservedValues, test: Test): boolean | undefined {
  const { operation, operand, comparison } = test;
  const orders = ordersFor(context, type);
  if (isRange) {
    const bound = numberOfWord(context.module, type, test.bound);
    const isOutside = Number.isFinite(bound) && (bound < values[0] || bound > values[1]);
    if (operation || !orders.includes(comparison) || !isOutside) return undefined;
    return orders.indexOf(comparison) < 2 === bound > values[1];
  }
  if (!INTEGER_COMPARISONS.includes(comparison) || (operation && !OPERATIONS.includes(operation))) return undefined;
  if (
    operation === Op.UMod
      ? operand === 0 || orders !== UNSIGNED_ORDERS
      : operation === Op.ShiftRightLogical && operand > 31
  )
    return undefined;
  const answers = values.map((given) =>
    compute(comparison, operation ? compute(operation, given, operand) : given, test.bound),
  );
  return answers.every((answer) => answer === answers[0]) ? answers[0] === 1 : undefined;
}

/** A bound close to the values, so that a compiler that is off by one shows. */
function drawTest(context: Context, choose: Chooser, type: Id, { values, isRange }: ObservedValues): Test {
  if (isRange) {
    const orders = ordersFor(context, type);
    const bound = choose.chance() ? Math.floor(values[0]) - 1 : Math.ceil(values[1]) + 1;
    return {
      operation: Op.Nop,
      operand: 0,
      comparison: choose.oneOf(orders),
      bound: wordsFor(context.module, type, bound)[0],
    };
  }
  const operation = choose.chance(0.7) ? choose.oneOf(OPERATIONS) : Op.Nop;
  const operand = choose.between(2, operation === Op.ShiftRightLogical ? 4 : 31);
  const results = values.map((given) => (operation ? compute(operation, given, operand) : given) | 0);
  const near = choose.oneOf([Math.min(...results), Math.max(...results), choose.oneOf(results)]);
  return {
    operation,
    operand,
    comparison: choose.oneOf(INTEGER_COMPARISONS),
    bound: (near + choose.between(-1, 1)) >>> 0,
  };
}

/** For an id whose values are recorded. */
export function proposePredicate(
  { context, module, facts, choose, supply, fresh }: Proposer,
  valueId: Id,
): Message | undefined {
  const observed = facts.observations.valuesOf(valueId);
  const type = module.typeOf(valueId);
  for (let tries = 0; observed && tries < TRIES; tries++) {
    const test = drawTest(context, choose, type, observed);
    const answer = answerOf(context, type, observed, test);
    if (answer === undefined) continue;
    const { operation, comparison } = test;
    supply.bool(answer);
    const [operandId, boundId] = [
      operation ? supply.scalar(type, [test.operand]) : 0,
      supply.scalar(type, [test.bound]),
    ];
    return {
      freshId: fresh(),
      valueId,
      comparison,
      boundId,
      operation,
      operandId,
      freshOperationId: operation ? fresh() : 0,
    };
  }
  return undefined;
}
