import type { AnyTransformation } from '../contract.ts';
import { addDeadBlock } from './add-dead-block.ts';
import { addDeadBreak } from './add-dead-break.ts';
import { addDeadContinue } from './add-dead-continue.ts';
import { mergeBlocks } from './merge-blocks.ts';
import { moveBlockDown } from './move-block-down.ts';
import { replaceBranchFromDeadBlockWithExit } from './replace-branch-from-dead-block-with-exit.ts';
import { splitBlock } from './split-block.ts';

export const controlFlowKinds: readonly AnyTransformation[] = [
  addDeadBlock,
  addDeadBreak,
  addDeadContinue,
  mergeBlocks,
  moveBlockDown,
  replaceBranchFromDeadBlockWithExit,
  splitBlock,
];
