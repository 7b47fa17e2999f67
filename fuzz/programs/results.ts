// Brings values to outputs. Each gets a slot of its own, so that one wrong value is seen and located.
import { exact } from '../../interpreter/floats/reals.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Generation } from './generation.ts';
import type { Buffer, Place } from './module/buffer.ts';
import {
  cellOfPart,
  F32,
  I32,
  isAggregate,
  isPlain,
  isScalar,
  rowOf,
  scalarOf,
  shapedLike,
  type Type,
  U32,
} from './module/types.ts';
import { type Cells, HOLE } from './values/cells.ts';
import { opaque, type Value } from './values/value.ts';

/** Odd, so that no difference in what came before is lost. */
export const HASH_FACTOR = 31n;

export class Results {
  readonly buffer: Buffer;
  /** Private variables that sum up the values of repeated code, and the slots that they go to at the end. */
  private readonly sums: { variable: Id; slot: Place }[] = [];
  /** Vertices and fragments may run twice, so only a compute shader may update a buffer. */
  private readonly sumsInBuffer: boolean;

  constructor(private readonly gen: Generation) {
    const rows = gen.policy.invocations;
    this.buffer = gen.buffer({
      kind: 'storage',
      rows,
      isReadOnly: false,
      isUnsized: rows > 1 && gen.choose.chance(0.3),
    });
    this.sumsInBuffer = gen.policy.stage === 'compute' && gen.choose.chance(0.6);
  }

  canStore({ leaves }: Type): boolean {
    return leaves.every(({ width }) => width >= 32 || this.gen.policy.storedWidths.includes(width));
  }

  /** Whether the whole of an array or struct can be stored at once. */
  canCopy(type: Type): boolean {
    const { writer, policy, scope } = this.gen;
    return writer.minor >= 4 && !scope.repeats && this.canStore(type) && policy.allows('OpCopyLogical');
  }

  observe(value: Value): void {
    this.observeCells(value.type, value.id, value.sample);
  }

  /** Scalars of one type share a vector, which takes fewer instructions. Each still has a number of its own. */
  observeAll(values: readonly Value[]): void {
    const { body } = this.gen;
    for (const type of new Set(values.map((value) => value.type))) {
      const alike = values.filter((value) => value.type === type);
      while (alike.length > 0) {
        const ids = isScalar(type) && alike.length > 1 ? alike.splice(0, 4).map(({ id }) => id) : undefined;
        const vector = ids && rowOf(type, ids.length);
        if (vector) this.observe(opaque(vector, body.emit(Op.CompositeConstruct, vector, ids)));
        else this.observe(alike.pop() as Value);
      }
    }
  }

  /** Before the entry point returns. */
  flush(): void {
    const { gen } = this;
    for (const { variable, slot } of this.sums)
      gen.body.effect(Op.Store, [gen.pointerTo(slot), gen.body.emit(Op.Load, slot.type, [variable])]);
  }

  private observeCells(type: Type, id: Id, cells: Cells): void {
    const { body, scope } = this.gen;
    const isWhole = !cells.includes(HOLE);
    if (isWhole && isPlain(type)) {
      const stored = this.canStore(type) ? ([type, id] as const) : this.widened(type, id);
      if (scope.repeats) this.sum(...stored);
      else this.store(...stored);
    } else if (isWhole && (isAggregate(type) ? this.canCopy(type) : !scope.repeats && this.canStore(type))) {
      this.store(type, id);
    } else {
      for (const [at, part] of type.parts.entries()) {
        const own = cells.slice(cellOfPart(type, at), cellOfPart(type, at + 1));
        if (own.some((cell) => cell !== HOLE))
          this.observeCells(part, body.emit(Op.CompositeExtract, part, [id, at]), own);
      }
    }
  }

  private widened(type: Type, id: Id): [Type, Id] {
    const { body, writer } = this.gen;
    const { kind, signed } = scalarOf(type);
    const wide = shapedLike(type, kind === 'float' ? F32 : signed ? I32 : U32);
    if (kind === 'bool')
      return [wide, body.emit(Op.Select, wide, [id, writer.splat(wide, 1n), writer.splat(wide, 0n)])];
    return [wide, body.emit(kind === 'float' ? Op.FConvert : signed ? Op.SConvert : Op.UConvert, wide, [id])];
  }

  private store(type: Type, id: Id): void {
    const { gen } = this;
    const { body, stage, choose } = gen;
    const slot = (choose.chance(0.2) && stage.output(type)) || this.buffer.add(type);
    body.effect(Op.Store, [gen.pointerTo(slot), slot.type === type ? id : body.emit(Op.CopyLogical, slot.type, [id])]);
  }

  private sum(type: Type, id: Id): void {
    const { gen } = this;
    const { body, writer } = gen;
    const isFloat = scalarOf(type).kind === 'float';
    const start = isFloat ? exact(0) : 1n;
    const slot = this.buffer.add(type, () => type.leaves.map(() => start));
    const pointer = this.sumsInBuffer
      ? gen.pointerTo(slot)
      : writer.variable(StorageClass.Private, type, writer.splat(type, start));
    if (!this.sumsInBuffer) this.sums.push({ variable: pointer, slot });
    const before = body.emit(Op.Load, type, [pointer]);
    const scaled = isFloat ? before : body.emit(Op.IMul, type, [before, writer.splat(type, HASH_FACTOR)]);
    body.effect(Op.Store, [pointer, body.emit(isFloat ? Op.FAdd : Op.IAdd, type, [scaled, id])]);
  }
}
