// What differs between compute, fragment and vertex programs: how an invocation knows itself, and the stage's own inputs
// and outputs.
import { exact } from '../../interpreter/floats/reals.ts';
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Generation } from './generation.ts';
import type { Body } from './module/body.ts';
import type { Contents, Place } from './module/buffer.ts';
import { F32, I32, isPlain, rowOf, scalarOf, type Type, U32 } from './module/types.ts';
import { type Cells, isReal } from './values/cells.ts';
import { Value } from './values/value.ts';

const MODELS = { compute: ExecutionModel.GLCompute, fragment: ExecutionModel.Fragment, vertex: ExecutionModel.Vertex };
/** Every device has this many colour attachments. */
const MAX_LOCATIONS = 4;
const MAX_VERTEX_OUTPUTS = 12;
const VEC4 = rowOf(F32, 4);

const locationsOf = (type: Type): number =>
  isPlain(type) ? 1 : type.parts.reduce((sum, part) => sum + locationsOf(part), 0);

function numbersOf(cells: Cells, { signed }: Type): number[] {
  return cells.map((cell) => (isReal(cell) ? cell.value : Number(signed ? BigInt.asIntN(32, cell as bigint) : cell)));
}

/** How a varying changes across the framebuffer. */
type Slopes = Readonly<Record<'dx' | 'dy', readonly number[]>>;

export class Stage {
  /** How many workgroups the invocations are spread over. */
  readonly groups: number;
  private readonly rows = new Map<Body, Value>();
  private readonly builtIns = new Map<BuiltIn, Id>();
  private readonly supplied: { type: Type; contents: Contents; slopes: Slopes | undefined }[] = [];
  private rowAttribute: Id = 0;
  private outputs = 0;

  constructor(private readonly gen: Generation) {
    const { stage, invocations, families } = gen.policy;
    const maySpread = stage === 'compute' && invocations % 2 === 0 && families.invocations === 0;
    this.groups = maySpread && gen.choose.chance(0.2) ? 2 : 1;
  }

  /** The number of the invocation, which each function works out at its start. */
  row(): Value {
    const { body, invocations } = this.gen;
    let row = this.rows.get(body);
    if (row) return row;
    const knowledge = new Map(
      invocations.flatMap((points) => points.map((point, at) => [point, [BigInt(at)]] as const)),
    );
    const type = this.gen.policy.stage === 'vertex' ? I32 : U32;
    row = new Value(type, knowledge, () => body.atStart(() => this.writeRow()));
    this.rows.set(body, row);
    return row;
  }

  builtIn(builtIn: BuiltIn, type: Type, storage: StorageClass = StorageClass.Input): Id {
    const { writer } = this.gen;
    let variable = this.builtIns.get(builtIn);
    if (variable) return variable;
    variable = writer.variable(storage, type);
    writer.decorate(variable, Decoration.BuiltIn, builtIn);
    this.builtIns.set(builtIn, variable);
    return variable;
  }

  /** Whether an input can be an attribute, or else a flat varying, which is the same for all. */
  canSupply(type: Type, varies: boolean): boolean {
    const isRightStage = this.gen.policy.stage === (varies ? 'vertex' : 'fragment');
    return isRightStage && isPlain(type) && scalarOf(type).width === 32 && this.supplied.length < MAX_LOCATIONS;
  }

  /** A varying is flat unless it has slopes. */
  supply(type: Type, contents: Contents, slopes?: Slopes): Id {
    const { writer, policy } = this.gen;
    const variable = writer.variable(StorageClass.Input, type);
    writer.decorate(variable, Decoration.Location, this.supplied.push({ type, contents, slopes }) - 1);
    if (policy.stage === 'fragment' && !slopes) writer.decorate(variable, Decoration.Flat);
    return variable;
  }

  /** A new output at a location, if there is room. It is set at the start, so no path leaves it undefined. */
  output(type: Type): Place | undefined {
    const { writer, policy, main } = this.gen;
    const isVertex = policy.stage === 'vertex';
    const isColours = type.kind === 'array' && isPlain(type.parts[0]);
    const fits =
      type.leaves.every(({ width }) => width === 32) && !type.decorations && (isVertex || isColours || isPlain(type));
    const end = this.outputs + locationsOf(type);
    if (policy.stage === 'compute' || !fits || end > (isVertex ? MAX_VERTEX_OUTPUTS : MAX_LOCATIONS)) return undefined;
    const root = writer.variable(StorageClass.Output, type);
    writer.decorate(root, Decoration.Location, this.outputs);
    this.outputs = end;
    const start = writer.constant(
      type,
      type.leaves.map(({ kind }) => (kind === 'float' ? exact(75) : 75n)),
    );
    main.atStart(() => main.effect(Op.Store, [root, start]));
    return { root, storage: StorageClass.Output, path: [], type };
  }

  finish(): Uint32Array {
    const { writer, policy, main } = this.gen;
    const mode = (...words: number[]): void => writer.write(writer.modes, Op.ExecutionMode, [main.id, ...words]);
    if (policy.stage === 'compute') mode(ExecutionMode.LocalSize, policy.invocations / this.groups, 1, 1);
    if (policy.stage === 'fragment') mode(ExecutionMode.OriginUpperLeft);
    return writer.finish(MODELS[policy.stage], main.id);
  }

  /** Writes the outputs that the stage cannot do without. */
  begin(): void {
    const { writer, policy, main } = this.gen;
    // A pixel that is not killed must show it.
    if (policy.stage === 'fragment') this.output(VEC4);
    if (policy.stage !== 'vertex') return;
    for (const [builtIn, type] of [
      [BuiltIn.Position, VEC4],
      [BuiltIn.PointSize, F32],
    ] as const)
      main.effect(Op.Store, [this.builtIn(builtIn, type, StorageClass.Output), writer.splat(type, exact(1))]);
  }

  /** Its fields of an inputs file. */
  fieldsIn(set: number): Record<string, unknown> {
    const { stage, invocations } = this.gen.policy;
    if (stage === 'compute') return { workgroups: [this.groups, 1, 1] };
    const slots = this.supplied.map(({ type, contents, slopes }, location) => {
      const at = (row: number): number[] => numbersOf(contents(set, row), scalarOf(type));
      if (stage === 'vertex') return { location, values: Array.from({ length: invocations }, (_, row) => at(row)) };
      const level = type.leaves.map(() => 0);
      return { location, base: at(0), dx: level, dy: level, ...slopes };
    });
    return stage === 'vertex'
      ? { vertexCount: invocations, attributes: slots }
      : { framebuffer: [2, 2], varyings: slots };
  }

  private writeRow(): Id {
    const { body, writer, policy } = this.gen;
    const component = (builtIn: BuiltIn, type: Type, index: number): Id => {
      const place = { root: this.builtIn(builtIn, type), storage: StorageClass.Input, type: scalarOf(type) };
      return body.emit(Op.Load, place.type, [this.gen.pointerTo({ ...place, path: [writer.natural(index)] })]);
    };
    if (policy.stage === 'compute') return component(BuiltIn.GlobalInvocationId, rowOf(U32, 3), 0);
    if (policy.stage === 'vertex') {
      if (policy.environment.isOpenGl) this.rowAttribute ||= this.supply(I32, (_, row) => [BigInt(row)]);
      return body.emit(Op.Load, I32, [this.rowAttribute || this.builtIn(BuiltIn.VertexIndex, I32)]);
    }
    const [x, y] = [0, 1].map((axis) => body.emit(Op.ConvertFToU, U32, [component(BuiltIn.FragCoord, VEC4, axis)]));
    const row = body.emit(Op.IAdd, U32, [body.emit(Op.IAdd, U32, [x, y]), y]);
    // A device may run helper invocations outside the framebuffer, whose indices must be in range too.
    return body.emit(Op.BitwiseAnd, U32, [row, writer.natural(policy.invocations - 1)]);
  }
}
