// The objects that make up a job's pipeline. Nothing here calls Vulkan, so that the same steps can be written down as C.
import { SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { type JobShader, locationFormat, type PipelineJob, type Topology } from '../job.ts';
import { type PipelineKind, type PipelineStage, STAGES } from '../stages.ts';
import type { ObjectName } from './api.ts';
import { DESCRIPTOR_TYPES, type Format, formatNumber, formatOfLocation, GENERAL_LAYOUT, NONE } from './constants.ts';
import { type Members, structure } from './structures.ts';

/** What creates Vulkan's objects, each from the members of its create info. */
export interface Maker<Handle> {
  create(name: ObjectName, members: Members): Handle;
  createPipeline(kind: PipelineKind, info: Members): Handle;
}

export interface Pipeline<Handle> {
  readonly handle: Handle;
  readonly layout: Handle;
  readonly setLayouts: readonly Handle[];
  /** Only a graphics pipeline has one. */
  readonly renderPass: Handle | undefined;
}

const TOPOLOGY: Readonly<Record<Topology, number>> = {
  points: 0,
  lines: 1,
  triangles: 3,
  'lines-with-adjacency': 6,
  'triangles-with-adjacency': 8,
  patches: 10,
};
/** For a stage of a hit group: VkRayTracingShaderGroupTypeKHR, and the member that names the shader. */
const HIT_GROUPS: Readonly<Partial<Record<PipelineStage, readonly [type: number, member: string]>>> = {
  'closest-hit': [1, 'closestHitShader'],
  'any-hit': [1, 'anyHitShader'],
  intersection: [2, 'intersectionShader'],
};
const SAMPLES_OF_MULTISAMPLED = 4;
const COMPARE_ALWAYS = 7;
const DONT_CARE = { load: 2, store: 1 };
const ALL_CHANNELS = 0xf;

/** In the order of the render pass. */
export function attachmentsOf({ colours, depth }: PipelineJob): { name: string; format: Format }[] {
  const attachments = colours.map((colour) => ({ name: colour.name, format: formatOfLocation(colour) }));
  return depth ? [...attachments, { name: depth, format: 'd32-sfloat' }] : attachments;
}

export function framebufferSizeOf(job: PipelineJob): readonly [width: number, height: number] {
  return job.stage === 'fragment' && job.work ? job.work.framebuffer : [1, 1];
}

function createSetLayouts<Handle>(maker: Maker<Handle>, job: PipelineJob): Handle[] {
  const stageFlags = STAGES[job.stage].bit;
  return Array.from({ length: Math.max(0, ...job.descriptors.map(({ set }) => set + 1)) }, (_, index) => {
    const pBindings = job.descriptors
      .filter(({ set }) => set === index)
      .map(({ binding, kind, count }) => ({
        binding,
        descriptorType: DESCRIPTOR_TYPES[kind],
        descriptorCount: count,
        stageFlags,
      }));
    return maker.create('DescriptorSetLayout', { bindingCount: pBindings.length, pBindings });
  });
}

function createStage(
  maker: Maker<unknown>,
  { work }: PipelineJob,
  { stage, words, entryPoint }: JobShader<PipelineStage>,
): Members {
  const constants = work?.specConstants ?? [];
  const pData = Buffer.alloc(8 * constants.length);
  const pMapEntries = constants.map(({ id, bytes }, at) => {
    pData.set(bytes, 8 * at);
    return { constantID: id, offset: 8 * at, size: bytes.length };
  });
  return structure('PipelineShaderStageCreateInfo', {
    stage: STAGES[stage].bit,
    module: maker.create('ShaderModule', { codeSize: words.byteLength, pCode: words }),
    pName: entryPoint,
    pSpecializationInfo:
      constants.length > 0 ? { mapEntryCount: constants.length, pMapEntries, dataSize: pData.length, pData } : null,
  });
}

/** The attachment of each colour location, gaps included. */
function colourReferences({ colours }: PipelineJob): Members[] {
  return Array.from({ length: Math.max(0, ...colours.map(({ location }) => location + 1)) }, (_, wanted) => {
    const index = colours.findIndex(({ location }) => location === wanted);
    return { attachment: index < 0 ? NONE : index, layout: GENERAL_LAYOUT };
  });
}

/** The attachment of each input attachment index, gaps included. */
function inputReferences({ inputAttachments }: PipelineJob, first: number): Members[] {
  return Array.from(
    { length: Math.max(0, ...inputAttachments.map(({ index, count }) => index + count)) },
    (_, wanted) => {
      const at = inputAttachments.findIndex(({ index, count }) => wanted >= index && wanted < index + count);
      return { attachment: at < 0 ? NONE : first + at, layout: GENERAL_LAYOUT };
    },
  );
}

/** Its attachments are loaded, having been uploaded as zeros like any other image. Input attachments come last. */
function createRenderPass<Handle>(maker: Maker<Handle>, job: PipelineJob): Handle {
  const written = attachmentsOf(job).map(({ format }) => ({ format, samples: 1 }));
  const read = job.inputAttachments.map(({ type, isMultisampled, image }) => ({
    format: image?.format ?? locationFormat(type),
    samples: isMultisampled ? SAMPLES_OF_MULTISAMPLED : 1,
  }));
  const pAttachments = [...written, ...read].map(({ format, samples }) => ({
    format: formatNumber(format),
    samples,
    stencilLoadOp: DONT_CARE.load,
    stencilStoreOp: DONT_CARE.store,
    initialLayout: GENERAL_LAYOUT,
    finalLayout: GENERAL_LAYOUT,
  }));
  const pInputAttachments = inputReferences(job, written.length);
  const pColorAttachments = colourReferences(job);
  const pSubpasses = {
    inputAttachmentCount: pInputAttachments.length,
    pInputAttachments,
    colorAttachmentCount: pColorAttachments.length,
    pColorAttachments,
    pDepthStencilAttachment: job.depth ? { attachment: job.colours.length, layout: GENERAL_LAYOUT } : null,
  };
  return maker.create('RenderPass', {
    attachmentCount: pAttachments.length,
    pAttachments,
    subpassCount: 1,
    pSubpasses,
  });
}

function vertexInputState({ attributes }: PipelineJob): Members {
  return structure('PipelineVertexInputStateCreateInfo', {
    vertexBindingDescriptionCount: attributes.length,
    pVertexBindingDescriptions: attributes.map((_, binding) => ({ binding, stride: SLOT_BYTES })),
    vertexAttributeDescriptionCount: attributes.length,
    pVertexAttributeDescriptions: attributes.map((attribute, binding) => ({
      location: attribute.location,
      binding,
      format: formatNumber(formatOfLocation(attribute)),
    })),
  });
}

function fixedFunctions(job: PipelineJob): Members {
  const [width, height] = framebufferSizeOf(job);
  const pAttachments = colourReferences(job).map(() => ({ colorWriteMask: ALL_CHANNELS }));
  return {
    ...(job.shaders[0].stage === 'vertex' && {
      pVertexInputState: vertexInputState(job),
      pInputAssemblyState: structure('PipelineInputAssemblyStateCreateInfo', { topology: TOPOLOGY[job.topology] }),
    }),
    pTessellationState:
      job.patchSize > 0
        ? structure('PipelineTessellationStateCreateInfo', { patchControlPoints: job.patchSize })
        : null,
    pViewportState: structure('PipelineViewportStateCreateInfo', {
      viewportCount: 1,
      pViewports: { width, height, maxDepth: 1 },
      scissorCount: 1,
      pScissors: { extent: { width, height } },
    }),
    pRasterizationState: structure('PipelineRasterizationStateCreateInfo', {
      rasterizerDiscardEnable: Number(!job.isRasterised),
      lineWidth: 1,
    }),
    pMultisampleState: structure('PipelineMultisampleStateCreateInfo', { rasterizationSamples: 1 }),
    pDepthStencilState: structure(
      'PipelineDepthStencilStateCreateInfo',
      job.depth ? { depthTestEnable: 1, depthWriteEnable: 1, depthCompareOp: COMPARE_ALWAYS } : {},
    ),
    pColorBlendState: structure('PipelineColorBlendStateCreateInfo', {
      attachmentCount: pAttachments.length,
      pAttachments,
    }),
  };
}

/** One for each shader. */
function shaderGroups({ shaders }: PipelineJob): Members {
  const unused = { generalShader: NONE, closestHitShader: NONE, anyHitShader: NONE, intersectionShader: NONE };
  const pGroups = shaders.map(({ stage }, at) => {
    const [type, member] = HIT_GROUPS[stage] ?? [0, 'generalShader'];
    return structure('RayTracingShaderGroupCreateInfoKHR', { type, ...unused, [member]: at });
  });
  return { groupCount: pGroups.length, pGroups, maxPipelineRayRecursionDepth: 1 };
}

export function createPipeline<Handle>(maker: Maker<Handle>, job: PipelineJob): Pipeline<Handle> {
  const { bit, pipeline: kind } = STAGES[job.stage];
  const setLayouts = createSetLayouts(maker, job);
  const ranges = job.pushConstantSize > 0 ? [{ stageFlags: bit, size: job.pushConstantSize }] : [];
  const layout = maker.create('PipelineLayout', {
    setLayoutCount: setLayouts.length,
    pSetLayouts: [...setLayouts],
    pushConstantRangeCount: ranges.length,
    pPushConstantRanges: ranges,
  });
  const pStages = job.shaders.map((shader) => createStage(maker, job, shader));
  const common = { stageCount: pStages.length, pStages, layout };
  const renderPass = kind === 'Graphics' ? createRenderPass(maker, job) : undefined;
  const info = {
    Compute: () => structure('ComputePipelineCreateInfo', { stage: pStages[0], layout }),
    Graphics: () => structure('GraphicsPipelineCreateInfo', { ...common, ...fixedFunctions(job), renderPass }),
    RayTracing: () => structure('RayTracingPipelineCreateInfoKHR', { ...common, ...shaderGroups(job) }),
  }[kind]();
  return { handle: maker.createPipeline(kind, info), layout, setLayouts, renderPass };
}
