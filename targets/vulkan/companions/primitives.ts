// The vertex, tessellation and fragment shaders that go with a shader under test.
import { BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { type JobShader, TRIANGLE_CORNERS } from '../job.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import { type Varying, VERTEX_BUILT_INS } from '../reflection/varyings.ts';
import type { PipelineStage } from '../stages.ts';
import { Companion, type Mode } from './companion.ts';

const { Input, Output } = StorageClass;
/** One of the two tessellation stages must choose from each list. The first is the default. */
const TESSELLATION_CHOICES = [
  [ExecutionMode.Triangles, ExecutionMode.Quads, ExecutionMode.Isolines],
  [ExecutionMode.SpacingEqual, ExecutionMode.SpacingFractionalEven, ExecutionMode.SpacingFractionalOdd],
  [ExecutionMode.VertexOrderCcw, ExecutionMode.VertexOrderCw],
];

/** Those that pass between shaders, and not from or to the fixed parts of a pipeline. */
export function linked(varyings: readonly Varying[]): Varying[] {
  return varyings.filter(({ slots }) =>
    slots.some(({ builtIn }) => builtIn === undefined || VERTEX_BUILT_INS.includes(builtIn)),
  );
}

/** The most vertices that a patch can have and still fit each of these. */
export function verticesIn(varyings: readonly Varying[]): number {
  const lengths = varyings.flatMap(({ length }) => length ?? []);
  return lengths.length > 0 ? Math.min(...lengths) : TRIANGLE_CORNERS;
}

/** What the shader under test leaves to the other tessellation stage. */
export function tessellationModes({ modes }: EntryShader, vertices: number): Mode[] {
  const choices = TESSELLATION_CHOICES.map((list): Mode => [list.find((mode) => modes.has(mode)) ?? list[0]]);
  const points: Mode[] = modes.has(ExecutionMode.PointMode) ? [[ExecutionMode.PointMode]] : [];
  return [...choices, ...points, [ExecutionMode.OutputVertices, vertices]];
}

function writePosition(companion: Companion): void {
  const position = companion.builtIn(Output, BuiltIn.Position, companion.numberType('f32', 4));
  companion.emit(Op.Store, 0, position, companion.nextValue('f32', 4));
}

/** It feeds the shader under test, unless a tessellation control shader comes between them. */
export function vertexCompanion(tested: EntryShader): JobShader<PipelineStage> {
  const companion = new Companion('vertex', tested);
  const fed = tested.stage === 'tessellation-evaluation' ? [] : linked(tested.inputs);
  return companion.finish([], () => {
    companion.readBuiltIn(BuiltIn.VertexIndex, 'i32');
    if (tested.stage === 'fragment') writePosition(companion);
    for (const varying of fed) companion.write(companion.mirror(varying, Output));
  });
}

export function writeLevels(companion: Companion, next: () => Id): void {
  for (const [builtIn, length] of [
    [BuiltIn.TessLevelOuter, 4],
    [BuiltIn.TessLevelInner, 2],
  ]) {
    const type = companion.arrayOf(companion.numberType('f32'), length);
    const levels = companion.builtIn(Output, builtIn, type);
    companion.decorate(levels, Decoration.Patch);
    const values = Array.from({ length }, next);
    companion.emit(Op.Store, 0, levels, companion.emit(Op.CompositeConstruct, type, ...values));
  }
}

export function controlCompanion(tested: EntryShader): JobShader<PipelineStage> {
  const companion = new Companion('tessellation-control', tested);
  const vertices = tested.modes.get(ExecutionMode.OutputVertices)?.[0] ?? verticesIn(tested.inputs);
  companion.requireCapability(Capability.Tessellation);
  return companion.finish(tessellationModes(tested, vertices), () => {
    companion.readBuiltIn(BuiltIn.PrimitiveId, 'i32');
    writeLevels(companion, () => companion.nextValue('f32'));
    // Every invocation writes the patch's outputs, so those get their values before the signal differs among them.
    const fed = linked(tested.inputs);
    for (const varying of fed.filter(({ isPatch }) => isPatch)) companion.write(companion.mirror(varying, Output));
    const vertex = companion.readBuiltIn(BuiltIn.InvocationId, 'i32');
    for (const varying of fed.filter(({ isPatch }) => !isPatch))
      companion.write(companion.mirror(varying, Output, vertices), vertex);
  });
}

export function evaluationCompanion(
  tested: EntryShader,
  vertices = tested.modes.get(ExecutionMode.OutputVertices)?.[0] ?? verticesIn(tested.outputs),
): JobShader<PipelineStage> {
  const companion = new Companion('tessellation-evaluation', tested);
  companion.requireCapability(Capability.Tessellation);
  return companion.finish(tessellationModes(tested, vertices), () => {
    companion.readBuiltIn(BuiltIn.TessCoord, 'f32', 3);
    for (const varying of linked(tested.outputs))
      companion.read(companion.mirror(varying, Input, varying.length && vertices));
    writePosition(companion);
  });
}

/** It writes one colour, at location 0. */
export function fragmentCompanion(
  tested: EntryShader,
  companion = new Companion('fragment', tested),
): JobShader<PipelineStage> {
  return companion.finish([[ExecutionMode.OriginUpperLeft]], () => {
    for (const varying of tested.outputs.filter(({ isBuiltIn }) => !isBuiltIn)) {
      const mirror = companion.mirror(varying, Input);
      if (varying.slots.some(({ type }) => type !== 'f32' && type !== 'f16'))
        companion.decorate(mirror.variable, Decoration.Flat);
      companion.read(mirror);
    }
    const colour = companion.listedVariable(Output, companion.numberType('f32', 4));
    companion.decorate(colour, Decoration.Location, 0);
    companion.emit(Op.Store, 0, colour, companion.nextValue('f32', 4));
  });
}
