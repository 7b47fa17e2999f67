import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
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
  ['cannot-insert-here', { insertBefore: at(99, Op.Branch) }],
  ['wrong-scope', { memoryScopeId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(addBarrier, { ...message, ...change }, given, reason));

const other = (parts) =>
  fixture({
    stage: 'GLCompute',
    globals: `%22 = OpConstant %uint 2 %23 = OpConstant %uint 264 %24 = OpConstant %uint 256
        %25 = OpConstant %uint 8 %26 = OpConstant %uint 1 %27 = OpConstant %uint 72`,
    functions: '%30 = OpFunction %void Pure %void_fn %31 = OpLabel OpReturn OpFunctionEnd',
    ...parts,
  });
const atStart = { ...message, insertBefore: at(1, Op.Return) };
const inFragment = { executionScopeId: 0, memoryScopeId: 26, semanticsId: 27 };

test.each([
  ['wrong-semantics', { semanticsId: 24 }, 'GLCompute'],
  ['wrong-semantics', { semanticsId: 25 }, 'GLCompute'],
  ['may-diverge', { insertBefore: at(31, Op.Return) }, 'GLCompute'],
  ['wrong-semantics', { ...inFragment, semanticsId: 23 }, 'Fragment'],
  ['wrong-scope', { ...inFragment, memoryScopeId: 22 }, 'Fragment'],
  ['wrong-scope', { ...inFragment, executionScopeId: 22 }, 'Fragment'],
])('refuses: %s, for %j in %s', (reason, change, stage) =>
  expectRefusal(addBarrier, { ...atStart, ...change }, other({ stage }), reason),
);

test('hazard: breaks-function-control', () =>
  expectHazard(
    addBarrier,
    { ...message, insertBefore: at(31, Op.Return), executionScopeId: 0 },
    other(),
    'breaks-function-control',
  ));

testLaws(addBarrier);
