import type { AnyTransformation } from '../contract.ts';
import { wrapRegionInLoop } from './wrap-region-in-loop.ts';

export const loopKinds: readonly AnyTransformation[] = [wrapRegionInLoop];
