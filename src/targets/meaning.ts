// What the reference interpreter says about variants and about compilers' output.
import type { Shader } from '../corpus/shader.ts';
import type { Failure } from './target.ts';

export function miscompilation(_compiled: Uint32Array, _seed: Shader): Failure | undefined {
  return undefined;
}
export type Likeness = { kind: 'same' | 'unknown' } | { kind: 'differs'; message: string };
export function likenessToSeed(_variant: Uint32Array, _seed: Shader): Likeness {
  return { kind: 'unknown' };
}
