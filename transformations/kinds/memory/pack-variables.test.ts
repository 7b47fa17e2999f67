import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { packVariables } from './pack-variables.ts';

const given = fixture({
  globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %taker_fn = OpTypeFunction %void %int_ptr`,
  body: `
    %10 = OpLabel
  + %50 = OpVariable %array_ptr Function
  - %11 = OpVariable %int_ptr Function %int_2
  - %12 = OpVariable %int_ptr Function
    %13 = OpVariable %int_ptr Function
  + %11 = OpAccessChain %int_ptr %50 %int_1
  + OpStore %11 %int_2
  + %12 = OpAccessChain %int_ptr %50 %int_0
    OpCopyMemory %12 %11
    %14 = OpFunctionCall %void %taker %13
    OpReturn`,
  functions: `
    %taker = OpFunction %void None %taker_fn
    %40 = OpFunctionParameter %int_ptr
    %41 = OpLabel
    %42 = OpVariable %int_ptr Function
    OpReturn
    OpFunctionEnd`,
});
const place = (variableId: number, index: string) => ({ variableId, indexId: [given.id(index)] });
const message = {
  freshId: 50,
  pointerTypeId: given.id('array_ptr'),
  initializerId: 0,
  member: [place(11, 'int_1'), place(12, 'int_0')],
};

test('variables become chains, and initialisers stores', () => {
  expectRewrite(packVariables, message, given);
});

test.each([
  ['id-in-use', { freshId: 14 }],
  ['wrong-pointer-type', { pointerTypeId: given.id('array') }],
  ['wrong-initialiser', { initializerId: given.id('int_0') }],
  ['no-variables', { member: [] }],
  ['variable-cannot-be-packed', { member: [place(13, 'int_0')] }],
  ['different-functions', { member: [place(11, 'int_0'), place(42, 'int_1')] }],
  ['wrong-place', { member: [place(11, 'int_2')] }],
  ['places-overlap', { member: [place(11, 'int_0'), place(12, 'uint_0')] }],
])('refuses: %s', (reason, change) => expectRefusal(packVariables, { ...message, ...change }, given, reason));

const placing = (...members: [number, ...string[]][]) => ({
  member: members.map(([variableId, ...indexId]) => ({ variableId, indexId })),
});

testGuards(packVariables, {
  given: '%11 = OpVariable %Function_int Function',
  message: { ...message, pointerTypeId: '%Function_int2', ...placing([11, '%int_0']) },
  refusals: {
    'wrong-pointer-type': [{ pointerTypeId: '%Private_int2' }, { pointerTypeId: '%Function_strided' }],
    'variable-cannot-be-packed': [
      placing([77, '%int_0']),
      placing([11, '%int_0'], [11, '%int_1']),
      'OpDecorate %11 RelaxedPrecision',
      '%11 = OpVariable %Function_strided Function',
    ],
    'wrong-place': ['irrelevant %int_0', placing([11, '%long_0']), placing([11, '%spec'])],
    'places-overlap': [['%12 = OpVariable %Function_int2 Function', placing([11, '%int_0'], [12])]],
  },
});

testLaws(packVariables);
