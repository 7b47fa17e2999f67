import { test } from 'vitest';
import { ExecutionModel, Op } from '../../../spirv/enums.generated.ts';
import { testFiringRate } from '../../../test-support/firing-rate.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { wrapOpKill } from './wrap-op-kill.ts';

const spareId = [50, 51, 52, 53, 54, 55];
const wrapper = (mark, id, opcode) =>
  [`%${id} = OpFunction %void None %void_fn`, `%${id + 1} = OpLabel`, opcode, 'OpFunctionEnd']
    .map((line) => `${mark} ${line}`)
    .join('\n');
const killing = (opcode, callee, functions, facts = []) =>
  fixture({
    version: '1.6',
    facts,
    functions,
    body: `
      %10 = OpLabel
    -       ${opcode}
    + %50 = OpFunctionCall %void %${callee}
    +       OpReturn`,
  });
const message = { terminator: at(10, Op.Kill), returnedValueId: 0, spareId };

test('the first kill makes the wrapper', () => {
  expectRewrite(wrapOpKill, message, killing('OpKill', 51, wrapper('+', 51, 'OpKill')));
});

test('a later kill shares it', () => {
  expectRewrite(wrapOpKill, message, killing('OpKill', 30, wrapper(' ', 30, 'OpKill')));
});

test('OpTerminateInvocation has a wrapper of its own', () => {
  const functions = `${wrapper(' ', 30, 'OpKill')}\n${wrapper('+', 51, 'OpTerminateInvocation')}`;
  const terminator = at(10, Op.TerminateInvocation);
  expectRewrite(wrapOpKill, { ...message, terminator }, killing('OpTerminateInvocation', 51, functions));
});

test('a wrapper that is thought dead is not shared', () => {
  const functions = `${wrapper(' ', 30, 'OpKill')}\n${wrapper('+', 51, 'OpKill')}`;
  expectRewrite(wrapOpKill, message, killing('OpKill', 51, functions, [{ blockIsDeadFact: { blockId: 31 } }]));
});

const returning = (returned, globals = '') =>
  fixture({
    globals: `%5 = OpTypeFunction %int\n${globals}`,
    functions: `
      %20 = OpFunction %int None %5
      %21 = OpLabel
    -       OpKill
    + %50 = OpFunctionCall %void %30
    +       OpReturnValue ${returned}
            OpFunctionEnd
      ${wrapper(' ', 30, 'OpKill')}`,
  });
const inCallee = { ...message, terminator: at(21, Op.Kill) };

test('a function with a result returns the given value, or OpUndef', () => {
  const given = returning('%int_2');
  expectRewrite(wrapOpKill, { ...inCallee, returnedValueId: given.id('int_2') }, given);
  expectRewrite(wrapOpKill, inCallee, returning('%51', '+ %51 = OpUndef %int'));
});

test.each([
  ['not-a-kill', { terminator: at(1, Op.Return) }],
  ['inside-the-wrapper', { terminator: at(31, Op.Kill) }],
  ['wrong-return-value', { returnedValueId: 5 }],
  ['id-in-use', { spareId: [20, ...spareId] }],
  ['too-few-ids', { spareId: [50] }],
])('refuses: %s', (reason, change) =>
  expectRefusal(wrapOpKill, { ...inCallee, ...change }, returning('%int_2'), reason),
);

test('OpUndef stands in only for plain data', () => {
  const functions = '%20 = OpFunction %4 None %5 %21 = OpLabel OpKill OpFunctionEnd';
  expectRefusal(
    wrapOpKill,
    inCallee,
    fixture({ globals: '%4 = OpTypeSampler %5 = OpTypeFunction %4', functions }),
    'wrong-return-value',
  );
});

testFiringRate('wrap_op_kill', (module) =>
  module.entryPoints.toArray().every(({ operands }) => operands[0] === ExecutionModel.Fragment),
);

testLaws(wrapOpKill);
