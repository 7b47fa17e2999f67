// The vertex shader in front of a fragment shader under test: one triangle or point over the framebuffer, with its varyings.
import type { Inputs, VaryingInput } from '../../interpreter/inputs.ts';
import type { StageSlot } from '../../interpreter/interface.ts';
import { CORNERS, DISTANCES } from '../../interpreter/stages/fragment.ts';
import { statement } from '../../spirv/build.ts';
import {
  AddressingModel,
  BuiltIn,
  Capability,
  Decoration,
  ExecutionModel,
  MemoryModel,
  Op,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { Module } from '../../spirv/module.ts';
import { encodeString } from '../../spirv/strings.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { conversionOf, ModuleWriter } from './module-writer.ts';

type Plane = Pick<VaryingInput, 'base' | 'dx' | 'dy'>;

const POSITION: Plane = { base: [-1, -1, 0.5, 1], dx: [2, 0, 0, 0], dy: [0, 2, 0, 0] };
const CENTRE: Plane = { ...POSITION, base: [0, 0, 0.5, 1] };

/** Declares an output, and stores the plane's value at the corner. */
function writeOutput(writer: ModuleWriter, corner: Id, typeName: string, count: number, plane: Plane | undefined): Id {
  const wideName = typeName.endsWith('16') ? `${typeName[0]}32` : typeName;
  const wide = writer.numberType(wideName, count);
  const values = CORNERS.map(([u, v]) => {
    const at = (i: number): number => (plane ? plane.base[i] + u * plane.dx[i] + v * plane.dy[i] : 0);
    const parts = Array.from({ length: count }, (_, i) => writer.constant(at(i), wideName));
    return count === 1 ? parts[0] : writer.declare(Op.ConstantComposite, wide, ...parts);
  });
  const tableType = writer.arrayOf(wide, CORNERS.length);
  const table = writer.variable(
    StorageClass.Private,
    tableType,
    writer.declare(Op.ConstantComposite, tableType, ...values),
  );
  const value = writer.emit(Op.Load, wide, writer.chain(StorageClass.Private, wide, table, corner));
  const type = writer.numberType(typeName, count);
  const output = writer.variable(StorageClass.Output, type);
  writer.emit(Op.Store, 0, output, type === wide ? value : writer.emit(conversionOf(typeName), type, value));
  return output;
}

/** The fragment shader's own arrays of clip and cull distances, which it may read. */
function writeDistances(writer: ModuleWriter, builtIns: readonly StageSlot[]): Id[] {
  const kinds = [
    [BuiltIn.ClipDistance, Capability.ClipDistance],
    [BuiltIn.CullDistance, Capability.CullDistance],
  ] as const;
  return kinds.flatMap(([builtIn, capability]) => {
    const { length } = builtIns.filter((slot) => slot.builtIn === builtIn);
    if (length === 0) return [];
    writer.requireCapability(capability);
    const type = writer.arrayOf(writer.numberType('f32'), length);
    const output = writer.variable(StorageClass.Output, type);
    writer.decorate(output, Decoration.BuiltIn, builtIn);
    const values = DISTANCES.slice(0, length).map((distance) => writer.constant(distance, 'f32'));
    writer.emit(Op.Store, 0, output, writer.declare(Op.ConstantComposite, type, ...values));
    return output;
  });
}

/** `given` holds the built-ins too. A slot that has no varying gets zeros. */
export function triangleShader(given: readonly StageSlot[], inputs: Inputs | undefined): Uint32Array {
  const [slots, varyings] = [given.filter(({ location }) => location >= 0), inputs?.varyings ?? []];
  const pointSize = inputs?.primitive === 'point' ? Math.max(...inputs.framebuffer) : undefined;
  const module = new Module();
  const writer = new ModuleWriter(module);
  writer.requireCapability(Capability.Shader);
  for (const { type } of slots) {
    if (type.endsWith('64')) writer.requireCapability(type === 'f64' ? Capability.Float64 : Capability.Int64);
    if (!type.endsWith('16')) continue;
    writer.requireCapability(Capability.StorageInputOutput16);
    writer.requireExtension('SPV_KHR_16bit_storage');
  }
  writer.insert(module.memoryModel, statement(Op.MemoryModel, AddressingModel.Logical, MemoryModel.GLSL450));

  const index = writer.variable(StorageClass.Input, writer.numberType('i32'));
  writer.decorate(index, Decoration.BuiltIn, BuiltIn.VertexIndex);
  const variables = [index];
  const main = writer.procedure(() => {
    const corner = writer.emit(Op.Load, writer.numberType('i32'), index);
    const position = writeOutput(writer, corner, 'f32', 4, pointSize ? CENTRE : POSITION);
    writer.decorate(position, Decoration.BuiltIn, BuiltIn.Position);
    variables.push(position, ...writeDistances(writer, given));
    if (pointSize) {
      const size = writeOutput(writer, corner, 'f32', 1, { base: [pointSize], dx: [0], dy: [0] });
      writer.decorate(size, Decoration.BuiltIn, BuiltIn.PointSize);
      variables.push(size);
    }
    for (const { location, component, type, count } of slots) {
      const varying = varyings.find((one) => one.location === location && one.component === component);
      const output = writeOutput(writer, corner, type, count, varying);
      writer.decorate(output, Decoration.Location, location);
      if (component > 0) writer.decorate(output, Decoration.Component, component);
      variables.push(output);
    }
  });
  writer.insert(
    module.entryPoints,
    statement(Op.EntryPoint, ExecutionModel.Vertex, main, ...encodeString('main'), ...variables),
  );
  return writeModule(module);
}
