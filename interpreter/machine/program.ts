import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { opcodeName } from '../../spirv/grammar.ts';
import { IdTable } from '../../spirv/id-table.ts';
import { type Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { pointeeOf } from '../../spirv/types.ts';
import type { Inputs } from '../inputs.ts';
import { compileOperation } from '../operations/compile.ts';
import { Environment, PLAIN_SCHEDULE, Place, type Schedule } from './environment.ts';
import { Halt, unsupported } from './halt.ts';
import { copyCells, fillCells, Lane } from './lane.ts';
import { type Layout, Layouts } from './layouts.ts';
import { flushingDoubt, UNDEFINED, viewOf } from './scalars.ts';
import { contentSlot, isOwnStorage } from './slots.ts';

const MAX_CELLS = 1 << 20;

export interface Settings {
  readonly specConstants?: Inputs['specConstants'];
  readonly schedule?: Schedule;
  /** Whether to work out how far rounding may move each float. Undefined values are tracked in any case. */
  readonly tracksRounding?: boolean;
  /** Whether a division by zero or a vector index out of range only gives an undefined value. */
  readonly allowsSpeculation?: boolean;
}

const literal = new DataView(new ArrayBuffer(8));

/** A module made ready for one run: its ids have cells, and its constants have values. */
export class Program {
  readonly layouts: Layouts;
  readonly environment: Environment;
  readonly tracksRounding: boolean;
  readonly allowsSpeculation: boolean;
  /** The constants and global variables, as every invocation finds them. They come first among its cells. */
  template: Lane;
  readonly globalCells: number;
  cells = 1;
  /** The last cells, where a value waits within one instruction. */
  scratchSlot = 0;
  private readonly slots = new IdTable<number>();

  constructor(
    readonly module: Module,
    private readonly settings: Settings = {},
  ) {
    if (!module.isShader) unsupported('a kernel');
    this.tracksRounding = settings.tracksRounding ?? false;
    this.allowsSpeculation = settings.allowsSpeculation ?? false;
    this.layouts = new Layouts(module, (constant) => this.constantOf(constant));
    this.environment = new Environment(this.layouts, settings.schedule ?? PLAIN_SCHEDULE, this.tracksRounding);
    this.template = new Lane(256, this.environment);
    for (let at = module.globals.first; at; at = at.next) if (at.typeId !== 0) this.declareGlobal(at);
    this.globalCells = this.cells;
  }

  /** Gives cells to the ids of every function. After this `cells` is final. */
  placeLocals(): void {
    for (const { header, blocks } of this.module.functions) {
      for (let at = header.first; at; at = at.next) if (at.typeId !== 0) this.place(at);
      for (const block of blocks) {
        if (block.isLoopHeader) this.slots.set(block.id, this.cells++);
        for (let at = block.first as Instruction | undefined; at; at = at.next) if (at.typeId !== 0) this.place(at);
      }
    }
    this.scratchSlot = this.cells;
    const copies = this.module.withOpcode(Op.CopyMemory);
    this.cells += copies.reduce((most, { operands }) => Math.max(most, this.pointeeOf(operands[0]).cells), 4);
  }

  /**
   * The first cell of a value. The content of a variable follows its pointer, and a spare copy follows an OpPhi. A
   * function's cells hold what it returns, and a loop header's counts its iterations.
   */
  slot(id: Id): number {
    return this.slots.get(id) ?? unsupported(`%${id} = ${opcodeName(this.module.opcodeOf(id))}`);
  }

  layoutOf(value: Id): Layout {
    return this.layouts.ofValue(this.module.typeOf(value));
  }

  pointeeOf(pointer: Id): Layout {
    return this.layouts.ofValue(pointeeOf(this.module, this.module.typeOf(pointer)));
  }

  /** The cell of a scalar constant, or one of a composite's. */
  constantOf(id: Id, cell = 0): number {
    if (this.module.definition(id)?.fn) unsupported('an operand that is no constant');
    return this.template.values[this.slot(id) + cell];
  }

  private place({ opcode, typeId, id, operands }: Instruction): number {
    const slot = this.cells;
    const { cells, isModelled } = this.layouts.ofValue(typeId);
    if (isModelled) this.slots.set(id, slot);
    this.cells += opcode === Op.Phi ? 2 * cells : cells;
    if (opcode === Op.Variable && isOwnStorage(operands[0])) this.cells += this.pointeeOf(id).cells;
    if (this.cells > MAX_CELLS) unsupported(`a shader with more than ${MAX_CELLS} scalars`);
    return slot;
  }

  private declareGlobal(global: Instruction): void {
    const slot = this.place(global);
    if (this.cells > this.template.values.length) {
      const larger = new Lane(2 * this.cells, this.environment);
      larger.values.set(this.template.values);
      larger.doubts.set(this.template.doubts);
      this.template = larger;
    }
    try {
      this.evaluate(global, slot);
    } catch (error) {
      // It matters only if the run gets to use it.
      if (!(error instanceof Halt)) throw error;
      if (error.kind === 'unsupported') this.slots.set(global.id, undefined);
      else fillCells(this.template, slot, this.cells - slot, UNDEFINED);
    }
  }

  private evaluate(global: Instruction, slot: number): void {
    const { opcode, typeId, id, operands } = global;
    const { template } = this;
    switch (opcode) {
      case Op.ConstantTrue:
      case Op.ConstantFalse:
      case Op.ConstantNull:
        template.values[slot] = Number(opcode === Op.ConstantTrue);
        break;
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
        template.values[slot] = Number(this.specialisationOf(id)?.some(Boolean) ?? opcode === Op.SpecConstantTrue);
        break;
      case Op.Constant:
      case Op.SpecConstant: {
        const { scalar } = this.layouts.ofValue(typeId);
        const given = opcode === Op.SpecConstant ? this.specialisationOf(id) : undefined;
        literal.setUint32(0, operands[0], true);
        literal.setUint32(4, operands[1] ?? 0, true);
        const value = scalar.read(given?.length === scalar.width / 8 ? viewOf(given) : literal, 0);
        template.values[slot] = value;
        if (scalar.isFloat) template.doubts[slot] = flushingDoubt(value, scalar.width);
        break;
      }
      case Op.Variable:
        this.initialise(global, slot);
        break;
      case Op.SpecConstantOp:
        compileOperation(this, new Instruction(operands[0], typeId, id, operands.slice(1)))?.(template);
        break;
      default:
        compileOperation(this, global)?.(template);
    }
  }

  /** Variables that the inputs fill stay unbound until they do. */
  private initialise({ id, operands: [storage, initialiser] }: Instruction, slot: number): void {
    const { template } = this;
    template.values[slot] = Place.Unbound;
    if (!isOwnStorage(storage)) return;
    const { cells, index } = this.pointeeOf(id);
    const content = contentSlot(slot);
    if (storage !== StorageClass.Input) template.values[slot] = Place.Own;
    template.values[slot + 1] = content;
    template.values[slot + 2] = index;
    if (initialiser) copyCells(template, this.slot(initialiser), content, cells);
    else if (storage !== StorageClass.UniformConstant) fillCells(template, content, cells, UNDEFINED);
  }

  private specialisationOf(constant: Id): Uint8Array | undefined {
    if (!this.settings.specConstants?.length) return undefined;
    const specId = decorationValue(this.module, constant, Decoration.SpecId);
    return this.settings.specConstants.find(({ id }) => id === specId)?.bytes;
  }
}
