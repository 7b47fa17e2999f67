// What a device must have for the modes and the interface of a tessellation, geometry, task, mesh or ray shader.
import { BuiltIn, ExecutionMode, StorageClass } from '../../spirv/enums.generated.ts';
import { sharedBytes } from './block-layout.ts';
import type { Requirements } from './job.ts';
import type { EntryShader } from './reflection/entry-shader.ts';
import { slotsIn, type Varying } from './reflection/varyings.ts';
import { workgroupLimits } from './requirements.ts';

/** No device may round the count of a mesh's vertices or primitives up by more. */
const MESH_GRANULARITY = 32;

const bytesIn = ({ module, variables }: EntryShader, storage: StorageClass): number =>
  sharedBytes(
    module,
    variables.filter(({ operands }) => operands[0] === storage),
  );

/** Four for each location up to the last, and those of the built-ins. */
function componentsOf(varyings: readonly Varying[], wanted: (varying: Varying) => boolean = () => true): number {
  const slots = slotsIn(varyings.filter(wanted));
  const builtIns = slots.reduce((sum, { builtIn, count }) => sum + (builtIn === undefined ? 0 : count), 0);
  return builtIns + 4 * Math.max(0, ...slots.map(({ location }) => location + 1));
}

const isForVertex = ({ length, isPerPrimitive }: Varying): boolean => length !== undefined && !isPerPrimitive;

function meshLimits(shader: EntryShader): Requirements['limits'] {
  const { modes, outputs, workgroupSize } = shader;
  const [vertices = 0] = modes.get(ExecutionMode.OutputVertices) ?? [];
  const [primitives = 0] = modes.get(ExecutionMode.OutputPrimitivesEXT) ?? [];
  const bytesFor = (count: number, components: number): number =>
    16 * Math.ceil(components / 4) * MESH_GRANULARITY * Math.ceil(count / MESH_GRANULARITY);
  const isForPrimitive = ({ isPerPrimitive, length }: Varying): boolean => isPerPrimitive && length !== undefined;
  const written =
    bytesFor(vertices, componentsOf(outputs, isForVertex)) +
    bytesFor(primitives, componentsOf(outputs, isForPrimitive));
  const [shared, payload] = [StorageClass.Workgroup, StorageClass.TaskPayloadWorkgroupEXT].map((storage) =>
    bytesIn(shader, storage),
  );
  return {
    ...workgroupLimits('Mesh', workgroupSize, shared),
    maxMeshPayloadAndSharedMemorySize: payload + shared,
    maxMeshOutputMemorySize: written,
    maxMeshPayloadAndOutputMemorySize: payload + written,
    maxMeshOutputComponents: componentsOf(outputs, ({ length }) => length !== undefined),
    maxMeshOutputVertices: vertices,
    maxMeshOutputPrimitives: primitives,
  };
}

function limitsOf(shader: EntryShader): Requirements['limits'] {
  const { stage, modes, inputs, outputs, workgroupSize } = shader;
  const [vertices = 0] = modes.get(ExecutionMode.OutputVertices) ?? [];
  switch (stage) {
    case 'tessellation-control': {
      const [perVertex, perPatch] = [
        componentsOf(outputs, isForVertex),
        componentsOf(outputs, ({ isPatch }) => isPatch),
      ];
      return {
        maxTessellationPatchSize: vertices,
        maxTessellationControlPerVertexInputComponents: componentsOf(inputs, isForVertex),
        maxTessellationControlPerVertexOutputComponents: perVertex,
        maxTessellationControlPerPatchOutputComponents: perPatch,
        maxTessellationControlTotalOutputComponents:
          Math.max(vertices, ...outputs.map(({ length = 0 }) => length)) * perVertex + perPatch,
      };
    }
    case 'tessellation-evaluation':
      return {
        maxTessellationPatchSize: vertices,
        maxTessellationEvaluationInputComponents: componentsOf(inputs, (one) => one.isPatch || isForVertex(one)),
        maxTessellationEvaluationOutputComponents: componentsOf(outputs),
      };
    case 'geometry':
      return {
        maxGeometryShaderInvocations: modes.get(ExecutionMode.Invocations)?.[0] ?? 1,
        maxGeometryInputComponents: componentsOf(inputs, isForVertex),
        maxGeometryOutputComponents: componentsOf(outputs),
        maxGeometryOutputVertices: vertices,
        maxGeometryTotalOutputComponents:
          vertices * slotsIn(outputs).reduce((sum, { type, count }) => sum + count * (type.endsWith('64') ? 2 : 1), 0),
      };
    case 'task': {
      const [shared, payload] = [StorageClass.Workgroup, StorageClass.TaskPayloadWorkgroupEXT].map((storage) =>
        bytesIn(shader, storage),
      );
      return {
        ...workgroupLimits('Task', workgroupSize, shared),
        maxTaskPayloadSize: payload,
        maxTaskPayloadAndSharedMemorySize: payload + shared,
      };
    }
    case 'mesh':
      return meshLimits(shader);
    default:
      return { maxRayHitAttributeSize: bytesIn(shader, StorageClass.HitAttributeKHR) };
  }
}

/** These come on top of `requirementsOf`. */
export function stageRequirementsOf(shader: EntryShader): Requirements {
  const { stage, modes, outputs, inputAttachments } = shader;
  const drawsPoints = modes.has(stage === 'geometry' ? ExecutionMode.OutputPoints : ExecutionMode.PointMode);
  const setsRate = slotsIn(outputs).some(({ builtIn }) => builtIn === BuiltIn.PrimitiveShadingRateKHR);
  const features = [
    // Without it, every path through the shader must write the point's size.
    drawsPoints && 'maintenance5',
    modes.has(ExecutionMode.PointMode) && 'tessellationPointMode',
    modes.has(ExecutionMode.Isolines) && 'tessellationIsolines',
    setsRate && (stage === 'mesh' ? 'primitiveFragmentShadingRateMeshShader' : 'primitiveFragmentShadingRate'),
  ].filter((name) => name !== false);
  const maxPerStageDescriptorInputAttachments = Math.max(
    0,
    ...inputAttachments.map(({ index, count }) => index + count),
  );
  return { features, limits: { ...limitsOf(shader), maxPerStageDescriptorInputAttachments } };
}
