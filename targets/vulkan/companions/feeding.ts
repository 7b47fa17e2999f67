// The shaders that hand a tessellation, geometry or mesh shader the very inputs that the interpreter gave it.
import type { Inputs } from '../../../interpreter/inputs.ts';
import type { ShaderInterface, StageSlot } from '../../../interpreter/interface.ts';
import { unsupported } from '../../../interpreter/machine/halt.ts';
import type { Program } from '../../../interpreter/machine/program.ts';
import { columnFor } from '../../../interpreter/stages/supply.ts';
import { outputPatchSizeOf } from '../../../interpreter/stages/tessellation.ts';
import { tessellationOf } from '../../../interpreter/stages/tessellator.ts';
import { BuiltIn, Capability, ExecutionMode, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { cornerLocationOf } from '../capture/geometry.ts';
import { pathTo, upTo } from '../capture/recorder.ts';
import type { JobShader } from '../job.ts';
import { conversionOf } from '../module-writer.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import type { Varying } from '../reflection/varyings.ts';
import type { PipelineStage } from '../stages.ts';
import { Companion, type Mirror } from './companion.ts';
import { meshCompanion, meshPipelineCompanion } from './meshes.ts';
import { evaluationCompanion, linked, tessellationModes, vertexCompanion, writeLevels } from './primitives.ts';

const { Input, Output, Private, TaskPayloadWorkgroupEXT } = StorageClass;
/** A constant array must fit one instruction, and a driver's compiler. */
const MAX_VERTICES = 4096;

type Shader = JobShader<PipelineStage>;

/** A shader with its outputs captured, and what it is to get. */
export interface Fed {
  readonly tested: EntryShader;
  readonly shader: ShaderInterface;
  readonly program: Program;
  readonly inputs: Inputs;
}

/** The number of a list that an index picks. */
function lookUp(companion: Companion, typeName: string, values: readonly number[], index: Id | undefined): Id {
  const wideName = Number(typeName.slice(1)) < 32 ? `${typeName[0]}32` : typeName;
  const [wide, constants] = [
    companion.numberType(wideName),
    values.map((value) => companion.constant(value, wideName)),
  ];
  let value = constants[0];
  if (index !== undefined) {
    const type = companion.arrayOf(wide, values.length);
    const table = companion.variable(Private, type, companion.declare(Op.ConstantComposite, type, ...constants));
    value = companion.emit(Op.Load, wide, companion.chain(Private, wide, table, index));
  }
  return wideName === typeName ? value : companion.emit(conversionOf(typeName), companion.numberType(typeName), value);
}

/** Fills a mirror from row `index` of the inputs. `vertex` picks the element of a mirror that is an array of vertices. */
function fill(
  companion: Companion,
  { shader, inputs }: Fed,
  varying: Varying,
  mirror: Mirror,
  index?: Id,
  vertex?: Id,
): void {
  const slots = [...shader.inputs, ...shader.namedInputs].filter(({ variable }) => variable === varying.variable);
  const mayWrite = ({ builtIn }: StageSlot): boolean =>
    builtIn === undefined || mirror.slots.some((own) => own.builtIn === builtIn);
  for (const slot of slots.filter(mayWrite)) {
    for (const component of upTo(slot.count)) {
      const value = lookUp(
        companion,
        slot.type,
        columnFor(inputs, slot, component) ?? unsupported('an input that the inputs lack'),
        index,
      );
      const indexes = [...(vertex ? [vertex] : []), ...pathTo(slot, component).map((at) => companion.constant(at))];
      const pointer = companion.chain(mirror.storage, companion.module.typeOf(value), mirror.variable, ...indexes);
      companion.emit(Op.Store, 0, pointer, value);
    }
  }
}

function loadIndex(companion: Companion, builtIn: BuiltIn): Id {
  const type = companion.numberType('i32');
  return companion.emit(Op.Load, type, companion.builtIn(Input, builtIn, type));
}

function vertexFeeder(fed: Fed): Shader {
  const { tested, shader, inputs } = fed;
  const companion = new Companion('vertex', tested);
  return companion.finish([], () => {
    const index = loadIndex(companion, BuiltIn.VertexIndex);
    for (const varying of linked(tested.inputs)) {
      const mirror = companion.mirror(varying, Output);
      fill(companion, fed, varying, mirror, index);
      if (tested.stage !== 'geometry' || varying.slots[0].location !== cornerLocationOf(shader)) continue;
      const corners = upTo(inputs.vertexCount).map((vertex) => vertex % inputs.primitiveSize);
      companion.emit(Op.Store, 0, mirror.variable, lookUp(companion, 'u32', corners, index));
    }
  });
}

/** It is run on patches of the size that it makes, and reads nothing of them. */
function controlFeeder(fed: Fed): Shader {
  const { tested, program, inputs } = fed;
  const size = inputs.primitiveSize;
  if ((tested.modes.get(ExecutionMode.OutputVertices)?.[0] ?? size) !== size)
    unsupported('a patch of another size than the shader declares');
  const companion = new Companion('tessellation-control', tested);
  companion.requireCapability(Capability.Tessellation);
  return companion.finish(tessellationModes(tested, size), () => {
    const level = companion.constant(tessellationOf(program.entry).level, 'f32');
    writeLevels(companion, () => level);
    const [patch, vertex] = [BuiltIn.PrimitiveId, BuiltIn.InvocationId].map((name) => loadIndex(companion, name));
    const word = companion.numberType('u32');
    const index = companion.emit(Op.IAdd, word, companion.emit(Op.IMul, word, patch, companion.constant(size)), vertex);
    for (const varying of linked(tested.inputs)) {
      if (varying.isPatch) fill(companion, fed, varying, companion.mirror(varying, Output), patch);
      else fill(companion, fed, varying, companion.mirror(varying, Output, size), index, vertex);
    }
  });
}

/** One workgroup of it launches all of the mesh shader's. */
function taskFeeder(fed: Fed, payload: Varying): Shader {
  const { tested, inputs } = fed;
  const readsDrawIndex = tested.inputs.some(({ slots }) => slots[0].builtIn === BuiltIn.DrawIndex);
  if (readsDrawIndex || payload.slots.some(({ type }) => type === 'bool'))
    unsupported('handing a payload to a shader that reads DrawIndex, or one that holds a boolean');
  const companion = meshPipelineCompanion('task', tested);
  return companion.finish([[ExecutionMode.LocalSize, 1, 1, 1]], () => {
    const mirror = companion.mirror(payload, TaskPayloadWorkgroupEXT);
    fill(companion, fed, payload, mirror);
    companion.emit(
      Op.EmitMeshTasksEXT,
      0,
      ...inputs.workgroups.map((count) => companion.constant(count)),
      mirror.variable,
    );
  });
}

/** The shaders in the order of a pipeline that rasterises nothing. Throws a `Halt` if none would give the inputs. */
export function shadersFeeding(fed: Fed, own: Shader): Shader[] {
  const { tested, program, inputs } = fed;
  const isTooShort = linked(tested.inputs).some(({ length = inputs.primitiveSize }) => length < inputs.primitiveSize);
  if (isTooShort) unsupported('a patch that is longer than an array of its vertices');
  if (tested.stage !== 'mesh' && tested.stage !== 'task' && inputs.vertexCount > MAX_VERTICES)
    unsupported(`handing on more than ${MAX_VERTICES} vertices`);
  switch (tested.stage) {
    case 'tessellation-control':
      return [vertexFeeder(fed), own, evaluationCompanion(tested, outputPatchSizeOf(program))];
    case 'tessellation-evaluation':
      return [vertexCompanion(tested), controlFeeder(fed), own];
    case 'task':
      return [own, meshCompanion(tested)];
    case 'mesh':
      return tested.payload ? [taskFeeder(fed, tested.payload), own] : [own];
    default:
      return [vertexFeeder(fed), own];
  }
}
