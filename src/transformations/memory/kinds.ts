import type { AnyTransformation } from '../contract.ts';

export const memoryKinds: readonly AnyTransformation[] = [];
