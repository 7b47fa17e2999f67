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
  ['not-a-plain-name', { name: 'a b' }],
  ['id-in-use', { freshFunctionId: 0 }],
])('refuses: %s', (reason, change) => expectRefusal(addEntryPoint, { ...message, ...change }, given, reason));

test.each([
  ['no-such-entry-point', 'OpEntryPoint TessellationControl %1 "a"'],
  ['no-such-entry-point', 'OpEntryPoint Vertex %1 "a" OpEntryPoint GLCompute %1 "b"'],
  ['lists-built-in-block', 'OpEntryPoint Vertex %1 "a" %8'],
])('refuses: %s, after %s', (reason, entryPoints) => {
  const module = `
    OpCapability Tessellation OpMemoryModel Logical GLSL450 ${entryPoints}
    OpDecorate %6 Block OpMemberDecorate %6 0 BuiltIn PointSize
    %2 = OpTypeVoid %3 = OpTypeFunction %2
    %5 = OpTypeFloat 32 %6 = OpTypeStruct %5 %7 = OpTypePointer Output %6 %8 = OpVariable %7 Output
    %1 = OpFunction %2 None %3 %4 = OpLabel OpReturn OpFunctionEnd`;
  expectRefusal(addEntryPoint, { ...message, freshFunctionId: 0, freshLabelId: 0 }, fixture({ module }), reason);
});

testLaws(addEntryPoint);
