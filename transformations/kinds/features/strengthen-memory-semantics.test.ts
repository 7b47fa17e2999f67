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

// 2 acquires, 4 releases, 8 does both and 16 is sequential; 64, 128 and 256 are classes of memory.
test.each([
  ['invocation-scope-is-relaxed', 4, 0, 66],
  ['not-stronger', 2, 66, 66],
  ['not-stronger', 2, 66, 264],
  ['not-stronger', 2, 66, 194],
  ['not-stronger', 2, 66, 68],
  ['not-stronger', 2, 0, 2],
  ['not-stronger', 2, 80, 72],
])('refuses: %s, at scope %i from %i to %i', (reason, scope, from, to) => {
  const shader = fixture({
    stage: 'GLCompute',
    globals: `%22 = OpConstant %uint ${scope} %23 = OpConstant %uint ${from} %24 = OpConstant %uint ${to}`,
    body: '%10 = OpLabel OpControlBarrier %22 %22 %23 OpReturn',
  });
  expectRefusal(strengthenMemorySemantics, { ...message, instruction: at(10, Op.ControlBarrier) }, shader, reason);
});

testLaws(strengthenMemorySemantics);
