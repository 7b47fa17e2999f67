import { decorationsOf, decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { IdTable } from '../../spirv/id-table.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import type { NumberType } from '../interface.ts';
import { unsupported } from './halt.ts';
import { SCALARS, type Scalar } from './scalars.ts';

/** A pointer is its region, its offset there, and the index of its pointee's layout. */
export const POINTER_CELLS = 3;

const MAX_COMPONENTS = 16;

/** How many descriptors an array of unknown length gets. */
export const RUNTIME_DESCRIPTORS = 4;

/** A number or a physical pointer in a buffer. */
export interface Leaf {
  readonly offset: number;
  readonly layout: Layout;
  readonly path: readonly number[];
}

/** Where the parts of a type lie: in cells for a value, in bytes for the content of a buffer. */
export class Layout {
  /** How many cells a value of the type takes. */
  cells = 1;
  /** From its start to the end of its last part, a runtime array aside. */
  size = 1;
  /** Of a number or boolean, or of the components of a vector or matrix. */
  component: Scalar | undefined = undefined;
  element: Layout | undefined = undefined;
  /** Infinite for a runtime array. */
  length = 0;
  stride = 0;
  members: readonly Layout[] = [];
  offsets: readonly number[] = [];
  /** An array of buffers, whose index picks a region. */
  spansRegions = false;
  /** False for a cooperative matrix and the like, or whatever holds one. */
  isModelled = true;
  private knownLeaves: readonly Leaf[] | undefined = undefined;

  constructor(
    readonly index: number,
    readonly type: Id,
    readonly opcode: Op,
  ) {}

  get scalar(): Scalar {
    return this.component ?? unsupported(`arithmetic on type %${this.type}`);
  }

  get isPointer(): boolean {
    return this.opcode === Op.TypePointer || this.opcode === Op.TypeUntypedPointerKHR;
  }

  get leaves(): readonly Leaf[] {
    this.knownLeaves ??= this.leavesWithin(this.size);
    return this.knownLeaves;
  }

  /** The stride of the runtime array that ends it, or 0. */
  get tailStride(): number {
    return this.length === Number.POSITIVE_INFINITY ? this.stride : (this.members.at(-1)?.tailStride ?? 0);
  }

  partAt(index: number): Layout {
    return this.element ?? this.members[index];
  }

  offsetAt(index: number): number {
    return this.element ? index * this.stride : this.offsets[index];
  }

  /** In the order of a value's cells, with as many elements of a runtime array as `size` bytes hold. */
  leavesWithin(size: number): Leaf[] {
    const leaves: Leaf[] = [];
    const visit = (layout: Layout, offset: number, path: number[]): void => {
      if (!layout.element && layout.opcode !== Op.TypeStruct) {
        if (offset + layout.size <= size) leaves.push({ offset, layout, path });
        return;
      }
      for (let index = 0; index < layout.length; index++) {
        const start = offset + layout.offsetAt(index);
        if (layout.element && start >= size) break;
        visit(layout.partAt(index), start, [...path, index]);
      }
    };
    visit(this, 0, []);
    return leaves;
  }
}

interface MatrixOrder {
  readonly stride: number;
  readonly isRowMajor: boolean;
}

/** The layouts of one module's types, made on first use. */
export class Layouts {
  readonly all: Layout[] = [];
  private readonly values = new IdTable<Layout>();
  private readonly buffers = new IdTable<Layout>();

  constructor(
    private readonly module: Module,
    private readonly integerOf: (constant: Id) => number,
  ) {}

  ofValue(type: Id): Layout {
    let layout = this.values.get(type);
    if (!layout) {
      layout = this.packed(type);
      this.values.set(type, layout);
    }
    return layout;
  }

  inBuffer(type: Id): Layout {
    let layout = this.buffers.get(type);
    if (!layout) {
      layout = this.explicit(type, undefined);
      this.buffers.set(type, layout);
    }
    return layout;
  }

  /** What a physical pointer of this type points to. */
  behind(pointerType: Id): Layout {
    const pointee = this.operandsOf(pointerType)[1];
    // An untyped pointer gets its layout where it is used.
    return pointee === undefined ? this.ofValue(pointerType) : this.inBuffer(pointee);
  }

  /** For the type of a buffer variable, which is a block or an array of `count` blocks. */
  ofDescriptor(type: Id, count: number): Layout {
    if (this.module.opcodeOf(type) === Op.TypeStruct) return this.inBuffer(type);
    const layout = this.create(type);
    layout.element = this.inBuffer(this.operandsOf(type)[0]);
    if (layout.element.opcode !== Op.TypeStruct) unsupported('a nested array of buffers');
    layout.spansRegions = true;
    layout.length = count;
    return layout;
  }

  private operandsOf(type: Id): readonly number[] {
    return this.module.definition(type)?.operands ?? [];
  }

  private create(type: Id): Layout {
    const operands = this.operandsOf(type);
    const layout = new Layout(this.all.length, type, this.module.opcodeOf(type));
    this.all.push(layout);
    const { opcode } = layout;
    if (opcode === Op.TypeBool) layout.component = SCALARS.u32;
    else if (opcode === Op.TypeInt)
      layout.component = SCALARS[`${operands[1] ? 'i' : 'u'}${operands[0]}` as NumberType];
    else if (opcode === Op.TypeFloat && operands.length === 1)
      layout.component = SCALARS[`f${operands[0]}` as NumberType];
    else if (opcode === Op.TypeVector || opcode === Op.TypeMatrix) layout.length = operands[1];
    else if (opcode === Op.TypeArray) layout.length = this.integerOf(operands[1]);
    else if (opcode === Op.TypeRuntimeArray) layout.length = Number.POSITIVE_INFINITY;
    else if (opcode === Op.TypeStruct) layout.length = operands.length;
    return layout;
  }

  private packed(type: Id): Layout {
    const layout = this.create(type);
    const operands = this.operandsOf(type);
    if (layout.opcode === Op.TypeStruct) {
      layout.members = operands.map((member) => this.ofValue(member));
      layout.cells = 0;
      layout.offsets = layout.members.map(({ cells }) => {
        layout.cells += cells;
        return layout.cells - cells;
      });
    } else if (layout.length > 0) {
      const element = this.ofValue(operands[0]);
      setElement(layout, element, element.cells);
      // Of all runtime arrays only one of images or samplers is held in cells.
      if (
        layout.opcode === Op.TypeRuntimeArray &&
        element.opcode >= Op.TypeImage &&
        element.opcode <= Op.TypeSampledImage
      ) {
        layout.length = RUNTIME_DESCRIPTORS;
        layout.cells = RUNTIME_DESCRIPTORS * element.cells;
      }
    } else if (layout.isPointer) layout.cells = POINTER_CELLS;
    else if (layout.opcode === Op.TypeSampledImage) layout.cells = 2;
    else if (layout.opcode === Op.TypeVoid) layout.cells = 0;
    layout.size = layout.cells;
    layout.isModelled =
      (layout.opcode <= Op.TypeFunction || layout.isPointer) &&
      (layout.opcode !== Op.TypeVector || layout.length <= MAX_COMPONENTS) &&
      (layout.element?.isModelled ?? layout.members.every(({ isModelled }) => isModelled));
    return layout;
  }

  private explicit(type: Id, order: MatrixOrder | undefined): Layout {
    const layout = this.create(type);
    const operands = this.operandsOf(type);
    switch (layout.opcode) {
      case Op.TypeStruct:
        this.placeMembers(layout, operands);
        break;
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const stride =
          decorationValue(this.module, type, Decoration.ArrayStride) || unsupported('an array with no stride');
        setElement(layout, order ? this.explicit(operands[0], order) : this.inBuffer(operands[0]), stride);
        break;
      }
      case Op.TypeMatrix: {
        if (!order) unsupported('a matrix with no stride');
        const column = this.explicit(operands[0], order);
        setElement(layout, column, order.isRowMajor ? column.scalar.width / 8 : order.stride);
        break;
      }
      case Op.TypeVector: {
        const component = this.inBuffer(operands[0]);
        setElement(layout, component, order?.isRowMajor ? order.stride : component.size);
        break;
      }
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        if (operands[0] !== StorageClass.PhysicalStorageBuffer) unsupported('a logical pointer in a buffer');
        layout.component = SCALARS.u64;
        layout.cells = POINTER_CELLS;
        layout.size = 8;
        break;
      default:
        layout.size = layout.scalar.width / 8;
    }
    return layout;
  }

  private placeMembers(layout: Layout, types: readonly Id[]): void {
    const offsets: number[] = [];
    const strides: number[] = [];
    const rowMajor = new Set<number>();
    for (const { decoration, member, literals } of decorationsOf(this.module, layout.type)) {
      if (decoration === Decoration.Offset) offsets[member] = literals[0];
      else if (decoration === Decoration.MatrixStride) strides[member] = literals[0];
      else if (decoration === Decoration.RowMajor) rowMajor.add(member);
    }
    layout.cells = layout.size = 0;
    layout.offsets = offsets;
    layout.members = types.map((type, at) => {
      const order = strides[at] ? { stride: strides[at], isRowMajor: rowMajor.has(at) } : undefined;
      const member = order ? this.explicit(type, order) : this.inBuffer(type);
      layout.cells += member.cells;
      layout.size = Math.max(layout.size, (offsets[at] ?? unsupported('a member with no offset')) + member.size);
      return member;
    });
  }
}

function setElement(layout: Layout, element: Layout, stride: number): void {
  const length = Number.isFinite(layout.length) ? layout.length : 0;
  layout.element = element;
  layout.stride = stride;
  layout.cells = length * element.cells;
  layout.size = length === 0 ? 0 : (length - 1) * stride + element.size;
  if (layout.opcode <= Op.TypeMatrix) layout.component = element.component;
}
