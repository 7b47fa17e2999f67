import type { Block } from '../../spirv/block.ts';
import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { opcodeName } from '../../spirv/grammar.ts';
import { IdTable } from '../../spirv/id-table.ts';
import { type Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { pointeeOf } from '../../spirv/types.ts';
import { FloatControls } from '../floats/controls.ts';
import { Reals } from '../floats/reals.ts';
import type { Inputs } from '../inputs.ts';
import { compileOperation, isCollective } from '../operations/compile.ts';
import { contentTypeOf } from '../reflection/descriptors.ts';
import { type EntryPoint, workgroupSizeOf } from '../reflection/entry-point.ts';
import { directionOf, isCaptured, type PlacedSlot, stageSlotsOf } from '../reflection/stage-slots.ts';
import { type Fork, forkAt } from './detours.ts';
import { Environment, Place } from './environment.ts';
import { Halt, unsupported } from './halt.ts';
import { copyCells, fillCells, Lane, type Registers } from './lane.ts';
import { type Layout, Layouts } from './layouts.ts';
import { UNDEFINED, viewOf } from './scalars.ts';
import { contentSlot, isOwnStorage } from './slots.ts';
import { WideIntegers } from './wide-integers.ts';

const MAX_CELLS = 1 << 20;

export interface ProgramSettings {
  readonly specConstants?: Inputs['specConstants'] | undefined;
  /** Whether to work out how far another implementation may stray. Undefined values are tracked in any case. */
  readonly tracksRounding?: boolean | undefined;
  /** Whether a remainder with a negative operand is left open, as on a device without maintenance8. */
  readonly opensRemainders?: boolean | undefined;
}

const literal = new DataView(new ArrayBuffer(8));

/** One entry point, specialised: its ids have cells, and its constants have values. It holds nothing of any run. */
export class Program {
  readonly module: Module;
  readonly layouts: Layouts;
  readonly floatControls: FloatControls;
  readonly tracksRounding: boolean;
  readonly opensRemainders: boolean;
  readonly hasVulkanMemoryModel: boolean;
  /** The bits of `Trait` that evaluating its constants has set. */
  readonly traits: number = 0;
  /** Its constants come first there, and a run adds its own after them. */
  readonly wide: WideIntegers = new WideIntegers();
  readonly wideConstants: number;
  readonly globalVariables: Instruction[] = [];
  /** The constants and global variables come first among an invocation's cells. */
  readonly globalCells: number = 0;
  readonly workgroupSize: readonly [number, number, number];
  readonly inputSlots: readonly PlacedSlot[];
  readonly outputSlots: readonly PlacedSlot[];
  /** The outputs that a driver's run can show. */
  readonly capturedSlots: readonly PlacedSlot[];
  cells = 1;
  /** The last cells, where a value waits within one instruction. */
  scratchSlot = 0;
  private template: Lane;
  private readonly slots = new IdTable<number>();
  private readonly forks = new Map<Block, Fork>();

  constructor(
    readonly entry: EntryPoint,
    private readonly settings: ProgramSettings = {},
  ) {
    const { module } = entry.fn;
    this.module = module;
    this.tracksRounding = settings.tracksRounding ?? false;
    this.opensRemainders = settings.opensRemainders ?? false;
    this.hasVulkanMemoryModel = module.hasVulkanMemoryModel;
    this.floatControls = new FloatControls(entry.fn);
    this.layouts = new Layouts(module, (constant) => this.constantOf(constant));
    this.template = new Lane(256, new Environment(this, { budget: 0 }));
    for (let at = module.globals.first; at; at = at.next) if (at.typeId !== 0) this.declareGlobal(at);
    this.globalCells = this.cells;
    this.wideConstants = this.wide.count;
    this.traits = this.template.environment.traits;
    this.workgroupSize = workgroupSizeOf(this, entry);
    this.inputSlots = stageSlotsOf(this, entry, StorageClass.Input);
    this.outputSlots = stageSlotsOf(this, entry, StorageClass.Output);
    this.capturedSlots = this.outputSlots.filter((slot) => isCaptured(entry, slot));
  }

  copyGlobals(): Registers {
    const { globalCells } = this;
    if (globalCells === 0) return { values: new Float64Array(), doubts: new Float64Array() };
    return { values: this.template.values.slice(0, globalCells), doubts: this.template.doubts.slice(0, globalCells) };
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
    this.cells += copies.reduce((most, at) => Math.max(most, this.layouts.ofValue(this.typeCopiedBy(at)).cells), 4);
  }

  /**
   * The first cell of a value. The content of a variable follows its pointer, and a spare copy follows an OpPhi. A
   * function's cells hold what it returns, and a loop header's counts its iterations.
   */
  slot(id: Id): number {
    return this.slots.get(id) ?? unsupported(`%${id} = ${opcodeName(this.module.opcodeOf(id))}`);
  }

  hasSlot(id: Id): boolean {
    return this.slots.get(id) !== undefined;
  }

  layoutOf(value: Id): Layout {
    return this.layouts.ofValue(this.module.typeOf(value));
  }

  pointeeOf(pointer: Id): Layout {
    return this.layouts.ofValue(contentTypeOf(this.module, pointer) || unsupported('a pointer with no data type'));
  }

  storageOf(pointer: Id): StorageClass | undefined {
    return this.module.definition(this.module.typeOf(pointer))?.operands[0];
  }

  /** One of the two pointers of an OpCopyMemory may be untyped. */
  typeCopiedBy({ operands }: Instruction): Id {
    const { module } = this;
    return pointeeOf(module, module.typeOf(operands[0])) || pointeeOf(module, module.typeOf(operands[1]));
  }

  /** The arithmetic of the instruction with this result. Only a basic one is bound by float controls in full. */
  realsFor(id: Id, width: number, isBasic = false): Reals {
    const mode = this.floatControls.ofInstruction(id, width);
    if (isBasic || !(mode.isStrict || mode.keepsSpecials || mode.subnormals === 'kept'))
      return new Reals(mode, this.tracksRounding);
    const subnormals = mode.subnormals === 'kept' ? undefined : mode.subnormals;
    return new Reals({ ...mode, isStrict: false, keepsSpecials: false, subnormals }, this.tracksRounding);
  }

  isCollective(opcode: Op): boolean {
    return isCollective(opcode);
  }

  /** For a block that ends in a choice. */
  forkAt(block: Block): Fork {
    const fork = this.forks.get(block) ?? forkAt(this, block);
    this.forks.set(block, fork);
    return fork;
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
      const larger = new Lane(2 * this.cells, this.template.environment);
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
        const value = scalar.read(given?.length === scalar.width / 8 ? viewOf(given) : literal, 0, this.wide);
        template.values[slot] = value;
        if (scalar.isFloat) template.doubts[slot] = this.floatControls.doubtOfInput(value, scalar.width);
        break;
      }
      case Op.Variable:
      case Op.UntypedVariableKHR:
        this.globalVariables.push(global);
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
  private initialise({ opcode, id, operands: [storage, initialiser] }: Instruction, slot: number): void {
    const { template } = this;
    template.values[slot] = Place.Unbound;
    if (!isOwnStorage(storage) || opcode !== Op.Variable) return;
    const { cells, index } = this.pointeeOf(id);
    const content = contentSlot(slot);
    const direction = directionOf(this.entry, storage);
    if (direction === StorageClass.Output && this.entry.kind.sharedOutputs !== undefined)
      template.values[slot] = Place.Outputs;
    else if (direction !== StorageClass.Input) template.values[slot] = Place.Own;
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
