import type { AnyTransformation } from '../contract.ts';
import { accessChain } from './access-chain.ts';
import { addGlobalVariable } from './add-global-variable.ts';
import { addLocalVariable } from './add-local-variable.ts';
import { load } from './load.ts';
import { store } from './store.ts';

export const memoryKinds: readonly AnyTransformation[] = [
  accessChain,
  addGlobalVariable,
  addLocalVariable,
  load,
  store,
];
