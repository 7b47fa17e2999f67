// One function as it is written: its blocks, the points at which each may run, and its registers in SSA form.
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { type Cells, UNKNOWN } from '../values/cells.ts';
import { ancestorOf, ancestorsOf, type Knowledge, NO_KNOWLEDGE, type Point, Value } from '../values/value.ts';
import type { Type } from './types.ts';
import type { Writer } from './writer.ts';

/** A mutable local. Without a variable it lives in phis. */
export interface Register {
  readonly type: Type;
  readonly variable: Id | undefined;
}

interface Edge {
  readonly from: Id;
  readonly points: Point[];
  readonly registers: ReadonlyMap<Register, Value>;
}

/** A block, which can be branched to before it is written. */
export interface Label {
  readonly id: Id;
  /** That of its points. */
  readonly depth: number;
  /** The values that were at hand where it was made, which must dominate it. */
  readonly pool: readonly Value[];
  readonly edges: Edge[];
  /** The operands of each, by the register that it is for. */
  readonly phis: Map<Register, number[]>;
  readonly code: number[];
}

/** What all the edges agree on, for each point that they lead to. */
function agreement(register: Register, { edges, depth }: Label): Knowledge {
  const knowledge = new Map<Point, Cells>();
  for (const { points, registers } of edges) {
    const value = registers.get(register) as Value;
    for (const point of points) {
      const [target, cells] = [ancestorOf(point, depth), value.at(point)];
      const earlier = knowledge.get(target);
      knowledge.set(target, earlier?.map((cell, at) => (cell === cells[at] ? cell : UNKNOWN)) ?? cells);
    }
  }
  return knowledge;
}

export class Body {
  readonly id: Id;
  /** Values that dominate the place of writing. */
  pool: Value[] = [];
  registers = new Map<Register, Value>();
  private block: Label | undefined;
  private code: number[];
  private readonly blocks: Label[] = [];
  private readonly parameters: (readonly [type: Id, id: Id])[] = [];
  private readonly variables: number[] = [];
  private readonly prologue: number[] = [];

  constructor(
    private readonly writer: Writer,
    public points: readonly Point[],
    public depth: number,
    readonly result: Type | undefined,
  ) {
    this.id = writer.fresh();
    this.block = this.label();
    this.code = this.block.code;
    this.blocks.push(this.block);
  }

  /** False after a terminator, until the next block is entered. */
  get isOpen(): boolean {
    return this.block !== undefined;
  }

  parameter(typeId: Id): Id {
    const id = this.writer.fresh();
    this.parameters.push([typeId, id]);
    return id;
  }

  variable(type: Type, initialiser?: Id): Id {
    const { writer } = this;
    const [id, storage] = [writer.fresh(), StorageClass.Function];
    const operands = [writer.pointerType(storage, type), id, storage];
    writer.write(this.variables, Op.Variable, initialiser ? [...operands, initialiser] : operands);
    return id;
  }

  /** Void where there is no type. */
  emit(opcode: Op, type: Type | Id | undefined, operands: readonly number[]): Id {
    const { writer } = this;
    const typeId = typeof type === 'number' ? type : writer.typeId(type);
    const id = writer.fresh();
    writer.write(this.code, opcode, [typeId, id, ...operands]);
    return id;
  }

  /** An instruction with no result. */
  effect(opcode: Op, operands: readonly number[]): void {
    this.writer.write(this.code, opcode, operands);
  }

  /** What `work` writes goes to the start of the function. */
  atStart<T>(work: () => T): T {
    const { code } = this;
    this.code = this.prologue;
    const result = work();
    this.code = code;
    return result;
  }

  read(register: Register): Value {
    const { type, variable } = register;
    const value = this.registers.get(register) as Value;
    return variable ? new Value(type, value.knowledge, () => this.emit(Op.Load, type, [variable])) : value;
  }

  write(register: Register, value: Value): void {
    if (register.variable) this.effect(Op.Store, [register.variable, value.id]);
    this.registers.set(register, value.written());
  }

  label(): Label {
    const { depth, pool } = this;
    return { id: this.writer.fresh(), depth, pool: pool.slice(), edges: [], phis: new Map(), code: [] };
  }

  /** Ends the block. Each target comes with the points that may go there. */
  terminate(opcode: Op, operands: readonly number[], targets: readonly (readonly [Label, readonly Point[]])[]): void {
    const from = (this.block as Label).id;
    for (const [{ edges }, points] of targets) {
      const twin = edges.find((edge) => edge.from === from);
      if (twin) twin.points.push(...points);
      else edges.push({ from, points: points.slice(), registers: new Map(this.registers) });
    }
    this.effect(opcode, operands);
    this.block = undefined;
  }

  /** Does nothing where the block has ended. */
  jump(target: Label): void {
    if (this.block) this.terminate(Op.Branch, [target.id], [[target, this.points]]);
  }

  /** The condition must have been written, if a merge instruction comes between. */
  branch(condition: Value, ifTrue: Label, ifFalse: Label): void {
    const unless = (cell: bigint): Point[] => this.points.filter((point) => condition.at(point)[0] !== cell);
    this.terminate(
      Op.BranchConditional,
      [condition.id, ifTrue.id, ifFalse.id],
      [
        [ifTrue, unless(0n)],
        [ifFalse, unless(1n)],
      ],
    );
  }

  /** Goes on in a block whose edges are all there. With none it is unreachable, and ends at once. */
  enter(label: Label, hasIdlePhis = false): void {
    const { edges, depth } = label;
    this.begin(label);
    if (edges.length === 0) {
      this.terminate(Op.Unreachable, [], []);
      return;
    }
    for (const [register, first] of edges[0].registers) {
      const values = edges.map(({ registers }) => registers.get(register));
      if (values.includes(undefined)) continue;
      const isSame = values.every((value) => value === first);
      if (isSame && !hasIdlePhis && first.depth <= depth) this.registers.set(register, first);
      else {
        const id = register.variable || (isSame && !hasIdlePhis) ? first.id : this.phi(label, register);
        this.registers.set(register, new Value(register.type, agreement(register, label), id));
      }
    }
  }

  /** A continue target that nothing reaches still needs its back edge, with something for the header's phis. */
  enterUnreached(label: Label, registers: ReadonlyMap<Register, Value>): void {
    this.begin(label);
    this.registers = new Map(registers);
  }

  /** Goes on in a loop's header, which has one point for each iteration. Only the registers in `carried` may change. */
  enterLoop(header: Label, points: readonly Point[], carried: ReadonlyMap<Register, Knowledge | undefined>): void {
    this.enter(header);
    this.points = points;
    this.depth++;
    for (const [register, knowledge = NO_KNOWLEDGE] of carried) {
      const id = register.variable ?? this.phi(header, register);
      this.registers.set(register, new Value(register.type, knowledge, id));
    }
  }

  /** Once its back edge is there. */
  closeLoop({ phis, edges: [, back] }: Label): void {
    for (const [register, operands] of phis) operands.push((back.registers.get(register) as Value).id, back.from);
  }

  /** With `reversesPhis`, each phi lists its edges from the last to the first. */
  finish(control: number, reversesPhis: boolean): void {
    const { writer, parameters } = this;
    const { functions } = writer;
    const result = writer.typeId(this.result);
    const type = writer.declareOnce(Op.TypeFunction, 0, [result, ...parameters.map(([typeId]) => typeId)]);
    writer.write(functions, Op.Function, [result, this.id, control, type]);
    for (const parameter of parameters) writer.write(functions, Op.FunctionParameter, parameter);
    for (const block of this.blocks) {
      writer.write(functions, Op.Label, [block.id]);
      if (block === this.blocks[0]) functions.push(...this.variables, ...this.prologue);
      for (const [typeId, id, ...pairs] of block.phis.values()) {
        const ordered = reversesPhis ? pairs.map((_, at) => pairs[(pairs.length - 1 - at) ^ 1]) : pairs;
        writer.write(functions, Op.Phi, [typeId, id, ...ordered]);
      }
      functions.push(...block.code);
    }
    writer.write(functions, Op.FunctionEnd, []);
  }

  private begin(label: Label): void {
    this.blocks.push(label);
    this.block = label;
    this.code = label.code;
    this.depth = label.depth;
    this.pool = label.pool.slice();
    this.points = ancestorsOf(
      label.edges.flatMap(({ points }) => points),
      label.depth,
    );
    this.registers = new Map();
  }

  private phi({ edges, phis }: Label, register: Register): Id {
    const id = this.writer.fresh();
    const pairs = edges.flatMap(({ registers, from }) => [(registers.get(register) as Value).id, from]);
    phis.set(register, [this.writer.typeId(register.type), id, ...pairs]);
    return id;
  }
}
