import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { widenMemoryScope } from './widen-memory-scope.ts';

const message = { instruction: at(10, Op.ControlBarrier), scopeId: 26 };
const given = fixture({
  stage: 'GLCompute',
  globals: SYNCHRONISATION_GLOBALS,
  body: `
    %10 = OpLabel
  -       OpControlBarrier %22 %22 %23
  +       OpControlBarrier %22 %26 %23
          OpMemoryBarrier %26 %23
          OpReturn`,
});

test("a barrier's memory scope grows and its execution scope stays", () => {
  expectRewrite(widenMemoryScope, message, given);
});

test.each([
  ['not-wider', { scopeId: 25 }],
  ['not-wider', { instruction: at(10, Op.MemoryBarrier), scopeId: 22 }],
])('refuses: %s', (reason, change) => expectRefusal(widenMemoryScope, { ...message, ...change }, given, reason));

testLaws(widenMemoryScope);
