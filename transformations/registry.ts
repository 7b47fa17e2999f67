import type { Kind } from '../proto/schema.ts';
import type { AnyTransformation, Transformation } from './engine/contract.ts';
import { arithmeticKinds } from './kinds/arithmetic/kinds.ts';
import { controlFlowKinds } from './kinds/control-flow/kinds.ts';
import { declarationKinds } from './kinds/declarations/kinds.ts';
import { executionKinds } from './kinds/execution/kinds.ts';
import { featureKinds } from './kinds/features/kinds.ts';
import { functionKinds } from './kinds/functions/kinds.ts';
import { loopKinds } from './kinds/loops/kinds.ts';
import { memoryKinds } from './kinds/memory/kinds.ts';
import { synonymKinds } from './kinds/synonyms/kinds.ts';

export const themes: Readonly<Record<string, readonly AnyTransformation[]>> = {
  'Control flow': controlFlowKinds,
  'Loops and switches': loopKinds,
  Functions: functionKinds,
  Memory: memoryKinds,
  Synonyms: synonymKinds,
  Arithmetic: arithmeticKinds,
  Declarations: declarationKinds,
  'Modern features': featureKinds,
  'Facts from execution': executionKinds,
};

export const transformations = Object.values(themes).flat() as readonly Transformation[];

const byKind = new Map(transformations.map((transformation) => [transformation.kind, transformation]));

export function findTransformation(kind: Kind): Transformation | undefined {
  return byKind.get(kind);
}
