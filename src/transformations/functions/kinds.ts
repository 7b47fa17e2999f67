import type { AnyTransformation } from '../contract.ts';

export const functionKinds: readonly AnyTransformation[] = [];
