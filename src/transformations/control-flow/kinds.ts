import type { AnyTransformation } from '../contract.ts';
import { splitBlock } from './split-block.ts';

export const controlFlowKinds: readonly AnyTransformation[] = [splitBlock];
