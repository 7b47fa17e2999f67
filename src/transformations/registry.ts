import type { Kind } from '../proto/schema.ts';
import { arithmeticKinds } from './arithmetic/kinds.ts';
import type { AnyTransformation, Transformation } from './contract.ts';
import { controlFlowKinds } from './control-flow/kinds.ts';
import { declarationKinds } from './declarations/kinds.ts';
import { executionKinds } from './execution/kinds.ts';
import { featureKinds } from './features/kinds.ts';
import { functionKinds } from './functions/kinds.ts';
import { loopKinds } from './loops/kinds.ts';
import { memoryKinds } from './memory/kinds.ts';
import { synonymKinds } from './synonyms/kinds.ts';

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
