import type { StageKind } from '../machine/stage.ts';
import { compute } from './compute.ts';
import { fragment } from './fragment.ts';
import { vertex } from './vertex.ts';

export const STAGES: readonly StageKind[] = [compute, fragment, vertex];
