// Vulkan has no portable way to read a vertex shader's outputs, so a new entry point calls the old and stores them.
import type { Binding } from '../../interpreter/inputs.ts';
import type { ShaderInterface, StageSlot } from '../../interpreter/interface.ts';
import { SLOT_BYTES } from '../../interpreter/outputs.ts';
import { statement } from '../../spirv/build.ts';
import { decorationValue } from '../../spirv/decorations.ts';
import { BuiltIn, Decoration, ExecutionModel, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { decodeString, stringWordCount } from '../../spirv/strings.ts';
import { pointeeOf } from '../../spirv/types.ts';
import { conversionOf, ModuleWriter } from './module-writer.ts';

const SLOT_WORDS = SLOT_BYTES / 4;

/** A buffer that holds, for each name in turn, `SLOT_BYTES` for each vertex. */
export interface Capture extends Binding {
  readonly names: readonly string[];
  readonly variable: Id;
}

/** The words of one component of an output, widened to 32 bits if it is narrower. */
function loadWords(writer: ModuleWriter, { variable, path, type, count }: StageSlot, component: number): Id[] {
  const indexes = [...path, ...(count > 1 ? [component] : [])].map((index) => writer.constant(index));
  const scalar = writer.numberType(type);
  const word = writer.numberType('u32');
  let value = writer.emit(Op.Load, scalar, writer.chain(StorageClass.Output, scalar, variable, ...indexes));
  if (type.endsWith('64')) {
    const pair = writer.emit(Op.Bitcast, writer.numberType('u32', 2), value);
    return [0, 1].map((half) => writer.emit(Op.CompositeExtract, word, pair, half));
  }
  if (!type.endsWith('32')) value = writer.emit(conversionOf(type), writer.numberType(`${type[0]}32`), value);
  return [type[0] === 'u' ? value : writer.emit(Op.Bitcast, word, value)];
}

function declareBuffer(writer: ModuleWriter, storageClass: StorageClass, binding: number): Id {
  const words = writer.declare(Op.TypeRuntimeArray, 0, writer.numberType('u32'));
  const block = writer.declare(Op.TypeStruct, 0, words);
  const buffer = writer.variable(storageClass, block);
  writer.decorate(words, Decoration.ArrayStride, 4);
  writer.decorate(block, storageClass === StorageClass.Uniform ? Decoration.BufferBlock : Decoration.Block);
  writer.insert(writer.module.annotations, statement(Op.MemberDecorate, block, 0, Decoration.Offset, 0));
  writer.decorate(buffer, Decoration.DescriptorSet, 0);
  writer.decorate(buffer, Decoration.Binding, binding);
  return buffer;
}

function vertexIndexOf(writer: ModuleWriter, entry: Instruction): Id {
  const { module } = writer;
  const listed = entry.operands.slice(2 + stringWordCount(entry.operands, 2));
  const existing = listed.find((id) => decorationValue(module, id, Decoration.BuiltIn) === BuiltIn.VertexIndex);
  if (existing) return existing;
  const index = writer.variable(StorageClass.Input, writer.numberType('i32'));
  writer.decorate(index, Decoration.BuiltIn, BuiltIn.VertexIndex);
  writer.appendOperands(entry, index);
  return index;
}

/** A shader that draws points must write their size. */
function setPointSize(writer: ModuleWriter, entry: Instruction, { outputs }: ShaderInterface): void {
  const float = writer.numberType('f32');
  const slot = outputs.find(({ builtIn }) => builtIn === BuiltIn.PointSize);
  const variable = slot?.variable ?? writer.variable(StorageClass.Output, float);
  if (!slot) {
    writer.decorate(variable, Decoration.BuiltIn, BuiltIn.PointSize);
    writer.appendOperands(entry, variable);
  }
  const indexes = (slot?.path ?? []).map((index) => writer.constant(index));
  writer.emit(Op.Store, 0, writer.chain(StorageClass.Output, float, variable, ...indexes), writer.constant(1, 'f32'));
}

function redirect(writer: ModuleWriter, entry: Instruction, wrapper: Id): void {
  const { module } = writer;
  const old = entry.operands[1];
  writer.setOperand(entry, 1, wrapper);
  for (const mode of module.executionModes.toArray().filter(({ operands }) => operands[0] === old))
    writer.setOperand(mode, 0, wrapper);
  // An entry point may not be called.
  for (const other of module.entryPoints.toArray()) if (other.operands[1] === old) writer.remove(other);
}

export function captureOutputs(module: Module, shader: ShaderInterface, vertexCount: number): Capture {
  const writer = new ModuleWriter(module);
  const entry = module.entryPoints
    .toArray()
    .find(
      ({ operands }) => operands[0] === ExecutionModel.Vertex && decodeString(operands, 2) === shader.entryPoint,
    ) as Instruction;
  const names = [...new Set(shader.outputs.map(({ name }) => name))];
  const binding = Math.max(-1, ...shader.descriptors.map((one) => (one.set === 0 ? one.binding : -1))) + 1;
  const storageClass = module.minorVersion < 3 ? StorageClass.Uniform : StorageClass.StorageBuffer;
  const buffer = declareBuffer(writer, storageClass, binding);
  if (module.minorVersion >= 4) writer.appendOperands(entry, buffer);
  const index = vertexIndexOf(writer, entry);

  const wrapper = writer.procedure(() => {
    const word = writer.numberType('u32');
    writer.emit(Op.FunctionCall, writer.type(Op.TypeVoid), entry.operands[1]);
    const vertex = writer.emit(Op.Load, pointeeOf(module, module.typeOf(index)), index);
    const start = writer.emit(Op.IMul, word, vertex, writer.constant(SLOT_WORDS));
    for (const slot of shader.outputs) {
      const words = Array.from({ length: slot.count }, (_, component) => loadWords(writer, slot, component)).flat();
      const first = names.indexOf(slot.name) * vertexCount * SLOT_WORDS + slot.component;
      for (const [offset, value] of words.entries()) {
        const at = writer.emit(Op.IAdd, word, start, writer.constant(first + offset));
        writer.emit(Op.Store, 0, writer.chain(storageClass, word, buffer, writer.constant(0), at), value);
      }
    }
    setPointSize(writer, entry, shader);
  });
  redirect(writer, entry, wrapper);
  return { set: 0, binding, element: 0, names, variable: buffer };
}
