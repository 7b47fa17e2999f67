import type { AnyTransformation } from '../../engine/contract.ts';
import { addBarrier } from './add-barrier.ts';
import { addDeadDemote } from './add-dead-demote.ts';
import { addDebugLine } from './add-debug-line.ts';
import { addEntryPoint } from './add-entry-point.ts';
import { addNonSemanticInstruction } from './add-non-semantic-instruction.ts';
import { addSubgroupSynonym } from './add-subgroup-synonym.ts';
import { groupDecoration } from './group-decoration.ts';
import { makeAccessAtomic } from './make-access-atomic.ts';
import { moveGlobal } from './move-global.ts';
import { raiseVersion } from './raise-version.ts';
import { renumberId } from './renumber-id.ts';
import { replaceAtomicOperation } from './replace-atomic-operation.ts';
import { replaceKill } from './replace-kill.ts';
import { setDebugName } from './set-debug-name.ts';
import { strengthenMemorySemantics } from './strengthen-memory-semantics.ts';
import { useStorageBufferClass } from './use-storage-buffer-class.ts';
import { widenMemoryScope } from './widen-memory-scope.ts';

export const featureKinds: readonly AnyTransformation[] = [
  raiseVersion,
  useStorageBufferClass,
  replaceKill,
  addDeadDemote,
  addSubgroupSynonym,
  makeAccessAtomic,
  replaceAtomicOperation,
  strengthenMemorySemantics,
  widenMemoryScope,
  addBarrier,
  setDebugName,
  addDebugLine,
  addNonSemanticInstruction,
  groupDecoration,
  addEntryPoint,
  renumberId,
  moveGlobal,
];
