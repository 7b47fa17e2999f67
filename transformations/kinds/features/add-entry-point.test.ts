import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addEntryPoint } from './add-entry-point.ts';

const message = { modelFunctionId: 1, name: 'other', freshFunctionId: 50, freshLabelId: 51 };
const adding = (entryPoint, mode = '', fn = '') =>
  fixture({
    module: `
    OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %1 "first"
  + ${entryPoint}
    OpExecutionMode %1 LocalSize 2 1 1
  + ${mode}
    %2 = OpTypeVoid %3 = OpTypeFunction %2
    %1 = OpFunction %2 None %3 %4 = OpLabel OpReturn OpFunctionEnd
  + ${fn}`,
  });
const given = adding(
  'OpEntryPoint GLCompute %50 "other"',
  'OpExecutionMode %50 LocalSize 2 1 1',
  '%50 = OpFunction %2 None %3 %51 = OpLabel OpReturn OpFunctionEnd',
);

test('an empty function gets the execution modes of its model', () => {
  expectRewrite(addEntryPoint, message, given);
});

test('a function gets a second name', () => {
  expectRewrite(
    addEntryPoint,
    { ...message, freshFunctionId: 0, freshLabelId: 0 },
    adding('OpEntryPoint GLCompute %1 "other"'),
  );
});

test.each([
  ['no-such-entry-point', { modelFunctionId: 2 }],
  ['name-in-use', { name: 'first' }],
  ['not-a-plain-name', { name: 'main' }],
  ['id-in-use', { freshLabelId: 0 }],
])('refuses: %s', (reason, change) => expectRefusal(addEntryPoint, { ...message, ...change }, given, reason));

testLaws(addEntryPoint);
