import { test } from 'vitest';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { strengthenMemorySemantics } from './strengthen-memory-semantics.ts';

const message = { instruction: at(11, Op.AtomicLoad), semanticsId: 24 };
const given = fixture({
  stage: 'GLCompute',
  globals: `
    %20 = OpTypePointer Workgroup %int
    %21 = OpVariable %20 Workgroup
    %22 = OpConstant %uint 2
    %23 = OpConstant %uint 264
    %24 = OpConstant %uint 258
    %25 = OpConstant %uint 0
    %26 = OpConstant %uint 1
    %27 = OpConstant %int 0`,
  body: `
    %10 = OpLabel
  - %11 = OpAtomicLoad %int %21 %22 %25
  + %11 = OpAtomicLoad %int %21 %22 %24
          OpMemoryBarrier %22 %23
          OpReturn`,
});

test('a relaxed load comes to acquire', () => {
  expectRewrite(strengthenMemorySemantics, message, given);
});

test.each([
  ['not-an-atomic-or-barrier', { instruction: at(11, Op.Return) }],
  ['not-stronger', { semanticsId: 23 }],
  ['not-stronger', { instruction: at(11, Op.MemoryBarrier) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(strengthenMemorySemantics, { ...message, ...change }, given, reason),
);

testLaws(strengthenMemorySemantics);
