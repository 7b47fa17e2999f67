import { expect, test } from 'vitest';
import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { contextOf, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { idOperand } from '../../shared/values/message-operands.ts';
import { addSpecConstantOp } from './add-spec-constant-op.ts';

const given = fixture({
  annotations: `OpDecorate %open SpecId 0`,
  globals: `
    %open = OpSpecConstant %int 1
  + %50 = OpSpecConstantOp %int SDiv %int_1 %int_2`,
});
const message = {
  freshId: 50,
  typeId: given.id('int'),
  opcode: Op.SDiv,
  operand: [given.id('int_1'), given.id('int_2')].map(idOperand),
};

test('it is declared last', () => {
  expectRewrite(addSpecConstantOp, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['operation-not-allowed', { opcode: Op.FAdd }],
  ['result-is-invalid', { typeId: given.id('float') }],
  ['result-is-invalid', { operand: [given.id('int_1'), 50].map(idOperand) }],
  ['operation-not-allowed', { opcode: Op.UConvert }],
])('refuses: %s', (reason, change) => expectRefusal(addSpecConstantOp, { ...message, ...change }, given, reason));

test.each([
  ['may-divide-by-zero', { operand: [given.id('int_1'), given.id('int_0')].map(idOperand) }],
  ['may-divide-by-zero', { operand: [given.id('int_1'), given.id('open')].map(idOperand) }],
])('hazard: %s', (reason, change) => expectHazard(addSpecConstantOp, { ...message, ...change }, given, reason));

test('refuses: storage-only-type', () => {
  const storing = fixture({ header: 'OpCapability StorageBuffer16BitAccess', globals: '%2 = OpTypeInt 16 1' });
  const narrowing = { freshId: 50, typeId: 2, opcode: Op.SConvert, operand: [idOperand(storing.id('int_1'))] };
  expectRefusal(addSpecConstantOp, narrowing, storing, 'storage-only-type');
});

test('the id that spirv-fuzz spends on a DebugNoLine is not free', () => {
  const context = contextOf(
    fixture({
      header: 'OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
      annotations: '%3 = OpString "a"',
      globals: '%4 = OpExtInst %void %2 DebugSource %3',
      body: '%10 = OpLabel %5 = OpExtInst %void %2 DebugLine %4 %uint_1 %uint_1 %uint_0 %uint_0 OpNop OpReturn',
    }),
  );
  const { module, edit } = context;
  edit.insertBefore(module.block(10).terminator, statement(Op.Nop));
  expect(addSpecConstantOp.check(context, { ...message, freshId: module.bound }).refusal).toBe(
    'id-goes-to-a-debug-mark',
  );
});

test('an instruction has at most 65,535 words', () => {
  const header = 'OpCapability LongVectorEXT OpExtension "SPV_EXT_long_vector"';
  const long = fixture({ header, globals: '%2 = OpTypeVector %int 70000 %3 = OpConstantNull %2' });
  const operand = [3, 3, ...new Array(70_000).fill(0)].map(idOperand);
  expectRefusal(
    addSpecConstantOp,
    { freshId: 50, typeId: 2, opcode: Op.VectorShuffle, operand },
    long,
    'result-is-invalid',
  );
});

testLaws(addSpecConstantOp);
