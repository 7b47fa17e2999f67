import type { AnyTransformation } from '../contract.ts';

export const featureKinds: readonly AnyTransformation[] = [];
