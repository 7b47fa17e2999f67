import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addNonSemanticInstruction } from './add-non-semantic-instruction.ts';

const message = {
  freshId: 50,
  freshSetId: 51,
  afterFunctionId: 0,
  insertBefore: at(11, Op.Return),
  number: 7,
  operandId: [20],
};
const note = '+ %50 = OpExtInst %void %51 7 %20';
const adding = ({ global = '', local = '', last = '' }) =>
  fixture({
    header: '+ OpExtension "SPV_KHR_non_semantic_info"\n+ %51 = OpExtInstImport "NonSemantic.Spvmorph.Note"',
    globals: `%20 = OpConstant %int 9\n${global}`,
    body: `%10 = OpLabel %11 = OpCopyObject %int %20\n${local}\nOpReturn`,
    functions: `%30 = OpFunction %void None %void_fn %31 = OpLabel OpReturn OpFunctionEnd\n${last}`,
  });
const given = adding({ local: note });

test('in a block, among the globals and after a function', () => {
  expectRewrite(addNonSemanticInstruction, message, given);
  expectRewrite(addNonSemanticInstruction, { ...message, insertBefore: at(0, Op.Nop) }, adding({ global: note }));
  expectRewrite(addNonSemanticInstruction, { ...message, afterFunctionId: 30 }, adding({ last: note }));
});

test.each([
  ['id-in-use', { freshSetId: 50 }],
  ['cannot-insert-here', { afterFunctionId: 10 }],
  ['operand-not-available', { afterFunctionId: 30, operandId: [11] }],
  ['cannot-insert-here', { insertBefore: at(99, Op.Return) }],
  ['operand-not-available', { operandId: new Array(9).fill(20) }],
  ['operand-not-available', { insertBefore: at(11, Op.CopyObject), operandId: [11] }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addNonSemanticInstruction, { ...message, ...change }, given, reason),
);

test.each([
  ['cannot-insert-here', { insertBefore: at(12, Op.Variable) }],
  ['operand-not-available', { operandId: [12] }],
])('refuses: %s, at a variable', (reason, change) => {
  const body = '%11 = OpLabel %12 = OpVariable %int_ptr Function OpReturn';
  expectRefusal(addNonSemanticInstruction, { ...message, operandId: [], ...change }, fixture({ body }), reason);
});

test.each([
  ['type-not-declared', '%1 = OpTypeBool'],
  ['cannot-insert-here', '%1 = OpTypeVoid'],
])('refuses: %s, after an imported function', (reason, result) => {
  const module = `
    OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 OpDecorate %30 LinkageAttributes "f" Import
    ${result} %2 = OpTypeFunction %1 %30 = OpFunction %1 None %2 OpFunctionEnd`;
  expectRefusal(
    addNonSemanticInstruction,
    { ...message, afterFunctionId: 30, operandId: [] },
    fixture({ module }),
    reason,
  );
});

testLaws(addNonSemanticInstruction);
