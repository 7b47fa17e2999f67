// The smallest pipeline in which every input of a shader is written and every output is read.
import { unsupported } from '../../../interpreter/machine/halt.ts';
import { BuiltIn, ExecutionMode } from '../../../spirv/enums.generated.ts';
import type { JobShader, PipelineJob, Topology } from '../job.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import { slotsIn } from '../reflection/varyings.ts';
import type { PipelineStage } from '../stages.ts';
import { meshCompanion, meshPipelineCompanion, taskCompanion } from './meshes.ts';
import { controlCompanion, evaluationCompanion, fragmentCompanion, vertexCompanion, verticesIn } from './primitives.ts';
import { rayCompanion } from './rays.ts';

const GEOMETRY_INPUTS: readonly (readonly [ExecutionMode, Topology])[] = [
  [ExecutionMode.InputPoints, 'points'],
  [ExecutionMode.InputLines, 'lines'],
  [ExecutionMode.InputLinesAdjacency, 'lines-with-adjacency'],
  [ExecutionMode.InputTrianglesAdjacency, 'triangles-with-adjacency'],
];

/** The shaders in the order of the pipeline. `own` is the one under test. Throws a `Halt` if none would be valid. */
export function shadersAround(tested: EntryShader, own: JobShader<PipelineStage>): JobShader<PipelineStage>[] {
  const { stage, modes, inputs, payload } = tested;
  const counts = [ExecutionMode.OutputVertices, ExecutionMode.Invocations].map((mode) => modes.get(mode)?.[0]);
  if (counts.includes(0) || (stage === 'geometry' && counts.includes(undefined)))
    unsupported('a shader with no output vertices or no invocations');
  switch (stage) {
    case 'compute':
    case 'ray-generation':
      return [own];
    case 'vertex':
      return [own, fragmentCompanion(tested)];
    case 'tessellation-control':
      return [vertexCompanion(tested), own, evaluationCompanion(tested)];
    case 'tessellation-evaluation':
      return [vertexCompanion(tested), controlCompanion(tested), own, fragmentCompanion(tested)];
    case 'geometry':
      return [vertexCompanion(tested), own, fragmentCompanion(tested)];
    case 'fragment':
      return [
        inputs.some(({ isPerPrimitive }) => isPerPrimitive) ? meshCompanion(tested) : vertexCompanion(tested),
        own,
      ];
    case 'task':
      return [own, meshCompanion(tested)];
    case 'mesh': {
      if (payload && slotsIn(inputs).some(({ builtIn }) => builtIn === BuiltIn.DrawIndex))
        unsupported('a mesh shader with both a payload and DrawIndex');
      const fragment = fragmentCompanion(tested, meshPipelineCompanion('fragment', tested));
      return payload ? [taskCompanion(tested, payload), own, fragment] : [own, fragment];
    }
    default:
      return [rayCompanion(tested), own];
  }
}

/** What the pipeline must assemble its vertices into. */
export function assemblyFor({ stage, modes, inputs }: EntryShader): Pick<PipelineJob, 'topology' | 'patchSize'> {
  if (stage === 'tessellation-control') return { topology: 'patches', patchSize: verticesIn(inputs) };
  if (stage === 'tessellation-evaluation') return { topology: 'patches', patchSize: 1 };
  return { topology: GEOMETRY_INPUTS.find(([mode]) => modes.has(mode))?.[1] ?? 'triangles', patchSize: 0 };
}
