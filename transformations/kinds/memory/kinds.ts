import type { AnyTransformation } from '../../engine/contract.ts';
import { accessChain } from './access-chain.ts';
import { addCopyMemory } from './add-copy-memory.ts';
import { addGlobalVariable } from './add-global-variable.ts';
import { addLocalVariable } from './add-local-variable.ts';
import { copyPointerAtUse } from './copy-pointer-at-use.ts';
import { joinAccessChains } from './join-access-chains.ts';
import { load } from './load.ts';
import { loadThroughCopy } from './load-through-copy.ts';
import { makeVariablePointer } from './make-variable-pointer.ts';
import { moveInstructionDown } from './move-instruction-down.ts';
import { moveVariableToFunction } from './move-variable-to-function.ts';
import { moveVariableToPrivate } from './move-variable-to-private.ts';
import { mutatePointer } from './mutate-pointer.ts';
import { overwriteAfterLoad } from './overwrite-after-load.ts';
import { packVariables } from './pack-variables.ts';
import { passThroughTwinType } from './pass-through-twin-type.ts';
import { pushIdThroughVariable } from './push-id-through-variable.ts';
import { replaceConstantWithLookup } from './replace-constant-with-lookup.ts';
import { replaceConstantWithUniform } from './replace-constant-with-uniform.ts';
import { replaceCopyMemoryWithLoadStore } from './replace-copy-memory-with-load-store.ts';
import { replaceCopyObjectWithStoreLoad } from './replace-copy-object-with-store-load.ts';
import { replaceInitializerWithStore } from './replace-initializer-with-store.ts';
import { replaceLoadStoreWithCopyMemory } from './replace-load-store-with-copy-memory.ts';
import { replaceLoadWithPhi } from './replace-load-with-phi.ts';
import { replacePhiWithVariable } from './replace-phi-with-variable.ts';
import { replaceStoreWithInitializer } from './replace-store-with-initializer.ts';
import { retypePointer } from './retype-pointer.ts';
import { retypeVariable } from './retype-variable.ts';
import { setMemoryOperandsMask } from './set-memory-operands-mask.ts';
import { spillComposite } from './spill-composite.ts';
import { splitAccessChain } from './split-access-chain.ts';
import { splitMemoryAccess } from './split-memory-access.ts';
import { splitVariable } from './split-variable.ts';
import { store } from './store.ts';
import { swapFunctionVariables } from './swap-function-variables.ts';
import { toggleAccessChainInstruction } from './toggle-access-chain-instruction.ts';
import { widenMemoryAccess } from './widen-memory-access.ts';

export const memoryKinds: readonly AnyTransformation[] = [
  accessChain,
  addCopyMemory,
  addGlobalVariable,
  addLocalVariable,
  copyPointerAtUse,
  joinAccessChains,
  loadThroughCopy,
  load,
  makeVariablePointer,
  moveInstructionDown,
  moveVariableToFunction,
  moveVariableToPrivate,
  mutatePointer,
  overwriteAfterLoad,
  packVariables,
  passThroughTwinType,
  pushIdThroughVariable,
  replaceConstantWithLookup,
  replaceConstantWithUniform,
  replaceCopyMemoryWithLoadStore,
  replaceCopyObjectWithStoreLoad,
  replaceInitializerWithStore,
  replaceLoadStoreWithCopyMemory,
  replaceLoadWithPhi,
  replacePhiWithVariable,
  replaceStoreWithInitializer,
  retypePointer,
  retypeVariable,
  setMemoryOperandsMask,
  spillComposite,
  splitAccessChain,
  splitMemoryAccess,
  splitVariable,
  store,
  swapFunctionVariables,
  toggleAccessChainInstruction,
  widenMemoryAccess,
];
