import { expect, test } from 'vitest';
import { randomFor } from '../../fuzz/random.ts';
import { replay } from '../../replay/replayer.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { times } from '../../spirv/lists.ts';
import { at, expectRefusal, fixture } from '../../test-support/fixture.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { addDeadBlock } from '../kinds/control-flow/add-dead-block.ts';
import { addTypeStruct } from '../kinds/declarations/add-type-struct.ts';
import { addFunction } from '../kinds/functions/add-function.ts';
import { addGlobalVariable } from '../kinds/memory/add-global-variable.ts';
import { compositeExtract } from '../kinds/synonyms/composite-extract.ts';
import { findTransformation } from '../registry.ts';
import { idOperand, literalOperand } from '../shared/values/message-operands.ts';
import { Context } from './context.ts';
import { Builder } from './generation/builder.ts';

const REASON = 'passes-a-universal-limit';
const lines = (count, line) => times(count, line).join('\n');

test.each(['add_dead_case', 'add_case_for_default'])('%s stops at 16,383 cases', (kind) => {
  const given = fixture({
    body: `%1 = OpLabel OpSelectionMerge %3 None OpSwitch %int_0 %2 ${lines(16_382, (at) => `${at + 1} %2`)}
      %2 = OpLabel OpBranch %3
      %3 = OpLabel OpReturn`,
  });
  const context = new Context(given.before);
  const outcomes = [];
  const builder = new Builder(context, randomFor(1), {
    observe: (step, obstacle) => step.kind === kind && outcomes.push(obstacle),
  });
  for (let left = 20; left > 0 && !outcomes.includes(REASON); left--) builder.attempt(findTransformation(kind), false);
  expect(outcomes).toContain(REASON);
  expect(context.module.block(1).terminator.idSlots.length - 2).toBe(16_383);
});

test('constructs nest at most 1,023 deep', () => {
  const nested = (depth) =>
    fixture({
      body: `${lines(depth, (at) => `%h${at} = OpLabel OpSelectionMerge %m${at} None OpBranchConditional %true %h${at + 1} %m${at}`)}
        %h${depth} = OpLabel OpBranch %2 %2 = OpLabel OpBranch %m${depth - 1}
        ${lines(depth - 1, (at) => `%m${depth - 1 - at} = OpLabel OpBranch %m${depth - 2 - at}`)}
        %m0 = OpLabel OpReturn`,
    });
  const refusalAt = (depth) => {
    const given = nested(depth);
    const message = { freshId: 99, existingBlock: given.id(`h${depth}`), conditionValue: true };
    return addDeadBlock.check(new Context(given.before), message).refusal;
  };
  expect([refusalAt(1022), refusalAt(1023)]).toEqual([undefined, REASON]);
});

test('structs nest at most 255 deep, though the seed has none', () => {
  const given = fixture({});
  const steps = times(256, (at) => ({
    kind: addTypeStruct.kind,
    message: { freshId: at + 2, memberTypeId: [at === 0 ? given.id('int') : at + 1] },
  }));
  const { words, skipped } = replay(given.before, steps);
  expect(skipped).toEqual([{ index: 255, kind: 'add_type_struct', reason: REASON }]);
  expect(validate(words, {})).toBeUndefined();
});

test('an instruction has at most 255 indexes', () => {
  const given = fixture({
    globals: `${lines(256, (at) => `%a${at + 1} = OpTypeArray ${at === 0 ? '%int' : `%a${at}`} %uint_1`)}
      %20 = OpConstantNull %a256`,
  });
  const message = {
    instructionToInsertBefore: at(1, Op.Return),
    freshId: 99,
    compositeId: 20,
    index: times(256, () => 0),
  };
  expectRefusal(compositeExtract, message, given, REASON);
});

test('a module has at most 65,535 global variables', () => {
  const given = fixture({
    globals: `%private = OpTypePointer Private %int ${lines(65_535, (at) => `%${at + 1000} = OpVariable %private Private`)}`,
  });
  const message = {
    freshId: 99,
    typeId: given.id('private'),
    storageClass: 6,
    initializerId: given.id('int_0'),
    valueIsIrrelevant: false,
  };
  expect(addGlobalVariable.check(new Context(given.before), message).refusal).toBe(REASON);
});

test('a new function keeps the limits too', () => {
  const given = fixture({});
  const instruction = (opcode, resultTypeId, resultId, ...inputOperand) => ({
    opcode,
    resultTypeId,
    resultId,
    inputOperand,
  });
  const withCases = (count) => ({
    instruction: [
      instruction(Op.Function, given.id('void'), 20, literalOperand(0), idOperand(given.id('void_fn'))),
      instruction(Op.Label, 0, 21),
      instruction(Op.SelectionMerge, 0, 0, idOperand(22), literalOperand(0)),
      instruction(
        Op.Switch,
        0,
        0,
        idOperand(given.id('int_0')),
        idOperand(22),
        ...times(count, (at) => [literalOperand(at), idOperand(22)]).flat(),
      ),
      instruction(Op.Label, 0, 22),
      instruction(Op.Return, 0, 0),
      instruction(Op.FunctionEnd, 0, 0),
    ],
    isLivesafe: false,
    loopLimiterVariableId: 0,
    loopLimitConstantId: 0,
    loopLimiterInfo: [],
    killUnreachableReturnValueId: 0,
    accessChainClampingInfo: [],
  });
  expect(addFunction.check(new Context(given.before), withCases(16_383)).refusal).toBeUndefined();
  expectRefusal(addFunction, withCases(16_384), given, REASON);
});
