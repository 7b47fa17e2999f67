// Turns a module and its inputs into a job for a driver.
import { compile } from '../../interpreter/execute.ts';
import { type Binding, type Inputs, sameBinding, takesPatches } from '../../interpreter/inputs.ts';
import type { Descriptor, ShaderInterface } from '../../interpreter/interface.ts';
import { orStop, unsupported } from '../../interpreter/machine/halt.ts';
import type { Program } from '../../interpreter/machine/program.ts';
import { type Outputs, resourceName, SLOT_BYTES } from '../../interpreter/outputs.ts';
import { shaderInterfaceOf } from '../../interpreter/reflect.ts';
import { isCaptured } from '../../interpreter/reflection/stage-slots.ts';
import type { Stop } from '../../interpreter/verdict.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { BuiltIn, Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { floatWords, integerWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { captureGeometry } from './capture/geometry.ts';
import { captureMeshes, captureTasks } from './capture/meshes.ts';
import type { Capture } from './capture/recorder.ts';
import { capturePatches, captureTessellation, captureVertices } from './capture/vertices.ts';
import { shadersFeeding } from './companions/feeding.ts';
import { assemblyFor } from './companions/pipeline-stages.ts';
import { allOf, jobFor, pipelineRequirementsOf } from './compile-plan.ts';
import { type InputAttachment, type Job, type JobShader, type Location, locationsOf, type Work } from './job.ts';
import { packed } from './packed-texels.ts';
import { entryShaderOf } from './reflection/entry-shader.ts';
import { checkBinding } from './reflection/resources.ts';
import { bufferRequirementsOf, requirementsOf } from './requirements.ts';
import { entryOf } from './stages.ts';
import { triangleShader } from './triangle-shader.ts';

/** Every device that has large points at all has them so large. */
const MAX_POINT_SIZE = 62;

const CAPTURES = {
  'tessellation-control': capturePatches,
  'tessellation-evaluation': captureTessellation,
  geometry: captureGeometry,
  task: captureTasks,
  mesh: captureMeshes,
};

export interface Plan {
  readonly job: Job;
  /** Where the outputs of a stage before the rasteriser end up. */
  readonly capture: Capture | undefined;
  /** Why the job only creates the pipeline, although there were inputs. */
  readonly whyNotRun?: string | undefined;
}

/** A shader as the interpreter sees it. */
interface Subject {
  readonly words: Uint32Array;
  readonly program: Program;
  readonly shader: ShaderInterface;
}

function vertexBuffer({ location, type }: Location, { attributes, firstVertex, vertexCount }: Inputs): Uint8Array {
  const width = Number(type.slice(1));
  const encode = (value: number): number[] =>
    type[0] === 'f' ? floatWords(value, width) : integerWords(value, width, false);
  const words = new Uint32Array(((firstVertex + vertexCount) * SLOT_BYTES) / 4);
  for (const { component, values } of attributes.filter((one) => one.location === location))
    for (const [vertex, parts] of values.entries())
      words.set(parts.flatMap(encode), ((firstVertex + vertex) * SLOT_BYTES) / 4 + component);
  return new Uint8Array(words.buffer);
}

/** Whether every descriptor that the code mentions has its input. */
function isSupplied(module: Module, { descriptors }: ShaderInterface, { buffers, images, samplers }: Inputs): boolean {
  const supplied: readonly Binding[] = [...buffers, ...images, ...samplers];
  return descriptors.every(
    ({ set, binding, count, variable }) =>
      supplied.some((input) => sameBinding(input, { set, binding, element: count - 1 })) ||
      !module.usersOf(variable).some((user) => isRealUse(user) && user.opcode !== Op.EntryPoint),
  );
}

function workOf(
  shader: ShaderInterface,
  inputs: Inputs,
  attributes: readonly Location[],
  capture: Capture | undefined,
): Work {
  const isDeclared = (input: Binding): boolean =>
    shader.descriptors.some(
      ({ set, binding, count }) => set === input.set && binding === input.binding && input.element < count,
    );
  const buffers = inputs.buffers.filter(isDeclared);
  if (capture) {
    const bytes = new Uint8Array(Math.max(capture.names.length, 1) * capture.rows * SLOT_BYTES);
    buffers.push({
      set: capture.set,
      binding: capture.binding,
      element: 0,
      kind: 'storage-buffer',
      bytes,
      addresses: [],
    });
  }
  return {
    ...inputs,
    buffers,
    images: inputs.images.filter(isDeclared).map(packed),
    samplers: inputs.samplers.filter(isDeclared),
    vertexBuffers: attributes.map((location) => vertexBuffer(location, inputs)),
  };
}

function descriptorsWith({ descriptors }: ShaderInterface, capture: Capture | undefined): readonly Descriptor[] {
  for (const { binding } of descriptors) checkBinding(binding);
  if (!capture) return descriptors;
  const { set, binding, variable } = capture;
  return [...descriptors, { set, binding, variable, kind: 'storage-buffer', count: 1, size: 0, stride: 4 }];
}

/** One for each element of each array of them. */
function inputAttachmentsOf({ descriptors }: ShaderInterface, inputs: Inputs | undefined): InputAttachment[] {
  const attachments = (inputs?.images ?? []).flatMap(({ set, binding, element, kind, format }) => {
    const descriptor = descriptors.find((one) => one.set === set && one.binding === binding && element < one.count);
    if (kind !== 'input-attachment' || !descriptor || !('attachmentIndex' in descriptor)) return [];
    const index = (descriptor.attachmentIndex ?? unsupported('an input attachment with no index')) + element;
    return { index, count: 1, type: 'f32' as const, isMultisampled: false, image: { set, binding, element, format } };
  });
  if (new Set(attachments.map(({ index }) => index)).size < attachments.length)
    unsupported('an input attachment with two variables');
  return attachments;
}

/** For a compute, vertex or fragment shader. */
function directPlan({ words, program, shader }: Subject, inputs: Inputs | undefined): Plan {
  const { stage, entryPoint } = shader;
  const module = stage === 'vertex' ? readModule(words) : program.module;
  const capture =
    stage === 'vertex' ? captureVertices(module, shader, inputs ?? { vertexCount: 1, firstVertex: 0 }) : undefined;
  const descriptors = descriptorsWith(shader, capture);
  const shaders: JobShader[] = [{ stage, entryPoint, words: capture ? writeModule(module) : words }];
  if (stage === 'fragment') {
    const given = program.inputSlots.filter((slot) => isCaptured(program.entry, slot));
    shaders.unshift({ stage: 'vertex', entryPoint: 'main', words: triangleShader(given, inputs) });
  }
  const isPoint = inputs?.primitive === 'point';
  if (isPoint && Math.max(...inputs.framebuffer) > MAX_POINT_SIZE) unsupported('so large a point');
  const attributes = stage === 'vertex' ? locationsOf(shader.inputs) : [];
  const inputAttachments = inputAttachmentsOf(shader, inputs);
  const maxPerStageDescriptorInputAttachments = Math.max(0, ...inputAttachments.map(({ index }) => index + 1));
  const job: Job = {
    stage,
    shaders,
    requirements: allOf([
      requirementsOf(module, { ...shader, descriptors }),
      { features: isPoint ? ['largePoints'] : [], limits: { maxPerStageDescriptorInputAttachments } },
    ]),
    descriptors,
    pushConstantSize: shader.pushConstantSize,
    attributes,
    topology: stage === 'vertex' || isPoint ? 'points' : 'triangles',
    patchSize: 0,
    isRasterised: stage === 'fragment',
    inputAttachments,
    colours: stage === 'fragment' ? locationsOf(shader.outputs) : [],
    depth: shader.outputs.find(({ builtIn }) => builtIn === BuiltIn.FragDepth)?.name,
    work: inputs && workOf(shader, inputs, attributes, capture),
  };
  return { job, capture };
}

/** For a stage that gets its inputs from companions. */
function fedPlan({ words, program, shader }: Subject, inputs: Inputs, stage: keyof typeof CAPTURES): Plan {
  const { entryPoint, pushConstantSize } = shader;
  // Companions are written for the default lengths of arrays.
  const usual = inputs.specConstants.length > 0 ? compile(words).executableFor({ stage, entryPoint }).program : program;
  if (usual.globalCells !== program.globalCells) unsupported('a global array that is specialised');
  const module = readModule(words);
  const capture = CAPTURES[stage](module, shader, inputs, program);
  const tested = entryShaderOf(module, module.entryPoints.first as Instruction);
  const own = { stage, entryPoint, words: writeModule(module) };
  const shaders = shadersFeeding({ tested, shader, program, inputs }, own);
  const patchSize = takesPatches(stage) ? inputs.primitiveSize : 0;
  const descriptors = descriptorsWith(shader, capture);
  const job: Job = {
    stage,
    shaders,
    requirements: allOf([
      pipelineRequirementsOf(shaders, tested, patchSize),
      requirementsOf(module, { ...shader, descriptors }),
    ]),
    descriptors,
    pushConstantSize,
    attributes: [],
    topology: assemblyFor(tested).topology,
    patchSize,
    isRasterised: false,
    inputAttachments: [],
    colours: [],
    depth: undefined,
    work: workOf(shader, inputs, [], capture),
  };
  return { job, capture };
}

const isFed = (stage: string): stage is keyof typeof CAPTURES => stage in CAPTURES;

/** A vertex shader cannot write those. */
function hasInputPerPrimitive({ program, shader }: Subject): boolean {
  const isPerPrimitive = ({ operands }: Instruction): boolean => operands[1] === Decoration.PerPrimitiveEXT;
  return shader.stage === 'fragment' && program.module.withOpcode(Op.Decorate).some(isPerPrimitive);
}

function planWithWork(subject: Subject, inputs: Inputs): Plan {
  const { program, shader } = subject;
  if (!isSupplied(program.module, shader, inputs)) unsupported('a resource that the inputs lack');
  if (inputs.images.some(({ samples }) => samples > 1)) unsupported('filling a multisampled image');
  if (hasInputPerPrimitive(subject)) unsupported('an input for each primitive');
  const { job, capture } = isFed(shader.stage) ? fedPlan(subject, inputs, shader.stage) : directPlan(subject, inputs);
  return { job: { ...job, requirements: allOf([job.requirements, bufferRequirementsOf(job.work as Work)]) }, capture };
}

function planWithoutWork(subject: Subject): Plan {
  const { words, program, shader } = subject;
  const { stage, descriptors } = shader;
  if (!isFed(stage) && !hasInputPerPrimitive(subject) && descriptors.every(({ kind }) => kind !== 'input-attachment'))
    return directPlan(subject, undefined);
  const job = jobFor(entryShaderOf(program.module, entryOf(program.module, shader)), words);
  const isUsed = ({ set, binding }: Descriptor): boolean =>
    job.descriptors.some((used) => used.set === set && used.binding === binding);
  return { job: { ...job, stage, descriptors: descriptors.filter(isUsed) }, capture: undefined };
}

/** Without inputs, or with some that a device cannot be given, the job only creates the pipeline. */
export function planJob(words: Uint32Array, inputs: Inputs | undefined): Plan | Stop {
  return orStop(() => {
    const { program } = compile(words).executableFor(inputs ?? {});
    const subject = { words, program, shader: shaderInterfaceOf(program) };
    const plan = inputs && orStop(() => planWithWork(subject, inputs));
    return plan && 'job' in plan ? plan : { ...planWithoutWork(subject), whyNotRun: plan?.message };
  });
}

/** The outputs of a job in the interpreter's form, or why they cannot be compared. */
export function outputsOf(capture: Capture | undefined, raw: Outputs): Outputs | string {
  const captured = capture && raw.get(resourceName(capture));
  if (!captured) return raw;
  const size = capture.rows * SLOT_BYTES;
  const made = capture.arrange(
    new Map(capture.names.map((name, at) => [name, captured.slice(at * size, (at + 1) * size)])),
  );
  return typeof made === 'string'
    ? made
    : new Map([...[...raw].filter(([name]) => name !== resourceName(capture)), ...made]);
}
