// Vulkan's rules for the offsets and strides in a block, which features relax.
import { decorationsOf, decorationValue, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { componentCountOf, elementTypeOf, isBlockType, pointeeOf, widthOf } from '../../spirv/types.ts';
import { arrayLengthOf } from './reflection/constants.ts';

const LINE = 16;
const ADDRESS_BYTES = 8;
const EVERY_START = Array.from({ length: LINE }, (_, start) => start);

interface Layout {
  readonly alignment: number;
  readonly size: number;
  /** The offsets within a line of 16 bytes at which it may start, as far as its parts go. None if it breaks a rule. */
  readonly starts: readonly number[];
}

const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

/** Lays types out by base alignment or, as uniform buffers need, by extended alignment. What is not decorated is packed by the same rules. */
class Layouts {
  private readonly structs = new Map<Id, Layout>();

  constructor(
    private readonly module: Module,
    private readonly isExtended: boolean,
  ) {}

  /** A matrix's decorations are on the struct member that holds it. */
  of(id: Id, struct: Id = 0, member = 0): Layout {
    const { module } = this;
    const type = module.definition(id) as Instruction;
    const [first, second] = type.operands;
    switch (type.opcode) {
      case Op.TypeStruct:
        if (!this.structs.has(id)) this.structs.set(id, this.struct(type));
        return this.structs.get(id) as Layout;
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const stride = decorationValue(module, id, Decoration.ArrayStride);
        // A runtime array counts as long enough to meet every start.
        const length = type.opcode === Op.TypeArray ? arrayLengthOf(module, id) : LINE;
        return this.array(this.of(first, struct, member), length, stride);
      }
      case Op.TypeMatrix: {
        const isRowMajor = decorationsOf(module, struct).some(
          (applied) => applied.member === member && applied.decoration === Decoration.RowMajor,
        );
        const rows = componentCountOf(module, first);
        const stride = decorationValue(module, struct, Decoration.MatrixStride, member);
        return this.array(this.vector(first, isRowMajor ? second : rows), isRowMajor ? rows : second, stride);
      }
      case Op.TypePointer:
        return { alignment: ADDRESS_BYTES, size: ADDRESS_BYTES, starts: EVERY_START };
      default:
        return this.vector(id, componentCountOf(module, id));
    }
  }

  private vector(type: Id, count: number): Layout {
    const bytes = (widthOf(this.module, type) || 32) / 8;
    const size = bytes * count;
    const starts = EVERY_START.filter((start) => start === 0 || start + size <= LINE);
    return { alignment: bytes * (count === 3 ? 4 : count), size, starts };
  }

  private aggregateAlignment(ofParts: number): number {
    return this.isExtended ? roundUp(ofParts, LINE) : ofParts;
  }

  private array(element: Layout, length: number, declaredStride: number | undefined): Layout {
    const alignment = this.aggregateAlignment(element.alignment);
    const stride = declaredStride ?? roundUp(element.size, alignment);
    const fits = (start: number): boolean =>
      EVERY_START.slice(0, length).every((at) => element.starts.includes((start + at * stride) % LINE));
    const starts = stride % alignment === 0 ? EVERY_START.filter(fits) : [];
    return { alignment, size: (length - 1) * stride + element.size, starts };
  }

  private struct({ id, operands }: Instruction): Layout {
    const { module } = this;
    const members = operands
      .map((type, at) => ({
        type,
        layout: this.of(type, id, at),
        offset: decorationValue(module, id, Decoration.Offset, at),
      }))
      .sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0));
    let [starts, size, free, largest] = [EVERY_START, 0, 0, 1];
    for (const { type, layout, offset = roundUp(free, layout.alignment) } of members) {
      const isVector = module.opcodeOf(type) === Op.TypeVector;
      const alignment = isVector ? widthOf(module, type) / 8 : layout.alignment;
      const isPlaced = offset >= free && offset % alignment === 0;
      starts = starts.filter((start) => isPlaced && layout.starts.includes((start + offset) % LINE));
      size = offset + layout.size;
      free = isVector ? size : roundUp(size, layout.alignment);
      largest = Math.max(largest, layout.alignment);
    }
    return { alignment: this.aggregateAlignment(largest), size, starts };
  }
}

/** The features without which some block of the module is laid out against the rules. */
export function layoutFeatures(module: Module): string[] {
  const [base, extended] = [new Layouts(module, false), new Layouts(module, true)];
  const breaks = (layouts: Layouts, type: Id): boolean => !layouts.of(type).starts.includes(0);
  return module.withOpcode(Op.TypePointer).flatMap(({ operands: [storage, pointee] }) => {
    if (storage === StorageClass.PhysicalStorageBuffer) return breaks(base, pointee) ? 'scalarBlockLayout' : [];
    if (!isBlockType(module, pointee) && !isBlockType(module, elementTypeOf(module, pointee, 0))) return [];
    const block = isBlockType(module, pointee) ? pointee : elementTypeOf(module, pointee, 0);
    if (!hasDecoration(module, block, Decoration.Offset) || storage === StorageClass.Output) return [];
    if (breaks(base, block))
      return storage === StorageClass.Workgroup
        ? 'workgroupMemoryExplicitLayoutScalarBlockLayout'
        : 'scalarBlockLayout';
    const isUniform = storage === StorageClass.Uniform && hasDecoration(module, block, Decoration.Block);
    return isUniform && breaks(extended, block) ? 'uniformBufferStandardLayout' : [];
  });
}

/** Up to the end of its last member. */
export function blockBytes(module: Module, block: Id): number {
  return new Layouts(module, false).of(block).size;
}

/** The most workgroup memory that a driver may take for the variables, padding included. Blocks share theirs. */
export function sharedBytes(module: Module, variables: readonly Instruction[]): number {
  const layouts = new Layouts(module, false);
  return variables.reduce((used, { typeId }) => {
    const type = pointeeOf(module, typeId);
    const { alignment, size } = layouts.of(type);
    return isBlockType(module, type) ? Math.max(used, size) : roundUp(used, alignment) + size;
  }, 0);
}
