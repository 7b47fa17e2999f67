import type { AnyTransformation } from '../../engine/contract.ts';
import { addObservedPredicate } from './add-observed-predicate.ts';
import { foldUntakenBranch } from './fold-untaken-branch.ts';
import { guardBranchWithPredicate } from './guard-branch-with-predicate.ts';
import { mutateUnexecutedInstruction } from './mutate-unexecuted-instruction.ts';
import { pruneUnexecutedInstruction } from './prune-unexecuted-instruction.ts';
import { recordObservedValues } from './record-observed-values.ts';
import { recordUnexecutedBlock } from './record-unexecuted-block.ts';
import { selectOnPredicate } from './select-on-predicate.ts';

export const executionKinds: readonly AnyTransformation[] = [
  recordUnexecutedBlock,
  recordObservedValues,
  addObservedPredicate,
  guardBranchWithPredicate,
  selectOnPredicate,
  pruneUnexecutedInstruction,
  mutateUnexecutedInstruction,
  foldUntakenBranch,
];
