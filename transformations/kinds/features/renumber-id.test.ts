import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { renumberId } from './renumber-id.ts';

const message = { id: 12, freshId: 50 };
const given = fixture({
  facts: [{ blockIsDeadFact: { blockId: 11 } }],
  annotations: '- OpName %12 "end"\n+ OpName %50 "end"',
  globals: '%20 = OpTypeStruct %int',
  body: `
    %10 = OpLabel
  -       OpSelectionMerge %12 None OpBranchConditional %false %11 %12
  +       OpSelectionMerge %50 None OpBranchConditional %false %11 %50
    %11 = OpLabel
  -       OpBranch %12 %12 = OpLabel
  +       OpBranch %50 %50 = OpLabel
          OpReturn`,
});

test('every mention follows', () => {
  expectRewrite(renumberId, message, given);
});

test.each([
  ['id-in-use', { freshId: 10 }],
  ['id-has-facts', { id: 11 }],
  ['cannot-be-renumbered', { id: 20 }],
])('refuses: %s', (reason, change) => expectRefusal(renumberId, { ...message, ...change }, given, reason));

testLaws(renumberId);
