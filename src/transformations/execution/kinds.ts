import type { AnyTransformation } from '../contract.ts';

export const executionKinds: readonly AnyTransformation[] = [];
