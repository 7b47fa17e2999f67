// Turns a module of any stage, as it is, into jobs that only create pipelines.
import { orStop, unsupported } from '../../interpreter/machine/halt.ts';
import type { Stop } from '../../interpreter/verdict.ts';
import { BuiltIn, Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { readModule } from '../../spirv/read-module.ts';
import { componentCountOf, containsType, widthOf } from '../../spirv/types.ts';
import { assemblyFor, shadersAround } from './companions/pipeline-stages.ts';
import type { Limit } from './features.ts';
import { type JobShader, locationsOf, type PipelineJob, type Requirements } from './job.ts';
import { type EntryShader, entryShaderOf } from './reflection/entry-shader.ts';
import { slotsIn } from './reflection/varyings.ts';
import { requirementsOf } from './requirements.ts';
import { stageRequirementsOf } from './stage-requirements.ts';
import type { PipelineStage } from './stages.ts';

/** Each entry point has a pipeline of its own. */
const MAX_ENTRY_POINTS = 16;

function needsOf(shader: EntryShader): Requirements[] {
  const { module, inputs, outputs } = shader;
  return [
    requirementsOf(module, { ...shader, inputs: slotsIn(inputs), outputs: slotsIn(outputs) }),
    stageRequirementsOf(shader),
  ];
}

function reflected({ words }: JobShader<PipelineStage>): EntryShader {
  const module = readModule(words);
  return entryShaderOf(module, module.entryPoints.first as Instruction);
}

export function allOf(needs: readonly Requirements[]): Requirements {
  const limits: Partial<Record<Limit, number>> = {};
  for (const [limit, needed] of needs.flatMap((one) => Object.entries(one.limits) as [Limit, number][]))
    if (Math.abs(needed) >= Math.abs(limits[limit] ?? 0)) limits[limit] = needed;
  return { features: [...new Set(needs.flatMap(({ features }) => features))], limits };
}

function attributesOf({ stage, module, inputs }: EntryShader): PipelineJob['attributes'] {
  if (stage !== 'vertex') return [];
  const takesTwoLocations = ({ opcode, id }: Instruction): boolean =>
    opcode === Op.TypeVector && widthOf(module, id) === 64 && componentCountOf(module, id) > 2;
  if (inputs.some(({ type }) => containsType(module, type, takesTwoLocations)))
    unsupported('a vertex attribute of more than two 64-bit numbers');
  return locationsOf(slotsIn(inputs));
}

/** For a pipeline of these shaders. All but the tested one have one entry point. */
export function pipelineRequirementsOf(
  shaders: readonly JobShader<PipelineStage>[],
  tested: EntryShader,
  patchSize: number,
): Requirements {
  const all = shaders.map((shader) => (shader.stage === tested.stage ? tested : reflected(shader)));
  return allOf([...all.flatMap(needsOf), { features: [], limits: { maxTessellationPatchSize: patchSize } }]);
}

export function jobFor(tested: EntryShader, words: Uint32Array): PipelineJob {
  const { stage, entryPoint, descriptors, pushConstantSize, inputAttachments } = tested;
  const own = { stage, entryPoint, words };
  const shaders = shadersAround(tested, own);
  const fragment = shaders.find((shader) => shader.stage === 'fragment');
  const drawn = fragment ? slotsIn((fragment === own ? tested : reflected(fragment)).outputs) : [];
  const assembly = assemblyFor(tested);
  return {
    ...assembly,
    stage,
    shaders,
    requirements: pipelineRequirementsOf(shaders, tested, assembly.patchSize),
    descriptors,
    pushConstantSize,
    attributes: attributesOf(tested),
    inputAttachments,
    isRasterised: true,
    colours: locationsOf(drawn),
    depth: drawn.some(({ builtIn }) => builtIn === BuiltIn.FragDepth) ? 'FragDepth' : undefined,
  };
}

export function planPipelines(words: Uint32Array): PipelineJob[] | Stop {
  return orStop(() => {
    const module = readModule(words);
    const entries = module.entryPoints.toArray().slice(0, MAX_ENTRY_POINTS);
    if (entries.length === 0) unsupported('a module without an entry point');
    return entries.map((entry) => jobFor(entryShaderOf(module, entry), words));
  });
}
