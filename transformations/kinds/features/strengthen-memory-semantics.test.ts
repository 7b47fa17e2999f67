import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { strengthenMemorySemantics } from './strengthen-memory-semantics.ts';

const message = { instruction: at(11, Op.AtomicLoad), semanticsId: 24 };
const given = fixture({
  stage: 'GLCompute',
  globals: SYNCHRONISATION_GLOBALS,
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
