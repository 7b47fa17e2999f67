import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addDeadDemote } from './add-dead-demote.ts';

const message = { insertBefore: at(11, Op.Branch) };
const parts = {
  version: '1.6',
  header: '+ OpCapability DemoteToHelperInvocation',
  facts: [{ blockIsDeadFact: { blockId: 11 } }],
  body: `
    %10 = OpLabel
          OpSelectionMerge %12 None
          OpBranchConditional %false %11 %12
    %11 = OpLabel
  +       OpDemoteToHelperInvocation
          OpBranch %12
    %12 = OpLabel
          OpReturn`,
};

test('SPIR-V 1.6 needs no extension', () => {
  expectRewrite(addDeadDemote, message, fixture(parts));
});

test.each([
  ['not-a-dead-block', { facts: [] }],
  ['not-a-fragment-shader', { stage: 'Vertex' }],
])('refuses: %s', (reason, change) => expectRefusal(addDeadDemote, message, fixture({ ...parts, ...change }), reason));

test.each([at(99, Op.Branch), at(10, Op.BranchConditional)])('refuses: cannot-insert-here', (insertBefore) =>
  expectRefusal(addDeadDemote, { insertBefore }, fixture(parts), 'cannot-insert-here'),
);

test('a module without entry points is of no stage', () => {
  const module = 'OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450';
  expectRefusal(addDeadDemote, message, fixture({ module }), 'not-a-fragment-shader');
});

testLaws(addDeadDemote);
