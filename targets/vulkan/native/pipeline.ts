import { SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { type Job, type JobShader, stageOf } from '../job.ts';
import type { Handle } from './api.ts';
import {
  DESCRIPTOR_TYPES,
  FORMAT_FEATURES,
  type Format,
  formatNumber,
  formatOfLocation,
  GENERAL_LAYOUT,
  NONE,
  STAGE_BITS,
} from './constants.ts';
import type { Scope } from './scope.ts';
import { type Members, structure } from './structures.ts';

export interface Pipeline {
  readonly handle: Handle;
  readonly layout: Handle;
  readonly setLayouts: readonly Handle[];
  /** None for compute. */
  readonly renderPass: Handle | undefined;
}

const TOPOLOGY = { points: 0, triangles: 3 };
const COMPARE_ALWAYS = 7;
const DONT_CARE = { load: 2, store: 1 };
const ALL_CHANNELS = 0xf;

/** In the order of the render pass. */
export function attachmentsOf({ colours, depth }: Job): { name: string; format: Format }[] {
  const attachments = colours.map((colour) => ({ name: colour.name, format: formatOfLocation(colour) }));
  return depth ? [...attachments, { name: depth, format: 'd32-sfloat' }] : attachments;
}

export function framebufferSizeOf(job: Job): readonly [width: number, height: number] {
  return stageOf(job) === 'fragment' && job.work ? job.work.framebuffer : [1, 1];
}

function createSetLayouts(scope: Scope, job: Job): Handle[] {
  const stageFlags = STAGE_BITS[stageOf(job)];
  return Array.from({ length: Math.max(0, ...job.descriptors.map(({ set }) => set + 1)) }, (_, index) => {
    const pBindings = job.descriptors
      .filter(({ set }) => set === index)
      .map(({ binding, kind, count }) => ({
        binding,
        descriptorType: DESCRIPTOR_TYPES[kind],
        descriptorCount: count,
        stageFlags,
      }));
    return scope.create('DescriptorSetLayout', { bindingCount: pBindings.length, pBindings });
  });
}

function createStage(scope: Scope, { work }: Job, { stage, words, entryPoint }: JobShader): Members {
  const constants = work?.specConstants ?? [];
  const pData = Buffer.alloc(8 * constants.length);
  const pMapEntries = constants.map(({ id, bytes }, at) => {
    pData.set(bytes, 8 * at);
    return { constantID: id, offset: 8 * at, size: bytes.length };
  });
  return structure('PipelineShaderStageCreateInfo', {
    stage: STAGE_BITS[stage],
    module: scope.create('ShaderModule', { codeSize: words.byteLength, pCode: words }),
    pName: entryPoint,
    pSpecializationInfo:
      constants.length > 0 ? { mapEntryCount: constants.length, pMapEntries, dataSize: pData.length, pData } : null,
  });
}

/** The attachment of each colour location, gaps included. */
function colourReferences({ colours }: Job): Members[] {
  return Array.from({ length: Math.max(0, ...colours.map(({ location }) => location + 1)) }, (_, wanted) => {
    const index = colours.findIndex(({ location }) => location === wanted);
    return { attachment: index < 0 ? NONE : index, layout: GENERAL_LAYOUT };
  });
}

/** Its attachments are loaded, having been uploaded as zeros like any other image. */
function createRenderPass(scope: Scope, job: Job): Handle {
  const pAttachments = attachmentsOf(job).map(({ format }) => ({
    format: formatNumber(format),
    samples: 1,
    stencilLoadOp: DONT_CARE.load,
    stencilStoreOp: DONT_CARE.store,
    initialLayout: GENERAL_LAYOUT,
    finalLayout: GENERAL_LAYOUT,
  }));
  const pColorAttachments = colourReferences(job);
  const pSubpasses = {
    colorAttachmentCount: pColorAttachments.length,
    pColorAttachments,
    pDepthStencilAttachment: job.depth ? { attachment: job.colours.length, layout: GENERAL_LAYOUT } : null,
  };
  return scope.create('RenderPass', {
    attachmentCount: pAttachments.length,
    pAttachments,
    subpassCount: 1,
    pSubpasses,
  });
}

function vertexInputState(scope: Scope, { attributes }: Job): Members {
  return structure('PipelineVertexInputStateCreateInfo', {
    vertexBindingDescriptionCount: attributes.length,
    pVertexBindingDescriptions: attributes.map((_, binding) => ({ binding, stride: SLOT_BYTES })),
    vertexAttributeDescriptionCount: attributes.length,
    pVertexAttributeDescriptions: attributes.map((attribute, binding) => {
      const format = formatOfLocation(attribute);
      scope.device.requireFormat(format, 'buffer', FORMAT_FEATURES.vertices, 'vertex attributes');
      return { location: attribute.location, binding, format: formatNumber(format) };
    }),
  });
}

function fixedFunctions(job: Job): Members {
  const isDrawn = stageOf(job) === 'fragment';
  const size = framebufferSizeOf(job);
  const pAttachments = colourReferences(job).map(() => ({ colorWriteMask: ALL_CHANNELS }));
  return {
    pInputAssemblyState: structure('PipelineInputAssemblyStateCreateInfo', {
      topology: isDrawn ? TOPOLOGY.triangles : TOPOLOGY.points,
    }),
    pViewportState: structure('PipelineViewportStateCreateInfo', {
      viewportCount: 1,
      pViewports: [0, 0, ...size, 0, 1],
      scissorCount: 1,
      pScissors: [0, 0, ...size],
    }),
    pRasterizationState: structure('PipelineRasterizationStateCreateInfo', {
      rasterizerDiscardEnable: Number(!isDrawn),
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

export function createPipeline(scope: Scope, job: Job): Pipeline {
  const setLayouts = createSetLayouts(scope, job);
  const layout = scope.create('PipelineLayout', {
    setLayoutCount: setLayouts.length,
    pSetLayouts: [...setLayouts],
    pushConstantRangeCount: Number(job.pushConstantSize > 0),
    pPushConstantRanges: { stageFlags: STAGE_BITS[stageOf(job)], size: job.pushConstantSize },
  });
  const pStages = job.shaders.map((shader) => createStage(scope, job, shader));
  if (stageOf(job) === 'compute') {
    const info = structure('ComputePipelineCreateInfo', { stage: pStages[0], layout });
    const handle = scope.own('DestroyPipeline', scope.obtain('CreateComputePipelines', null, 1, info, null));
    return { handle, layout, setLayouts, renderPass: undefined };
  }
  const renderPass = createRenderPass(scope, job);
  const info = structure('GraphicsPipelineCreateInfo', {
    stageCount: pStages.length,
    pStages,
    pVertexInputState: vertexInputState(scope, job),
    ...fixedFunctions(job),
    layout,
    renderPass,
  });
  const handle = scope.own('DestroyPipeline', scope.obtain('CreateGraphicsPipelines', null, 1, info, null));
  return { handle, layout, setLayouts, renderPass };
}
