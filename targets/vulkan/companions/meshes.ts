// The task and mesh shaders that go with a shader under test.
import { handsOnPayload } from '../../../interpreter/stages/meshes.ts';
import { BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { JobShader } from '../job.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import { slotsIn, type Varying } from '../reflection/varyings.ts';
import type { PipelineStage } from '../stages.ts';
import { Companion, type Mode } from './companion.ts';
import { linked } from './primitives.ts';

const { Output, TaskPayloadWorkgroupEXT } = StorageClass;
const ONE_INVOCATION: Mode = [ExecutionMode.LocalSize, 1, 1, 1];
const CORNERS = [0, 1, 2];

/** For any stage of a mesh pipeline. */
export function meshPipelineCompanion(stage: PipelineStage, tested: EntryShader): Companion {
  const companion = new Companion(stage, tested, 4);
  companion.requireCapability(Capability.MeshShadingEXT);
  companion.requireExtension('SPV_EXT_mesh_shader');
  return companion;
}

export function taskCompanion(tested: EntryShader, payload: Varying): JobShader<PipelineStage> {
  const companion = meshPipelineCompanion('task', tested);
  return companion.finish([ONE_INVOCATION], () => {
    companion.readBuiltIn(BuiltIn.WorkgroupId, 'u32', 3);
    const mirror = companion.mirror(payload, TaskPayloadWorkgroupEXT);
    companion.write(mirror);
    const one = companion.constant(1);
    companion.emit(Op.EmitMeshTasksEXT, 0, one, one, one, mirror.variable);
  });
}

/** One triangle, after a task shader or before a fragment shader. */
export function meshCompanion(tested: EntryShader): JobShader<PipelineStage> {
  const companion = meshPipelineCompanion('mesh', tested);
  const inputs = tested.stage === 'fragment' ? tested.inputs : [];
  const modes: Mode[] = [
    ONE_INVOCATION,
    [ExecutionMode.OutputVertices, CORNERS.length],
    [ExecutionMode.OutputPrimitivesEXT, 1],
    [ExecutionMode.OutputTrianglesEXT],
  ];
  const writeBuiltIn = (builtIn: BuiltIn, values: readonly number[]): number => {
    const type = companion.module.typeOf(values[0]);
    const variable = companion.builtIn(Output, builtIn, companion.arrayOf(type, values.length));
    for (const [row, value] of values.entries())
      companion.emit(Op.Store, 0, companion.chain(Output, type, variable, companion.constant(row)), value);
    return variable;
  };
  return companion.finish(modes, () => {
    companion.readBuiltIn(BuiltIn.WorkgroupId, 'u32', 3);
    if (tested.payload && handsOnPayload(tested.module))
      companion.read(companion.mirror(tested.payload, TaskPayloadWorkgroupEXT));
    companion.emit(Op.SetMeshOutputsEXT, 0, companion.constant(CORNERS.length), companion.constant(1));
    const rows = CORNERS.map((corner) => companion.constant(corner));
    const triangle = companion.declare(Op.ConstantComposite, companion.numberType('u32', 3), ...rows);
    writeBuiltIn(BuiltIn.PrimitiveTriangleIndicesEXT, [triangle]);
    writeBuiltIn(
      BuiltIn.Position,
      rows.map(() => companion.nextValue('f32', 4)),
    );
    if (slotsIn(inputs).some(({ builtIn }) => builtIn === BuiltIn.PrimitiveId))
      companion.decorate(writeBuiltIn(BuiltIn.PrimitiveId, [companion.nextValue('i32')]), Decoration.PerPrimitiveEXT);
    for (const varying of linked(inputs)) {
      const written = varying.isPerPrimitive ? rows.slice(0, 1) : rows;
      const mirror = companion.mirror(varying, Output, written.length);
      for (const row of written) companion.write(mirror, row);
    }
  });
}
