// The stages of Vulkan's pipelines.
import { ExecutionModel } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { decodeString } from '../../spirv/strings.ts';

const RAYS = { pipeline: 'RayTracing', feature: 'rayTracingPipeline' } as const;

/** `bit` is its VkShaderStageFlagBits, and `feature` what a device needs to have it. */
export const STAGES = {
  vertex: { model: ExecutionModel.Vertex, bit: 0x1, pipeline: 'Graphics' },
  'tessellation-control': {
    model: ExecutionModel.TessellationControl,
    bit: 0x2,
    pipeline: 'Graphics',
    feature: 'tessellationShader',
  },
  'tessellation-evaluation': {
    model: ExecutionModel.TessellationEvaluation,
    bit: 0x4,
    pipeline: 'Graphics',
    feature: 'tessellationShader',
  },
  geometry: { model: ExecutionModel.Geometry, bit: 0x8, pipeline: 'Graphics', feature: 'geometryShader' },
  fragment: { model: ExecutionModel.Fragment, bit: 0x10, pipeline: 'Graphics' },
  compute: { model: ExecutionModel.GLCompute, bit: 0x20, pipeline: 'Compute' },
  task: { model: ExecutionModel.TaskEXT, bit: 0x40, pipeline: 'Graphics', feature: 'taskShader' },
  mesh: { model: ExecutionModel.MeshEXT, bit: 0x80, pipeline: 'Graphics', feature: 'meshShader' },
  'ray-generation': { model: ExecutionModel.RayGenerationKHR, bit: 0x100, ...RAYS },
  'any-hit': { model: ExecutionModel.AnyHitKHR, bit: 0x200, ...RAYS },
  'closest-hit': { model: ExecutionModel.ClosestHitKHR, bit: 0x400, ...RAYS },
  miss: { model: ExecutionModel.MissKHR, bit: 0x800, ...RAYS },
  intersection: { model: ExecutionModel.IntersectionKHR, bit: 0x1000, ...RAYS },
  callable: { model: ExecutionModel.CallableKHR, bit: 0x2000, ...RAYS },
} as const;

export type PipelineStage = keyof typeof STAGES;
export type PipelineKind = (typeof STAGES)[PipelineStage]['pipeline'];

export const PIPELINE_STAGES = Object.keys(STAGES) as PipelineStage[];

/** The OpEntryPoint of a shader that the module is known to have. */
export function entryOf(
  module: Module,
  { stage, entryPoint }: { stage: PipelineStage; entryPoint: string },
): Instruction {
  return module.entryPoints
    .toArray()
    .find(
      ({ operands }) => operands[0] === STAGES[stage].model && decodeString(operands, 2) === entryPoint,
    ) as Instruction;
}
