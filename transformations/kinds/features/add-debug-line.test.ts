import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addDebugLine } from './add-debug-line.ts';

const message = { instruction: at(11, Op.Branch), fileId: 50, fileName: 'a.glsl', line: 3, column: 4 };
const given = fixture({
  annotations: '+ %50 = OpString "a.glsl"',
  body: `
    %10 = OpLabel
          OpSelectionMerge %12 None
          OpBranchConditional %false %11 %12
    %11 = OpLabel
  +       OpLine %50 3 4
          OpBranch %12
    %12 = OpLabel
          OpReturn`,
});

test('a line comes with its file', () => {
  expectRewrite(addDebugLine, message, given);
});

test.each([
  ['id-in-use', { fileId: 10 }],
  ['parts-merge-from-branch', { instruction: at(10, Op.BranchConditional) }],
  ['no-such-instruction', { instruction: at(99, Op.Branch) }],
  ['not-a-literal-string', { fileName: 'a\0b' }],
  ['not-a-literal-string', { fileName: 'a'.repeat(1025) }],
])('refuses: %s', (reason, change) => expectRefusal(addDebugLine, { ...message, ...change }, given, reason));

testLaws(addDebugLine);
