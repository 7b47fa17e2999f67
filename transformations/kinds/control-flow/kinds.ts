import type { AnyTransformation } from '../../engine/contract.ts';
import { addDeadBlock } from './add-dead-block.ts';
import { addDeadBreak } from './add-dead-break.ts';
import { addDeadContinue } from './add-dead-continue.ts';
import { addExitPhi } from './add-exit-phi.ts';
import { addLoopPreheader } from './add-loop-preheader.ts';
import { addSelectionMerge } from './add-selection-merge.ts';
import { addStrayBlock } from './add-stray-block.ts';
import { adjustBranchWeights } from './adjust-branch-weights.ts';
import { bypassEmptyBlock } from './bypass-empty-block.ts';
import { copyTailIntoPredecessor } from './copy-tail-into-predecessor.ts';
import { duplicateRegionWithSelection } from './duplicate-region-with-selection.ts';
import { flattenConditionalBranch } from './flatten-conditional-branch.ts';
import { makeMergeUnreachable } from './make-merge-unreachable.ts';
import { mergeBlocks } from './merge-blocks.ts';
import { moveBlockDown } from './move-block-down.ts';
import { permutePhiOperands } from './permute-phi-operands.ts';
import { propagateInstructionDown } from './propagate-instruction-down.ts';
import { propagateInstructionUp } from './propagate-instruction-up.ts';
import { removeSelectionMerge } from './remove-selection-merge.ts';
import { replaceBranchFromDeadBlockWithExit } from './replace-branch-from-dead-block-with-exit.ts';
import { replaceOpPhiIdFromDeadPredecessor } from './replace-opphi-id-from-dead-predecessor.ts';
import { replaceOpSelectWithConditionalBranch } from './replace-opselect-with-conditional-branch.ts';
import { replaceUnreachableInLoop } from './replace-unreachable-in-loop.ts';
import { setLoopControl } from './set-loop-control.ts';
import { setSelectionControl } from './set-selection-control.ts';
import { splitBlock } from './split-block.ts';
import { swapConditionalBranchOperands } from './swap-conditional-branch-operands.ts';
import { wrapRegionInSelection } from './wrap-region-in-selection.ts';

export const controlFlowKinds: readonly AnyTransformation[] = [
  addDeadBlock,
  addDeadBreak,
  addDeadContinue,
  addExitPhi,
  addLoopPreheader,
  addSelectionMerge,
  addStrayBlock,
  adjustBranchWeights,
  bypassEmptyBlock,
  copyTailIntoPredecessor,
  duplicateRegionWithSelection,
  flattenConditionalBranch,
  makeMergeUnreachable,
  mergeBlocks,
  moveBlockDown,
  permutePhiOperands,
  propagateInstructionDown,
  propagateInstructionUp,
  removeSelectionMerge,
  replaceBranchFromDeadBlockWithExit,
  replaceOpPhiIdFromDeadPredecessor,
  replaceOpSelectWithConditionalBranch,
  replaceUnreachableInLoop,
  setLoopControl,
  setSelectionControl,
  splitBlock,
  swapConditionalBranchOperands,
  wrapRegionInSelection,
];
