// Carries out one job on a device: upload, run, download.
import { inspect } from 'node:util';
import { type Outputs, resourceName, SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { type Answer, type PipelineJob, TRIANGLE_CORNERS, type Work } from '../job.ts';
import { unpacked } from '../packed-texels.ts';
import { STAGES } from '../stages.ts';
import { FailedCall, type Handle, Unsupported } from './api.ts';
import { Bindings } from './bindings.ts';
import { BUFFER_USAGE, DEVICE_LOST, FORMAT_FEATURES, formatOfLocation } from './constants.ts';
import type { Device } from './device.ts';
import { attachmentsOf, createPipeline, framebufferSizeOf, type Pipeline } from './pipeline.ts';
import { createBuffer, createImage, MEMORY_READ_AND_WRITE, type Recorder } from './resources.ts';
import { Scope } from './scope.ts';
import { type Members, structure } from './structures.ts';

const ALL_COMMANDS = 0x10000;
const HOST = 0x4000;
const BIND_POINT = { graphics: 0, compute: 1 };

/** Makes all that came before visible to all that follows, the host included. */
function barrier(record: Recorder, transitions: readonly Members[] = []): void {
  const memory = structure('MemoryBarrier', {
    srcAccessMask: MEMORY_READ_AND_WRITE,
    dstAccessMask: MEMORY_READ_AND_WRITE,
  });
  record(
    'CmdPipelineBarrier',
    ALL_COMMANDS,
    ALL_COMMANDS | HOST,
    0,
    1,
    memory,
    0,
    null,
    transitions.length,
    transitions,
  );
}

function submit(scope: Scope, write: (record: Recorder) => void): void {
  const { api, queue, queueFamily } = scope.device;
  const commandPool = scope.create('CommandPool', { queueFamilyIndex: queueFamily });
  const commands = scope.obtain(
    'AllocateCommandBuffers',
    structure('CommandBufferAllocateInfo', { commandPool, commandBufferCount: 1 }),
  );
  api.call('BeginCommandBuffer', commands, structure('CommandBufferBeginInfo'));
  write((name, ...parameters) => api.call(name, commands, ...parameters));
  api.call('EndCommandBuffer', commands);
  api.call(
    'QueueSubmit',
    queue,
    1,
    structure('SubmitInfo', { commandBufferCount: 1, pCommandBuffers: [commands] }),
    null,
  );
  api.call('QueueWaitIdle', queue);
}

function recordDraw(record: Recorder, { stage, shaders: [first] }: PipelineJob, work: Work): void {
  if (first.stage !== 'vertex') record('CmdDrawMeshTasksEXT', ...(first.stage === stage ? work.workgroups : [1, 1, 1]));
  else if (stage === 'fragment') record('CmdDraw', work.primitive === 'point' ? 1 : TRIANGLE_CORNERS, 1, 0, 0);
  else record('CmdDraw', work.vertexCount, 1, work.firstVertex, work.firstInstance);
}

/** Adds the attachments and vertex buffers to the bindings, and answers how to record the draw. */
function prepareDraw(
  scope: Scope,
  job: PipelineJob,
  work: Work,
  { renderPass }: Pipeline<Handle>,
  bindings: Bindings,
): (record: Recorder) => void {
  const [width, height] = framebufferSizeOf(job);
  const written = attachmentsOf(job).map(({ name, format }) => {
    const isDepth = name === job.depth;
    const bytes = new Uint8Array(width * height * (isDepth ? 4 : SLOT_BYTES));
    const shape = { dimension: '2d', isArrayed: false, size: [width, height, 1], layers: 1, format, bytes } as const;
    const image = createImage(scope, shape, isDepth ? 'depth' : 'colour');
    bindings.resources.push(image);
    bindings.results.set(name, image);
    return image.view;
  });
  const views = [
    ...written,
    ...job.inputAttachments.map(({ image }) => image && bindings.views.get(resourceName(image))),
  ];
  const framebuffer = scope.create('Framebuffer', {
    renderPass,
    attachmentCount: views.length,
    pAttachments: views,
    width,
    height,
    layers: 1,
  });
  const vertices = work.vertexBuffers.map((bytes) => createBuffer(scope, bytes, BUFFER_USAGE.vertex));
  bindings.resources.push(...vertices);
  return (record) => {
    for (const [binding, { buffer }] of vertices.entries()) record('CmdBindVertexBuffers', binding, 1, [buffer], [0]);
    record(
      'CmdBeginRenderPass',
      structure('RenderPassBeginInfo', { renderPass, framebuffer, renderArea: [0, 0, width, height] }),
      0,
    );
    recordDraw(record, job, work);
    record('CmdEndRenderPass');
  };
}

/** Gives each depth a slot of its own, as other stage outputs have. */
function spread(depths: Uint8Array): Uint8Array {
  const slots = new Uint8Array((depths.length / 4) * SLOT_BYTES);
  for (let at = 0; at < depths.length; at += 4) slots.set(depths.subarray(at, at + 4), (at / 4) * SLOT_BYTES);
  return slots;
}

function run(scope: Scope, job: PipelineJob, work: Work, pipeline: Pipeline<Handle>): Outputs {
  const bindings = new Bindings(scope, job, work, pipeline.setLayouts);
  const { sets, resources, results, pushConstants } = bindings;
  const draw = pipeline.renderPass ? prepareDraw(scope, job, work, pipeline, bindings) : undefined;
  const bindPoint = draw ? BIND_POINT.graphics : BIND_POINT.compute;
  submit(scope, (record) => {
    barrier(
      record,
      resources.flatMap(({ transition }) => (transition ? [transition] : [])),
    );
    for (const resource of resources) resource.upload(record);
    barrier(record);
    record('CmdBindPipeline', bindPoint, pipeline.handle);
    if (sets.length > 0) record('CmdBindDescriptorSets', bindPoint, pipeline.layout, 0, sets.length, sets, 0, null);
    if (pushConstants.length > 0)
      record('CmdPushConstants', pipeline.layout, STAGES[job.stage].bit, 0, pushConstants.length, pushConstants);
    if (draw) draw(record);
    else record('CmdDispatch', ...work.workgroups);
    barrier(record);
    for (const resource of results.values()) resource.download(record);
    barrier(record);
  });
  bindings.hideAddresses();
  const formats = new Map(work.images.map((image) => [resourceName(image), image.format]));
  return new Map(
    [...results].map(([name, { staging }]) => {
      const [bytes, format] = [new Uint8Array(staging.bytes), formats.get(name)];
      return [name, name === job.depth ? spread(bytes) : format ? unpacked(bytes, format) : bytes];
    }),
  );
}

/** After a failed call the device is in an unknown state, and is not to be used again. */
export function perform(device: Device, job: PipelineJob): Answer {
  const scope = new Scope(device);
  try {
    device.require(job.requirements);
    for (const attribute of job.attributes)
      device.requireFormat(formatOfLocation(attribute), 'buffer', FORMAT_FEATURES.vertices, 'vertex attributes');
    const pipeline = createPipeline(scope, job);
    const outputs = job.work ? run(scope, job, job.work, pipeline) : new Map();
    scope.destroy();
    return { kind: 'done', outputs };
  } catch (error) {
    if (error instanceof FailedCall)
      return { kind: 'failed-call', message: error.message, isDeviceLost: error.result === DEVICE_LOST };
    if (!(error instanceof Unsupported)) return { kind: 'fault', message: inspect(error) };
    scope.destroy();
    return { kind: 'unsupported', message: error.message };
  }
}
