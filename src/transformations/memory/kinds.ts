import type { AnyTransformation } from '../contract.ts';
import { accessChain } from './access-chain.ts';
import { addCopyMemory } from './add-copy-memory.ts';
import { addGlobalVariable } from './add-global-variable.ts';
import { addLocalVariable } from './add-local-variable.ts';
import { load } from './load.ts';
import { moveInstructionDown } from './move-instruction-down.ts';
import { mutatePointer } from './mutate-pointer.ts';
import { pushIdThroughVariable } from './push-id-through-variable.ts';
import { replaceConstantWithUniform } from './replace-constant-with-uniform.ts';
import { replaceCopyMemoryWithLoadStore } from './replace-copy-memory-with-load-store.ts';
import { replaceCopyObjectWithStoreLoad } from './replace-copy-object-with-store-load.ts';
import { replaceLoadStoreWithCopyMemory } from './replace-load-store-with-copy-memory.ts';
import { setMemoryOperandsMask } from './set-memory-operands-mask.ts';
import { store } from './store.ts';
import { swapFunctionVariables } from './swap-function-variables.ts';
import { toggleAccessChainInstruction } from './toggle-access-chain-instruction.ts';

export const memoryKinds: readonly AnyTransformation[] = [
  accessChain,
  addCopyMemory,
  addGlobalVariable,
  addLocalVariable,
  load,
  moveInstructionDown,
  mutatePointer,
  pushIdThroughVariable,
  replaceConstantWithUniform,
  replaceCopyMemoryWithLoadStore,
  replaceCopyObjectWithStoreLoad,
  replaceLoadStoreWithCopyMemory,
  setMemoryOperandsMask,
  store,
  swapFunctionVariables,
  toggleAccessChainInstruction,
];
