import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { loadThroughCopy } from './load-through-copy.ts';

const copying = (lines: string) =>
  fixture({
    stage: 'GLCompute',
    globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %shared_ptr = OpTypePointer Workgroup %array
    %part_ptr = OpTypePointer Workgroup %int
    %shared = OpVariable %shared_ptr Workgroup`,
    body: `
    %10 = OpLabel
  + %50 = OpVariable %array_ptr Function
    %11 = OpVariable %array_ptr Function
    %12 = OpAccessChain %int_ptr %11 %int_1
  - %13 = OpLoad %int %12
    ${lines}
  + %51 = OpAccessChain %int_ptr %50 %int_1
  + %13 = OpLoad %int %51
    %14 = OpAccessChain %part_ptr %shared %int_0
    %15 = OpLoad %int %14
    OpReturn`,
  });
const given = copying(`
  + %52 = OpLoad %array %11
  + OpStore %50 %52`);
const message = { loadId: 13, variableFreshId: 50, chainFreshId: 51, valueFreshId: 52 };

test('by a load and a store', () => {
  expectRewrite(loadThroughCopy, message, given);
});

test('by OpCopyMemory', () => {
  expectRewrite(loadThroughCopy, { ...message, valueFreshId: 0 }, copying('+ OpCopyMemory %50 %11'));
});

test.each([
  ['id-in-use', { valueFreshId: 51 }],
  ['source-cannot-be-copied', { loadId: 15 }],
])('refuses: %s', (reason, change) => expectRefusal(loadThroughCopy, { ...message, ...change }, given, reason));

testLaws(loadThroughCopy);
