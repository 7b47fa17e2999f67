import type { AnyTransformation } from '../contract.ts';

export const loopKinds: readonly AnyTransformation[] = [];
