import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { equationInstruction } from './equation-instruction.ts';

const equation = (lhsId, opcode, ...rhsId) => ({ idEquationFact: { lhsId, opcode, rhsId } });
const withLast = (line) =>
  fixture({
    globals: `
      %5 = OpConstant %int 5
      %6 = OpUndef %int`,
    facts: [equation(12, Op.IAdd, 11, 5)],
    body: `
      %10 = OpLabel
       %9 = OpVariable %int_ptr Function
      %11 = OpLoad %int %9
      %12 = OpIAdd %int %11 %5
    + %50 = ${line}
            OpReturn`,
  });
const given = withLast('OpISub %int %12 %5');
const message = { freshId: 50, opcode: Op.ISub, inOperandId: [12, 5], instructionToInsertBefore: at(12, Op.Return) };

test('cancelling a constant gives a certain synonym', () => {
  expect(expectRewrite(equationInstruction, message, given).facts.synonyms.areCertainlyEqual(50, 11)).toBe(true);
});

test.each([
  ['cancelling a value that may be undefined', 'OpISub %int %12 %11', { inOperandId: [12, 11] }, 5],
  ['casting any integer to a float', 'OpBitcast %float %11', { opcode: Op.Bitcast, inOperandId: [11] }, 11],
])('%s gives a synonym that is not certain', (_, line, change, twin) => {
  const { synonyms } = expectRewrite(equationInstruction, { ...message, ...change }, withLast(line)).facts;
  expect([synonyms.areSynonymous(datum(50), datum(twin)), synonyms.areCertainlyEqual(50, twin)]).toEqual([true, false]);
});

test.each([
  ['operand-has-no-fixed-value', { inOperandId: [12, 6] }],
  ['no-result-type', { opcode: Op.IMul }],
  ['no-result-type', { inOperandId: [12] }],
  ['cannot-insert-here', { instructionToInsertBefore: at(9, Op.Variable) }],
])('refuses: %s', (reason, change) => expectRefusal(equationInstruction, { ...message, ...change }, given, reason));

const applying = (opcode: Op, ...inOperandId: string[]) => ({ opcode, inOperandId });

testGuards(equationInstruction, {
  given: '%float; %bool',
  message: { ...message, ...applying(Op.SNegate, '%int_1'), instructionToInsertBefore: END },
  refusals: {
    'operand-has-no-fixed-value': ['irrelevant %int_1'],
    'no-result-type': [
      applying(Op.SNegate, '%int_1', '%int_1'),
      applying(Op.SNegate, '%float_1'),
      applying(Op.IAdd, '%float_1', '%float_1'),
      applying(Op.IAdd, '%int_1', '%long_1'),
      applying(Op.LogicalNot, '%int_1'),
      applying(Op.ConvertSToF, '%float_1'),
      applying(Op.Bitcast, '%true'),
    ],
    'storage-only-type': [
      [
        '%5 = OpAccessChain %StorageBuffer_short %var_StorageBuffer_block_short %int_0; %6 = OpLoad %short %5; %half; OpCapability Float16',
        applying(Op.ConvertSToF, 6),
      ],
    ],
  },
});

testLaws(equationInstruction);
