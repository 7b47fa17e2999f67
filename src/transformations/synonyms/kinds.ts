import type { AnyTransformation } from '../contract.ts';

export const synonymKinds: readonly AnyTransformation[] = [];
