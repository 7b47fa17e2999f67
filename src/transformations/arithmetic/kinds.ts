import type { AnyTransformation } from '../contract.ts';

export const arithmeticKinds: readonly AnyTransformation[] = [];
