import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addBarrier } from './add-barrier.ts';

const message = { insertBefore: at(10, Op.SelectionMerge), executionScopeId: 22, memoryScopeId: 22, semanticsId: 23 };
const adding = (first, inner) =>
  fixture({
    stage: 'GLCompute',
    globals: SYNCHRONISATION_GLOBALS,
    body: `
    %10 = OpLabel
${first}
          OpSelectionMerge %12 None
          OpBranchConditional %false %11 %12
    %11 = OpLabel
${inner}
          OpBranch %12
    %12 = OpLabel
          OpReturn`,
  });
const given = adding('+ OpControlBarrier %22 %22 %23', '');

test('a control barrier goes into the first block', () => {
  expectRewrite(addBarrier, message, given);
});

test('a memory barrier goes anywhere', () => {
  expectRewrite(
    addBarrier,
    { ...message, insertBefore: at(11, Op.Branch), executionScopeId: 0 },
    adding('', '+ OpMemoryBarrier %22 %23'),
  );
});

test.each([
  ['may-diverge', { insertBefore: at(11, Op.Branch) }],
  ['wrong-scope', { executionScopeId: 26 }],
  ['wrong-scope', { memoryScopeId: 25 }],
  ['wrong-semantics', { semanticsId: 25 }],
  ['cannot-insert-here', { insertBefore: at(10, Op.BranchConditional) }],
])('refuses: %s', (reason, change) => expectRefusal(addBarrier, { ...message, ...change }, given, reason));

testLaws(addBarrier);
