import type { StageKind } from '../machine/stage.ts';
import { compute } from './compute.ts';
import { fragment } from './fragment.ts';
import { geometry } from './geometry.ts';
import { mesh, task } from './meshes.ts';
import { tessellationControl, tessellationEvaluation } from './tessellation.ts';
import { vertex } from './vertex.ts';

export const STAGES: readonly StageKind[] = [
  compute,
  fragment,
  vertex,
  tessellationControl,
  tessellationEvaluation,
  geometry,
  task,
  mesh,
];
