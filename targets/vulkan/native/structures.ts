// The Vulkan structures that we fill in. Handles are pointers, as on every 64-bit machine.

/**
 * Each has its structure type, or none, and its members after sType and pNext. A member is `name:type`, or a bare name
 * for 32 bits. `*` is a pointer to anything, and a capital starts the name of an earlier structure.
 */
export const STRUCTURES = {
  ApplicationInfo: [0, 'pApplicationName:str applicationVersion pEngineName:str engineVersion apiVersion'],
  InstanceCreateInfo: [
    1,
    'flags pApplicationInfo:ApplicationInfo* enabledLayerCount ppEnabledLayerNames:str* enabledExtensionCount ppEnabledExtensionNames:str*',
  ],
  DebugReportCallbackCreateInfoEXT: [1000011000, 'flags pfnCallback:* pUserData:*'],
  DeviceQueueCreateInfo: [2, 'flags queueFamilyIndex queueCount pQueuePriorities:float*'],
  DeviceCreateInfo: [
    3,
    `flags queueCreateInfoCount pQueueCreateInfos:DeviceQueueCreateInfo* enabledLayerCount ppEnabledLayerNames:str*
    enabledExtensionCount ppEnabledExtensionNames:str* pEnabledFeatures:*`,
  ],
  SubmitInfo: [
    4,
    'waitSemaphoreCount pWaitSemaphores:* pWaitDstStageMask:* commandBufferCount pCommandBuffers:** signalSemaphoreCount pSignalSemaphores:*',
  ],
  MemoryAllocateInfo: [5, 'allocationSize:uint64 memoryTypeIndex'],
  MemoryAllocateFlagsInfo: [1000060000, 'flags deviceMask'],
  BufferDeviceAddressInfo: [1000244001, 'buffer:*'],
  BufferCreateInfo: [12, 'flags size:uint64 usage sharingMode queueFamilyIndexCount pQueueFamilyIndices:*'],
  BufferViewCreateInfo: [13, 'flags buffer:* format offset:uint64 range:uint64'],
  ImageCreateInfo: [
    14,
    `flags imageType format extent:uint32[3] mipLevels arrayLayers samples tiling usage sharingMode
    queueFamilyIndexCount pQueueFamilyIndices:* initialLayout`,
  ],
  ImageSubresourceRange: [undefined, 'aspectMask baseMipLevel levelCount baseArrayLayer layerCount'],
  ImageViewCreateInfo: [
    15,
    'flags image:* viewType format components:uint32[4] subresourceRange:ImageSubresourceRange',
  ],
  ShaderModuleCreateInfo: [16, 'flags codeSize:size_t pCode:*'],
  SpecializationMapEntry: [undefined, 'constantID offset size:size_t'],
  SpecializationInfo: [undefined, 'mapEntryCount pMapEntries:SpecializationMapEntry* dataSize:size_t pData:*'],
  PipelineShaderStageCreateInfo: [18, 'flags stage module:* pName:str pSpecializationInfo:SpecializationInfo*'],
  VertexInputBindingDescription: [undefined, 'binding stride inputRate'],
  VertexInputAttributeDescription: [undefined, 'location binding format offset'],
  PipelineVertexInputStateCreateInfo: [
    19,
    `flags vertexBindingDescriptionCount pVertexBindingDescriptions:VertexInputBindingDescription*
    vertexAttributeDescriptionCount pVertexAttributeDescriptions:VertexInputAttributeDescription*`,
  ],
  PipelineInputAssemblyStateCreateInfo: [20, 'flags topology primitiveRestartEnable'],
  PipelineTessellationStateCreateInfo: [21, 'flags patchControlPoints'],
  Viewport: [undefined, 'x:float y:float width:float height:float minDepth:float maxDepth:float'],
  Extent2D: [undefined, 'width height'],
  Rect2D: [undefined, 'offset:int32[2] extent:Extent2D'],
  PipelineViewportStateCreateInfo: [22, 'flags viewportCount pViewports:Viewport* scissorCount pScissors:Rect2D*'],
  PipelineRasterizationStateCreateInfo: [
    23,
    'flags depthClampEnable rasterizerDiscardEnable polygonMode cullMode frontFace depthBiasEnable depthBias:float[3] lineWidth:float',
  ],
  PipelineMultisampleStateCreateInfo: [
    24,
    'flags rasterizationSamples sampleShadingEnable minSampleShading:float pSampleMask:* alphaToCoverageEnable alphaToOneEnable',
  ],
  PipelineDepthStencilStateCreateInfo: [
    25,
    `flags depthTestEnable depthWriteEnable depthCompareOp depthBoundsTestEnable stencilTestEnable front:uint32[7]
    back:uint32[7] minDepthBounds:float maxDepthBounds:float`,
  ],
  PipelineColorBlendAttachmentState: [undefined, 'blendEnable blendFunctions:uint32[6] colorWriteMask'],
  PipelineColorBlendStateCreateInfo: [
    26,
    'flags logicOpEnable logicOp attachmentCount pAttachments:PipelineColorBlendAttachmentState* blendConstants:float[4]',
  ],
  GraphicsPipelineCreateInfo: [
    28,
    `flags stageCount pStages:PipelineShaderStageCreateInfo* pVertexInputState:PipelineVertexInputStateCreateInfo*
    pInputAssemblyState:PipelineInputAssemblyStateCreateInfo* pTessellationState:PipelineTessellationStateCreateInfo*
    pViewportState:PipelineViewportStateCreateInfo* pRasterizationState:PipelineRasterizationStateCreateInfo*
    pMultisampleState:PipelineMultisampleStateCreateInfo* pDepthStencilState:PipelineDepthStencilStateCreateInfo*
    pColorBlendState:PipelineColorBlendStateCreateInfo* pDynamicState:* layout:* renderPass:* subpass
    basePipelineHandle:* basePipelineIndex`,
  ],
  ComputePipelineCreateInfo: [
    29,
    'flags stage:PipelineShaderStageCreateInfo layout:* basePipelineHandle:* basePipelineIndex',
  ],
  RayTracingShaderGroupCreateInfoKHR: [
    1000150016,
    'type generalShader closestHitShader anyHitShader intersectionShader pShaderGroupCaptureReplayHandle:*',
  ],
  RayTracingPipelineCreateInfoKHR: [
    1000150015,
    `flags stageCount pStages:PipelineShaderStageCreateInfo* groupCount pGroups:RayTracingShaderGroupCreateInfoKHR*
    maxPipelineRayRecursionDepth pLibraryInfo:* pLibraryInterface:* pDynamicState:* layout:* basePipelineHandle:*
    basePipelineIndex`,
  ],
  PushConstantRange: [undefined, 'stageFlags offset size'],
  PipelineLayoutCreateInfo: [
    30,
    'flags setLayoutCount pSetLayouts:** pushConstantRangeCount pPushConstantRanges:PushConstantRange*',
  ],
  SamplerCreateInfo: [
    31,
    `flags magFilter minFilter mipmapMode addressModes:uint32[3] mipLodBias:float anisotropyEnable maxAnisotropy:float
    compareEnable compareOp minLod:float maxLod:float borderColor unnormalizedCoordinates`,
  ],
  DescriptorSetLayoutBinding: [undefined, 'binding descriptorType descriptorCount stageFlags pImmutableSamplers:*'],
  DescriptorSetLayoutCreateInfo: [32, 'flags bindingCount pBindings:DescriptorSetLayoutBinding*'],
  DescriptorPoolSize: [undefined, 'type descriptorCount'],
  DescriptorPoolCreateInfo: [33, 'flags maxSets poolSizeCount pPoolSizes:DescriptorPoolSize*'],
  DescriptorSetAllocateInfo: [34, 'descriptorPool:* descriptorSetCount pSetLayouts:**'],
  DescriptorImageInfo: [undefined, 'sampler:* imageView:* imageLayout'],
  DescriptorBufferInfo: [undefined, 'buffer:* offset:uint64 range:uint64'],
  WriteDescriptorSet: [
    35,
    `dstSet:* dstBinding dstArrayElement descriptorCount descriptorType pImageInfo:DescriptorImageInfo*
    pBufferInfo:DescriptorBufferInfo* pTexelBufferView:**`,
  ],
  FramebufferCreateInfo: [37, 'flags renderPass:* attachmentCount pAttachments:** width height layers'],
  AttachmentDescription: [
    undefined,
    'flags format samples loadOp storeOp stencilLoadOp stencilStoreOp initialLayout finalLayout',
  ],
  AttachmentReference: [undefined, 'attachment layout'],
  SubpassDescription: [
    undefined,
    `flags pipelineBindPoint inputAttachmentCount pInputAttachments:AttachmentReference* colorAttachmentCount
    pColorAttachments:AttachmentReference* pResolveAttachments:* pDepthStencilAttachment:AttachmentReference*
    preserveAttachmentCount pPreserveAttachments:*`,
  ],
  RenderPassCreateInfo: [
    38,
    'flags attachmentCount pAttachments:AttachmentDescription* subpassCount pSubpasses:SubpassDescription* dependencyCount pDependencies:*',
  ],
  CommandPoolCreateInfo: [39, 'flags queueFamilyIndex'],
  CommandBufferAllocateInfo: [40, 'commandPool:* level commandBufferCount'],
  CommandBufferBeginInfo: [42, 'flags pInheritanceInfo:*'],
  RenderPassBeginInfo: [43, 'renderPass:* framebuffer:* renderArea:uint32[4] clearValueCount pClearValues:*'],
  ImageMemoryBarrier: [
    45,
    'srcAccessMask dstAccessMask oldLayout newLayout srcQueueFamilyIndex dstQueueFamilyIndex image:* subresourceRange:ImageSubresourceRange',
  ],
  MemoryBarrier: [46, 'srcAccessMask dstAccessMask'],
  BufferCopy: [undefined, 'srcOffset:uint64 dstOffset:uint64 size:uint64'],
  BufferImageCopy: [
    undefined,
    'bufferOffset:uint64 bufferRowLength bufferImageHeight aspectMask mipLevel baseArrayLayer layerCount imageOffset:int32[3] imageExtent:uint32[3]',
  ],
} as const;

export type StructureName = keyof typeof STRUCTURES;

/** Members that are left out are zero. */
export type Members = Readonly<Record<string, unknown>>;

/** Each member with its type, in order. */
export function membersOfStructure(name: StructureName): [member: string, type: string][] {
  const [structureType, members] = STRUCTURES[name];
  return `${structureType === undefined ? '' : 'sType pNext:* '}${members}`
    .split(/\s+/)
    .map((member) => member.split(':'))
    .map(([member, type = 'uint32']) => [member, type]);
}

export function structure(name: StructureName, members: Members = {}): Members {
  return { sType: STRUCTURES[name][0], ...members };
}
