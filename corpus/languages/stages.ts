// The stages of source shaders, by glslang's names, and how people spell them.
import { basename } from 'node:path';
import { ExecutionModel } from '../../spirv/enums.generated.ts';

const STAGES = {
  vert: [ExecutionModel.Vertex, 'vertex vs'],
  tesc: [ExecutionModel.TessellationControl, 'tesscontrol tessellation_control hull tcs hs'],
  tese: [ExecutionModel.TessellationEvaluation, 'tesseval tessellation_evaluation domain tes ds'],
  geom: [ExecutionModel.Geometry, 'geometry gs'],
  frag: [ExecutionModel.Fragment, 'fragment pixel fs ps'],
  comp: [ExecutionModel.GLCompute, 'compute cs'],
  task: [ExecutionModel.TaskEXT, 'amplification'],
  mesh: [ExecutionModel.MeshEXT, 'ms'],
  rgen: [ExecutionModel.RayGenerationKHR, 'raygen raygeneration ray_generation'],
  rint: [ExecutionModel.IntersectionKHR, 'intersect intersection'],
  rahit: [ExecutionModel.AnyHitKHR, 'anyhit any_hit'],
  rchit: [ExecutionModel.ClosestHitKHR, 'closest closesthit closest_hit'],
  rmiss: [ExecutionModel.MissKHR, 'miss'],
  rcall: [ExecutionModel.CallableKHR, 'callable'],
} as const;

export type SourceStage = keyof typeof STAGES;

const NAMES = Object.keys(STAGES) as SourceStage[];

export const SOURCE_EXTENSION = new RegExp(`\\.(${NAMES.join('|')}|glsl|hlsl)$`, 'i');
export const LANGUAGE_EXTENSION = /\.(glsl|hlsl)$/i;

export function modelOf(stage: SourceStage): ExecutionModel {
  return STAGES[stage][0];
}

export function stageOfModel(model: ExecutionModel): SourceStage | undefined {
  return NAMES.find((name) => modelOf(name) === model);
}

export function stageNamed(word = ''): SourceStage | undefined {
  const wanted = word.toLowerCase();
  return NAMES.find((name) => name === wanted || STAGES[name][1].split(' ').includes(wanted));
}

/** From `a.frag` or `a.frag.glsl`, which leave no doubt. */
export function stageOfSuffix(path: string): SourceStage | undefined {
  return stageNamed(/\.(\w+)$/.exec(path.replace(LANGUAGE_EXTENSION, ''))?.[1]);
}

/** From `a_frag.glsl`, `a-ps.hlsl` or `fragment.glsl`, where the word may also mean something else. */
export function stageOfLastWord(path: string): SourceStage | undefined {
  return stageNamed(basename(path).replace(LANGUAGE_EXTENSION, '').split(/[_-]/).at(-1));
}
