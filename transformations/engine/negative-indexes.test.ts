import { test } from 'vitest';
import { expectRefusal, fixture } from '../../test-support/fixture.ts';
import { copyTailIntoPredecessor } from '../kinds/control-flow/copy-tail-into-predecessor.ts';
import { mergeBlocks } from '../kinds/control-flow/merge-blocks.ts';
import { splitReturn } from '../kinds/functions/split-return.ts';
import { unrollLoop } from '../kinds/loops/unroll-loop.ts';
import { spillComposite } from '../kinds/memory/spill-composite.ts';

const REASON = 'negative-constant-index';
const around = (body: string) =>
  fixture({
    globals: `
      %minus = OpConstant %int -1
      %array = OpTypeArray %int %int_2
      %whole = OpTypePointer Private %array
      %element = OpTypePointer Private %int
      %vector = OpTypeVector %int 2
      %zeros = OpConstantNull %vector
      %table = OpVariable %whole Private`,
    body: body.replace('CHAIN', '%21 = OpAccessChain %element %table %20'),
  });

test('a tail is not copied where its OpPhi hides a negative index', () => {
  const given = around(`
    %10 = OpLabel OpSelectionMerge %12 None OpBranchConditional %false %11 %12
    %11 = OpLabel OpBranch %12
    %12 = OpLabel %20 = OpPhi %int %int_0 %10 %minus %11 CHAIN OpReturn`);
  const copies = [{ first: 21, second: 50 }];
  expectRefusal(copyTailIntoPredecessor, { predecessorId: 11, originalIdToCopyId: copies }, given, REASON);
  expectRefusal(splitReturn, { blockId: 11, resultIdMap: copies }, given, REASON);
});

test('nor is such a block merged', () => {
  const given = around('%10 = OpLabel OpBranch %11 %11 = OpLabel %20 = OpPhi %int %minus %10 CHAIN OpReturn');
  expectRefusal(mergeBlocks, { blockId: 11 }, given, REASON);
});

test('nor a trip of such a loop copied', () => {
  const given = around(`
    %10 = OpLabel OpBranch %11
    %11 = OpLabel %20 = OpPhi %int %int_0 %10 %minus %13 OpLoopMerge %14 %13 None OpBranch %12
    %12 = OpLabel CHAIN OpBranchConditional %true %14 %13
    %13 = OpLabel OpBranch %11
    %14 = OpLabel OpReturn`);
  expectRefusal(unrollLoop, { headerId: 11, trip: { originalIdToCopyId: [], freshSwitchId: 50 } }, given, REASON);
});

test('nor an extraction at a negative index done in memory', () => {
  const given = around('%10 = OpLabel %20 = OpVectorExtractDynamic %int %zeros %minus OpReturn');
  const message = { instructionId: 20, variableFreshId: 50, chainFreshId: 51 };
  expectRefusal(spillComposite, message, given, 'not-an-element-operation');
});
