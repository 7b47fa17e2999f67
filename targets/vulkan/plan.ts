// Turns a module and its inputs into a job for a driver.
import { type AttributeInput, type Binding, type Inputs, sameBinding } from '../../interpreter/inputs.ts';
import type { ShaderInterface } from '../../interpreter/interface.ts';
import { orStop } from '../../interpreter/machine/halt.ts';
import { type Outputs, resourceName, SLOT_BYTES } from '../../interpreter/outputs.ts';
import { reflect } from '../../interpreter/reflect.ts';
import type { Stop } from '../../interpreter/verdict.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { BuiltIn, Op } from '../../spirv/enums.generated.ts';
import { floatWords, integerWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { type Job, type JobShader, type Location, locationsOf, type Work } from './job.ts';
import { requirementsOf } from './requirements.ts';
import { triangleShader } from './triangle-shader.ts';
import { type Capture, captureOutputs } from './vertex-capture.ts';

export interface Plan {
  readonly job: Job;
  /** Where a vertex shader's outputs end up. */
  readonly capture: Capture | undefined;
}

function vertexBuffer(
  { location, type }: Location,
  attributes: readonly AttributeInput[],
  vertexCount: number,
): Uint8Array {
  const width = Number(type.slice(1));
  const encode = (value: number): number[] =>
    type[0] === 'f' ? floatWords(value, width) : integerWords(value, width, false);
  const words = new Uint32Array((vertexCount * SLOT_BYTES) / 4);
  for (const { component, values } of attributes.filter((one) => one.location === location))
    for (const [vertex, parts] of values.entries())
      words.set(parts.flatMap(encode), (vertex * SLOT_BYTES) / 4 + component);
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
    const bytes = new Uint8Array(Math.max(capture.names.length, 1) * inputs.vertexCount * SLOT_BYTES);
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
    images: inputs.images.filter(isDeclared),
    samplers: inputs.samplers.filter(isDeclared),
    vertexBuffers: attributes.map((location) => vertexBuffer(location, inputs.attributes, inputs.vertexCount)),
  };
}

function planFor(shader: ShaderInterface, words: Uint32Array, given: Inputs | undefined): Plan {
  const { stage, entryPoint } = shader;
  const module = readModule(words);
  const inputs = given && isSupplied(module, shader, given) ? given : undefined;
  const capture = stage === 'vertex' ? captureOutputs(module, shader, inputs?.vertexCount ?? 1) : undefined;
  const descriptors = [...shader.descriptors];
  if (capture) descriptors.push({ ...capture, kind: 'storage-buffer', count: 1, size: 0, stride: 4 });
  const shaders: JobShader[] = [{ stage, entryPoint, words: capture ? writeModule(module) : words }];
  if (stage === 'fragment')
    shaders.unshift({
      stage: 'vertex',
      entryPoint: 'main',
      words: triangleShader(shader.inputs, inputs?.varyings ?? []),
    });
  const attributes = stage === 'vertex' ? locationsOf(shader.inputs) : [];
  const job: Job = {
    stage,
    shaders,
    requirements: requirementsOf(module, { ...shader, descriptors }),
    descriptors,
    pushConstantSize: Math.ceil(shader.pushConstantSize / 4) * 4,
    attributes,
    topology: stage === 'vertex' ? 'points' : 'triangles',
    patchSize: 0,
    isRasterised: stage === 'fragment',
    inputAttachments: [],
    colours: stage === 'fragment' ? locationsOf(shader.outputs) : [],
    depth: shader.outputs.find(({ builtIn }) => builtIn === BuiltIn.FragDepth)?.name,
    work: inputs && workOf(shader, inputs, attributes, capture),
  };
  return { job, capture };
}

/** Without inputs, or with too few, the job only creates the pipeline. */
export function planJob(words: Uint32Array, given: Inputs | undefined): Plan | Stop {
  const shader = reflect(words, given);
  return 'kind' in shader ? shader : orStop(() => planFor(shader, words, given));
}

/** The outputs of a job in the interpreter's form. */
export function outputsOf(capture: Capture | undefined, raw: Outputs): Outputs {
  const captured = capture && raw.get(resourceName(capture));
  if (!captured) return raw;
  const outputs = new Map(raw);
  outputs.delete(resourceName(capture));
  const size = captured.length / capture.names.length;
  for (const [at, name] of capture.names.entries()) outputs.set(name, captured.slice(at * size, (at + 1) * size));
  return outputs;
}
