// Capturing the stages whose outputs are whole once the entry point returns.
import { type Inputs, primitiveCount } from '../../../interpreter/inputs.ts';
import type { ShaderInterface } from '../../../interpreter/interface.ts';
import type { Program } from '../../../interpreter/machine/program.ts';
import { outputPatchSizeOf } from '../../../interpreter/stages/tessellation.ts';
import { tessellationOf } from '../../../interpreter/stages/tessellator.ts';
import { BuiltIn, Decoration, Op, Scope, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { type Capture, Recorder, rowsOf, upTo } from './recorder.ts';

/** A shader that draws points must write their size. */
function setPointSize(recorder: Recorder, { outputs }: ShaderInterface): void {
  const float = recorder.numberType('f32');
  const slot = outputs.find(({ builtIn }) => builtIn === BuiltIn.PointSize);
  const variable = slot?.variable ?? recorder.listed(StorageClass.Output, float);
  if (!slot) recorder.decorate(variable, Decoration.BuiltIn, BuiltIn.PointSize);
  const indexes = (slot?.path ?? []).map((index) => recorder.constant(index));
  const pointer = recorder.chain(StorageClass.Output, float, variable, ...indexes);
  recorder.emit(Op.Store, 0, pointer, recorder.constant(1, 'f32'));
}

export function captureVertices(
  module: Module,
  shader: ShaderInterface,
  { vertexCount, firstVertex }: Pick<Inputs, 'vertexCount' | 'firstVertex'>,
): Capture {
  const recorder = new Recorder(module, shader, vertexCount);
  recorder.afterMain(() => {
    const index = recorder.builtIn(BuiltIn.VertexIndex, 'i32');
    recorder.record(shader.outputs, recorder.emit(Op.ISub, recorder.word, index, recorder.constant(firstVertex)));
    setPointSize(recorder, shader);
  });
  return recorder.finish((columns) => columns);
}

export function capturePatches(module: Module, shader: ShaderInterface, inputs: Inputs, program: Program): Capture {
  const [patches, size] = [primitiveCount(inputs), outputPatchSizeOf(program)];
  const recorder = new Recorder(module, shader, patches * size);
  const ofPatch = shader.outputs.filter(({ arrayLength }) => arrayLength === 0);
  recorder.requireOrderedMemory();
  recorder.afterMain(() => {
    const [execution, memory, semantics] = [Scope.Workgroup, Scope.Invocation, 0].map((one) => recorder.constant(one));
    recorder.emit(Op.ControlBarrier, 0, execution, memory, semantics);
    const [patch, vertex] = [BuiltIn.PrimitiveId, BuiltIn.InvocationId].map((name) => recorder.builtIn(name, 'i32'));
    const row = recorder.scaled(patch, size, vertex);
    recorder.record(ofPatch, row);
    recorder.record(
      shader.outputs.filter(({ arrayLength }) => arrayLength > 0),
      row,
      vertex,
    );
  });
  const firsts = upTo(patches).map((patch) => patch * size);
  return recorder.finish(
    (columns) =>
      new Map([...columns, ...ofPatch.map(({ name }) => [name, rowsOf(columns.get(name), firsts)] as const)]),
  );
}

/** The tessellator makes vertices in any order, so each is stored by where it lies on a grid. */
export function captureTessellation(
  module: Module,
  shader: ShaderInterface,
  inputs: Inputs,
  { entry }: Program,
): Capture {
  const { parts, points } = tessellationOf(entry);
  const [patches, side] = [primitiveCount(inputs), parts + 1];
  const recorder = new Recorder(module, shader, patches * side * side);
  recorder.afterMain(() => {
    const [float, point] = [recorder.numberType('f32'), recorder.builtIn(BuiltIn.TessCoord, 'f32', 3)];
    const [u, v] = [0, 1].map((axis): Id => {
      const coordinate = recorder.emit(Op.CompositeExtract, float, point, axis);
      const scaled = recorder.emit(Op.FMul, float, coordinate, recorder.constant(parts, 'f32'));
      return recorder.emit(
        Op.ConvertFToU,
        recorder.word,
        recorder.emit(Op.FAdd, float, scaled, recorder.constant(0.5, 'f32')),
      );
    });
    const patch = recorder.builtIn(BuiltIn.PrimitiveId, 'i32');
    recorder.record(shader.outputs, recorder.scaled(recorder.scaled(patch, side, v), side, u));
  });
  const rows = upTo(patches).flatMap((patch) => points.map(([u, v]) => (patch * side + v) * side + u));
  return recorder.finish((columns) => new Map([...columns].map(([name, column]) => [name, rowsOf(column, rows)])));
}
