// Values that come from outside: loaded ones and specialisation constants, and the files that supply them.
import { Capability, Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Generation } from './generation.ts';
import type { Buffer, Contents, Place } from './module/buffer.ts';
import { cellOfPart, F32, isPlain, isScalar, rowOf, scalarOf, shapedLike, type Type, U32 } from './module/types.ts';
import { type Cells, isReal, wordsOfCell } from './values/cells.ts';
import { type Point, Value } from './values/value.ts';

/** Every device has 128 bytes of push constants. A member of `MAX_PUSHED_CELLS` still fits after this many. */
const PUSH_CONSTANTS_FULL = 64;
const MAX_PUSHED_CELLS = 4;

export class Inputs {
  private readonly own: Buffer;
  private readonly shared: Buffer;
  private readonly pushed: Buffer | undefined;
  /** A buffer that is reached by its address, the one that holds the address, and the pointer. */
  private addressed: { buffer: Buffer; holder: Buffer; pointer: Id } | undefined;
  /** What each specialisation constant is in each set. The first set keeps the defaults. */
  private readonly specialised: { type: Type; cells: Cells }[] = [];

  constructor(private readonly gen: Generation) {
    const { choose, policy } = gen;
    this.own = gen.buffer({ kind: 'storage', rows: policy.invocations, isReadOnly: true });
    this.shared = gen.buffer({ kind: choose.chance(0.7) ? 'uniform' : 'storage', rows: 1, isReadOnly: true });
    const pushes = !policy.environment.isOpenGl && choose.chance(0.3);
    this.pushed = pushes ? gen.buffer({ kind: 'push', rows: 1, isReadOnly: true }) : undefined;
  }

  /** A value from memory, which `draw` fills for each input set, and for each invocation if it `varies`. */
  loaded(type: Type, varies: boolean, draw: (point: Point) => Cells): Value {
    const { sets, invocations } = this.gen;
    const points: readonly (readonly Point[])[] = varies ? invocations : sets.map((set) => [set]);
    const knowledge = new Map(points.flat().map((point) => [point, draw(point)]));
    const contents: Contents = (set, row) => knowledge.get(points[set][varies ? row : 0]) as Cells;
    return new Value(type, knowledge, () => this.load(type, varies, contents));
  }

  /** A new member of a read-only buffer. */
  place(type: Type, varies: boolean, contents: Contents): Place {
    const { pushed } = this;
    if (varies || type.leaves.some(({ width }) => width < 32)) return this.own.add(type, contents);
    const isSmall = type.leaves.length <= MAX_PUSHED_CELLS && type.leaves.every(({ width }) => width === 32);
    const mayPush = pushed && isSmall && isPlain(type) && pushed.size < PUSH_CONSTANTS_FULL;
    return (mayPush ? pushed : this.shared).add(type, contents);
  }

  /** A new member of a buffer that only the entry point reaches, through a physical pointer. */
  addressedPlace(type: Type, contents: Contents): Place {
    const { gen } = this;
    const { writer, main, policy } = gen;
    const buffer =
      this.addressed?.buffer ?? gen.buffer({ kind: 'addressed', rows: policy.invocations, isReadOnly: false });
    const place = buffer.add(type, contents);
    if (!this.addressed) {
      writer.require(Capability.PhysicalStorageBufferAddresses);
      const holder = gen.buffer({ kind: 'uniform', rows: 1, isReadOnly: true, isTight: true });
      const address = holder.add(rowOf(U32, 2));
      const load = (): Id => main.emit(Op.Load, address.type, [gen.pointerTo(address)]);
      this.addressed = { buffer, holder, pointer: main.atStart(() => main.emit(Op.Bitcast, buffer.root, [load()])) };
    }
    return { ...place, root: this.addressed.pointer };
  }

  specialisationConstant(type: Type, draw: () => Cells): Value {
    const knowledge = new Map(this.gen.sets.map((set) => [set, draw()]));
    return new Value(type, knowledge, () => this.specialise(type, [...knowledge.values()]), 'specialised');
  }

  /** The text of a complete inputs file, once the buffers are finished. */
  fileFor(set: number): string {
    const { policy, stage, buffers } = this.gen;
    const used = buffers.filter(({ isUsed }) => isUsed);
    const memoryOf = (buffer: Buffer): { size: number; data: unknown[] } => {
      const words = buffer.wordsIn(set);
      const addresses = buffer === this.addressed?.holder ? [{ offset: 0, address: 0 }] : [];
      return { size: 4 * words.length, data: [{ offset: 0, u32: words }, ...addresses] };
    };
    const fields = {
      version: 1,
      stage: policy.stage,
      entryPoint: 'main',
      ...stage.fieldsIn(set),
      pushConstants: this.pushed?.isUsed ? { data: memoryOf(this.pushed).data } : [],
      specConstants: (set === 0 ? [] : this.specialised).map(({ type, cells }, id) => {
        const cell = cells[set];
        if (isReal(cell)) return { id, value: cell.value };
        const whole = type.signed ? BigInt.asIntN(type.width, cell as bigint) : cell;
        return { id, value: type.kind === 'bool' ? cell === 1n : type.width > 32 ? String(whole) : Number(whole) };
      }),
      buffers: used
        .filter(({ settings: { kind } }) => kind === 'storage' || kind === 'uniform')
        .map((buffer) => ({ set: 0, binding: buffer.settings.binding, ...memoryOf(buffer) })),
      addressed: this.addressed ? [memoryOf(this.addressed.buffer)] : [],
    };
    const lines = Object.entries(fields)
      .filter(([, value]) => !Array.isArray(value) || value.length > 0)
      .map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`);
    return `{\n${lines.join(',\n')}\n}\n`;
  }

  private load(type: Type, varies: boolean, contents: Contents): Id {
    const { gen } = this;
    const { body, writer, stage, choose } = gen;
    if (stage.canSupply(type, varies) && choose.chance(0.3))
      return body.emit(Op.Load, type, [stage.supply(type, contents)]);
    if (gen.results.canStore(type) && (isPlain(type) || type.kind === 'matrix'))
      return body.emit(Op.Load, type, [gen.pointerTo(this.place(type, varies, contents))]);
    if (!isPlain(type)) {
      const parts = type.parts.map((part, at) => {
        const first = cellOfPart(type, at);
        return this.load(part, varies, (set, row) => contents(set, row).slice(first, first + part.leaves.length));
      });
      return body.emit(Op.CompositeConstruct, type, parts);
    }
    const { kind, signed } = scalarOf(type);
    const carrier = shapedLike(type, kind === 'float' ? F32 : U32);
    const carried = this.load(carrier, varies, contents);
    if (kind === 'bool') return body.emit(Op.INotEqual, type, [carried, writer.splat(carrier, 0n)]);
    return body.emit(kind === 'float' ? Op.FConvert : signed ? Op.SConvert : Op.UConvert, type, [carried]);
  }

  private specialise(type: Type, bySet: readonly Cells[]): Id {
    const { writer } = this.gen;
    const typeId = writer.typeId(type);
    if (!isScalar(type)) {
      const parts = type.parts.map((part, at) => {
        const first = cellOfPart(type, at);
        const own = bySet.map((cells) => cells.slice(first, first + part.leaves.length));
        const isFixed = own.every((cells) => cells.every((cell, index) => cell === own[0][index]));
        return isFixed ? writer.constant(part, own[0]) : this.specialise(part, own);
      });
      return writer.declare(Op.SpecConstantComposite, typeId, parts);
    }
    const cells = bySet.map(([cell]) => cell);
    const id =
      type.kind === 'bool'
        ? writer.declare(cells[0] ? Op.SpecConstantTrue : Op.SpecConstantFalse, typeId, [])
        : writer.declare(Op.SpecConstant, typeId, wordsOfCell(cells[0], type));
    writer.decorate(id, Decoration.SpecId, this.specialised.push({ type, cells }) - 1);
    return id;
  }
}
