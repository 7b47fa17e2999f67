// The refusals and hazards of the kinds that rest on an execution.

import { expect, test } from 'vitest';
import { applyStep, checkEntry, replay } from '../../../replay/replayer.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { sketch, testGuards } from '../../../test-support/block-sketch.ts';
import { at, contextOf, expectHazard, useAt } from '../../../test-support/fixture.ts';
import { pinInputs } from '../../../test-support/pinning.ts';
import { Context } from '../../engine/context.ts';
import { foldUntakenBranch } from './fold-untaken-branch.ts';
import { mutateUnexecutedInstruction } from './mutate-unexecuted-instruction.ts';
import { pruneUnexecutedInstruction } from './prune-unexecuted-instruction.ts';
import { recordObservedValues } from './record-observed-values.ts';
import { selectOnPredicate } from './select-on-predicate.ts';

const inDeadArm = (work) =>
  `dead(20); 10 %11 = OpLogicalNot %bool %false merge(30) -> %11 ? 30|20; 20 ${work} -> 30; 30`;

testGuards(foldUntakenBranch, { blockId: 10 }, inDeadArm(''), {
  'not-a-one-sided-branch: no block': { blockId: 99 },
  'not-a-one-sided-branch: a switch': 'dead(20); 10 merge(30) switch %undef 20 1:30; 20 -> 30; 30',
  'not-a-one-sided-branch: dead itself': `dead(10); ${inDeadArm('')}`,
  'not-a-one-sided-branch: constant already': 'dead(20); 10 merge(30) -> 30|20; 20 -> 30; 30',
  'no-such-constant': `irrelevant(%true); ${inDeadArm('')}`,
});

testGuards(mutateUnexecutedInstruction, { resultId: 21, opcode: Op.ISub, swapsOperands: false }, inDeadArm(''), {
  'not-in-a-dead-block: no instruction': {},
  'has-promises: a synonym': `synonyms(21 %int_2); ${inDeadArm('%21 = sum')}`,
});

const NOTES = 'header(OpExtension "SPV_KHR_non_semantic_info" %notes = OpExtInstImport "NonSemantic.Notes")';
const usedBy = (user) => inDeadArm(`%21 = sum %22 = ${user}`);
testGuards(pruneUnexecutedInstruction, { instruction: at(21, Op.IAdd), replacementId: '%int_7' }, usedBy('use %21'), {
  'not-in-a-dead-block: no instruction': { instruction: at(99, Op.IAdd) },
  'cannot-be-pruned: a synonym': `synonyms(21 %int_2); ${inDeadArm('%21 = sum')}`,
  'cannot-be-pruned: a pointer': [
    inDeadArm('%21 = pointer %22 = OpCopyObject %shared_ptr %21'),
    { instruction: at(21, Op.CopyObject) },
  ],
  'cannot-be-pruned: indexes an array': usedBy('OpAccessChain %shared_ptr %array %21'),
  'cannot-be-pruned: picks a component': usedBy('OpVectorExtractDynamic %float %origin %21'),
  'cannot-be-pruned: sets a component': usedBy('OpVectorInsertDynamic %vec2 %origin %float_1 %21'),
  'no-such-constant: another type': { replacementId: '%uint_1' },
  'no-such-constant: a built-in': [
    `annotations(OpDecorate %size BuiltIn WorkgroupSize);
    globals(%uvec3 = OpTypeVector %uint 3 %size = OpConstantComposite %uvec3 %uint_1 %uint_1 %uint_1);
    ${inDeadArm('%21 = OpIAdd %uvec3 %size %size %22 = OpCopyObject %uvec3 %21')}`,
    { replacementId: '%size' },
  ],
  'cannot-be-pruned: an unknown instruction uses it': `${NOTES}; ${usedBy('OpExtInst %void %notes 1 %21')}`,
  'cannot-be-pruned: a variable': [
    'dead(20); 20 %21 = OpVariable %int_ptr Function',
    { instruction: at(21, Op.Variable) },
  ],
});

testGuards(recordObservedValues, { valueId: 11, word: [2], isRange: false }, '10 %11 = sum', {
  'not-a-32-bit-number: a constant': { valueId: '%int_2' },
  'not-a-32-bit-number: a vector': '10 %11 = OpCopyObject %vec2 %origin',
  'not-a-32-bit-number: 64 bits': 'header(OpCapability Int64); globals(%long = OpTypeInt 64 0); 10 %11 = OpUndef %long',
  'irrelevant-value': 'irrelevant(11); 10 %11 = sum',
  'malformed-values: an empty range': { word: [2, 1], isRange: true },
  'malformed-values: an empty list': { word: [] },
  'malformed-values: a list of floats': '10 %11 = OpFNegate %float %float_1',
});

const counting = `5 -> 10; 10 %11 = phi %int_0 %5 %12 %10 %12 = OpIAdd %int %11 %int_1 %13 = OpSLessThan %bool %12 %limit
  loop(30,10) -> %13 ? 10|30; 30; globals(%limit = OpConstant %int 200)`;
test.each([
  ['a value that is undefined', '10 %11 = OpUndef %int', [2], false],
  ['a range that starts too high', counting, [1, 200], true],
  ['a list, where there are too many values to keep', counting, [0], false],
])('%s is not what the inputs show', (_, text, word, isRange) => {
  const given = sketch(text);
  const pinned = { ...given, before: pinInputs(given.before) };
  expectHazard(recordObservedValues, { valueId: 11, word, isRange }, pinned, 'not-what-the-inputs-show');
});

// A record that was learnt on several input sets must stay good when only one of them is left.
test('any claim holds of a value that the inputs never compute', () => {
  const context = new Context(pinInputs(sketch('5; 10 %11 = sum').before));
  const { refusal, hazard } = recordObservedValues.check(context, { valueId: 11, word: [2], isRange: false });
  expect([context.seed.inputs.length, refusal, hazard]).toEqual([1, undefined, undefined]);
});

const observed = `globals(%infinity = OpConstant %float 0x1p+128);
  10 %11 = sum %12 = OpCopyObject %vec2 %origin %13 = use %int_1 %14 = OpAtomicLoad %int %shared %uint_1 %uint_0
  %15 = OpNot %uint %uint_0 %16 = OpFNegate %float %float_1 merge(30) -> 20|30; 20 -> 30; 30`;
const { id } = sketch(observed);
const stepOf = ([kind, message]) => ({ kind, message });
const record = (change) => ['record_observed_values', { valueId: 11, word: [2, 3], isRange: false, ...change }];
const comparison = { freshId: 50, valueId: 11, comparison: Op.SLessThan, boundId: id('int_7') };
const predicate = (change) => [
  'add_observed_predicate',
  { ...comparison, operation: 0, operandId: 0, freshOperationId: 51, ...change },
];
const range = record({ isRange: true });
const known = [record(), predicate()];
const guard = (change) => ['guard_branch_with_predicate', { freshId: 60, blockId: 10, predicateId: 50, ...change }];
const use = useAt(id('int_1'), at(13, Op.CopyObject), 0);
const select = (change) => ['select_on_predicate', { freshId: 60, use, predicateId: 50, otherId: 11, ...change }];
const operating = (operation, name) => predicate({ operation, operandId: id(name) });

test.each([
  ['values-are-known', [record(), ['record_unexecuted_block', { blockId: 10 }]]],
  ['no-such-constant: an operand of another type', [record(), operating(Op.IAdd, 'uint_1')]],
  ['no-such-constant: an undefined bound', [record(), predicate({ boundId: id('undef') })]],
  ['no-such-constant: an irrelevant bound', known, 'irrelevant(%int_7); '],
  ['no-such-constant: for the answer', known, 'irrelevant(%true); '],
  ['answer-not-certain: an operation on a range', [range, operating(Op.IAdd, 'int_1')]],
  ['answer-not-certain: equality with a range', [range, predicate({ comparison: Op.IEqual })]],
  ['answer-not-certain: no comparison', [record(), predicate({ comparison: Op.ShiftRightLogical })]],
  ['answer-not-certain: a division', [record(), operating(Op.SDiv, 'int_1')]],
  ['answer-not-certain: a signed modulus', [record(), operating(Op.UMod, 'int_2')]],
  ['answer-not-certain: too long a shift', [record(), operating(Op.ShiftRightLogical, 'minus_1')]],
  [
    'answer-not-certain: a modulus of zero',
    [
      record({ valueId: 15 }),
      predicate({ valueId: 15, boundId: id('uint_1'), operation: Op.UMod, operandId: id('uint_0') }),
    ],
  ],
  [
    'answer-not-certain: an infinite bound',
    [
      record({ valueId: 16, isRange: true }),
      predicate({ valueId: 16, comparison: Op.FOrdLessThan, boundId: id('infinity') }),
    ],
  ],
  [
    'values-not-recorded: the id has gone to a constant',
    [
      record(),
      ['renumber_id', { id: 11, freshId: 70 }],
      ['add_constant_null', { freshId: 11, typeId: id('int') }],
      predicate(),
    ],
  ],
  ['id-in-use: for a guard', [...known, guard({ freshId: 10 })]],
  ['no-such-predicate: a constant', [...known, guard({ predicateId: id('true') })]],
  ['no-such-predicate: not yet computed', [...known, select({ use: useAt(id('int_1'), at(11, Op.IAdd), 0) })]],
  ['id-in-use: for a select', [...known, select({ freshId: 10 })]],
  ['no-such-use', [...known, select({ use: useAt(99, at(13, Op.CopyObject), 0) })]],
  ['operand-cannot-change: a vector', [...known, select({ use: useAt(id('origin'), at(12, Op.CopyObject), 0) })]],
  ['operand-cannot-change: a scope', [...known, select({ use: useAt(id('uint_1'), at(14, Op.AtomicLoad), 1) })]],
])('only the last step is refused, as %s', (name, steps, facts = '') => {
  const { skipped } = replay(sketch(facts + observed).before, steps.map(stepOf));
  expect(skipped).toMatchObject([{ index: steps.length - 1, reason: name.split(':')[0] }]);
});

test.each([
  ['an irrelevant index', 'irrelevant(%undef); 10 %11 = sum %13 = OpAccessChain %shared_ptr %array %undef', 1],
  ['an operand of an unknown instruction', `${NOTES}; 10 %11 = sum %13 = OpExtInst %void %notes 1 %int_1`, 2],
  [
    'a value that may only be stored',
    `header(OpCapability StorageBuffer16BitAccess); globals(%short = OpTypeInt 16 1
      %short_ptr = OpTypePointer StorageBuffer %short %buffer = OpVariable %short_ptr StorageBuffer);
    10 %12 = OpLoad %short %buffer %13 = OpSConvert %int %12`,
    0,
  ],
])('no select replaces %s', (_, text, slot) => {
  const context = contextOf(sketch(text));
  const { opcode, operands } = context.module.definition(13);
  const [, message] = select({ use: useAt(operands[slot], at(13, opcode), slot) });
  expect(selectOnPredicate.check(context, message).refusal).toBe('operand-cannot-change');
});

test.each([
  ['values-not-recorded', predicate({ freshId: 60 })],
  ['no-such-predicate', guard({})],
])('once its block is dead, a record is of no use: %s', (reason, last) => {
  const context = contextOf(sketch(observed));
  for (const step of known.map(stepOf)) applyStep(context, step, checkEntry(context, step).plan);
  context.facts.markDead(context.module.block(10));
  expect(checkEntry(context, stepOf(last)).refusal).toBe(reason);
});
