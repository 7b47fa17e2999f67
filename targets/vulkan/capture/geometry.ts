// Capturing each vertex as a geometry shader emits it.
import { type Inputs, primitiveCount } from '../../../interpreter/inputs.ts';
import type { ShaderInterface } from '../../../interpreter/interface.ts';
import type { Program } from '../../../interpreter/machine/program.ts';
import { type Outputs, Tally } from '../../../interpreter/outputs.ts';
import { modeOf } from '../../../interpreter/reflection/entry-point.ts';
import { instancesOf, shortestStripOf } from '../../../interpreter/stages/geometry.ts';
import { BuiltIn, Decoration, ExecutionMode, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { type Capture, columnOf, Recorder, rowsOf, upTo, wordsIn } from './recorder.ts';

/** For each vertex: its stream, and how many strips of that stream came before its own. */
export const EMISSIONS = 'emissions';
/** In the first row of each invocation: how many vertices it emitted, and which corner it was given first. */
export const INVOCATIONS = 'invocations';

/** The location of one more input, which numbers the corners of each primitive. */
export function cornerLocationOf({ inputs }: ShaderInterface): number {
  return Math.max(-1, ...inputs.map(({ location }) => location)) + 1;
}

function arranged(columns: Outputs, most: number, shortest: number): Outputs | string {
  const emissions = wordsIn(columns.get(EMISSIONS));
  const invocations = wordsIn(columns.get(INVOCATIONS)).filter((_, row) => row % most === 0);
  if (invocations.some(([, corner]) => corner !== 0))
    return 'the device starts a triangle at another corner than the interpreter, as it may';
  const kept = invocations.map(([count], invocation) => {
    const own = upTo(Math.min(count, most)).map((at) => invocation * most + at);
    const vertices = own.flatMap((row) => {
      const strip = shortest === 1 ? [row] : own.filter((other) => `${emissions[other]}` === `${emissions[row]}`);
      return strip.length < shortest ? [] : { row, stream: emissions[row][0], place: strip.indexOf(row) };
    });
    return vertices.sort((a, b) => a.stream - b.stream);
  });
  const rows = kept.flat().map(({ row }) => row);
  const outputs = [...columns].filter(([name]) => name !== EMISSIONS && name !== INVOCATIONS);
  return new Map([
    [Tally.Vertices, columnOf(kept.map(({ length }) => [length]))],
    [Tally.Strips, columnOf(kept.flat().map(({ stream, place }) => [stream, place]))],
    ...outputs.map(([name, column]) => [name, rowsOf(column, rows)] as const),
  ]);
}

export function captureGeometry(module: Module, shader: ShaderInterface, inputs: Inputs, program: Program): Capture {
  const { entry } = program;
  const [instances, most] = [instancesOf(entry), modeOf(entry, ExecutionMode.OutputVertices)?.[0] || 1];
  const recorder = new Recorder(module, shader, primitiveCount(inputs) * instances * most, [EMISSIONS, INVOCATIONS]);
  const { word } = recorder;
  const counters = new Map<number | 'vertices', Id>();
  const count = (key: number | 'vertices', step: number): Id => {
    const counter = counters.get(key) ?? recorder.listed(StorageClass.Private, word, recorder.constant(0));
    counters.set(key, counter);
    const before = recorder.emit(Op.Load, word, counter);
    if (step > 0) recorder.emit(Op.Store, 0, counter, recorder.emit(Op.IAdd, word, before, recorder.constant(step)));
    return before;
  };
  const rowAt = (offset: Id): Id => {
    const [primitive, instance] = [BuiltIn.PrimitiveId, BuiltIn.InvocationId].map((name) =>
      recorder.builtIn(name, 'i32'),
    );
    return recorder.scaled(recorder.scaled(primitive, instances, instance), most, offset);
  };
  const streamOf = ({ operands }: Instruction): number => (operands.length > 0 ? program.constantOf(operands[0]) : 0);
  const recording = new Map<number, Id>();
  for (const at of [Op.EmitVertex, Op.EmitStreamVertex].flatMap((opcode) => module.withOpcode(opcode))) {
    const stream = streamOf(at);
    const procedure =
      recording.get(stream) ??
      recorder.procedure(() => {
        const row = rowAt(count('vertices', 1));
        recorder.storeWords(EMISSIONS, row, [recorder.constant(stream), count(stream, 0)]);
        recorder.record(shader.outputs, row);
      });
    recording.set(stream, procedure);
    recorder.before(at, () => recorder.emit(Op.FunctionCall, recorder.type(Op.TypeVoid), procedure));
  }
  for (const at of [Op.EndPrimitive, Op.EndStreamPrimitive].flatMap((opcode) => module.withOpcode(opcode)))
    recorder.before(at, () => count(streamOf(at), 1));
  recorder.afterMain(() => {
    const words = [count('vertices', 0)];
    if (entry.kind.mayTurnPrimitives?.(entry)) {
      const corners = recorder.listed(StorageClass.Input, recorder.arrayOf(word, inputs.primitiveSize));
      recorder.decorate(corners, Decoration.Location, cornerLocationOf(shader));
      words.push(recorder.emit(Op.Load, word, recorder.chain(StorageClass.Input, word, corners, recorder.constant(0))));
    }
    recorder.storeWords(INVOCATIONS, rowAt(recorder.constant(0)), words);
  });
  return recorder.finish((columns) => arranged(columns, most, shortestStripOf(entry)));
}
