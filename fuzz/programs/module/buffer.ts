// A buffer or the push constants: a block that gains a member for each input or result.
import { Capability, Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { bitsOfCell, type Cells } from '../values/cells.ts';
import { type LayoutRule, repeated, roundedUp, StructLayout } from './layout.ts';
import { composite, type Type } from './types.ts';
import type { Writer } from './writer.ts';

/** What results start as, so that a lost store shows even where it stores zero. It is finite as a float of any width. */
const UNWRITTEN = 0x4b;

/** Stands in a path for the number of the invocation. */
export const OWN_ROW = -1;

/** Something in memory. `path` leads to it from the variable, by the ids of indices. */
export interface Place {
  readonly root: Id;
  readonly storage: StorageClass;
  readonly path: readonly Id[];
  readonly type: Type;
}

export interface BufferSettings {
  readonly kind: 'storage' | 'uniform' | 'push' | 'addressed';
  readonly binding: number;
  /** One for each invocation, or 1 where all share the members. */
  readonly rows: number;
  /** Whether the rows are a runtime array. */
  readonly isUnsized?: boolean;
  /** Whether its layout has no gaps. */
  readonly isTight?: boolean;
  readonly isReadOnly: boolean;
  /** Whether a storage buffer has a class of its own, or is a BufferBlock. */
  readonly hasStorageClass: boolean;
}

/** The cells of a member, by input set and row. */
export type Contents = (set: number, row: number) => Cells;

export class Buffer {
  readonly storage: StorageClass;
  /** The variable. For a buffer that is reached by its address, the type of the pointer to it. */
  root: Id = 0;
  private readonly row: StructLayout;
  private stride = 0;
  private readonly filled: { type: Type; offsets: readonly number[]; contents: Contents }[] = [];

  constructor(
    private readonly writer: Writer,
    readonly settings: BufferSettings,
    private readonly rule: LayoutRule,
  ) {
    const { kind, hasStorageClass } = settings;
    const ofBuffer = kind === 'storage' && hasStorageClass ? StorageClass.StorageBuffer : StorageClass.Uniform;
    this.storage =
      kind === 'push'
        ? StorageClass.PushConstant
        : kind === 'addressed'
          ? StorageClass.PhysicalStorageBuffer
          : ofBuffer;
    this.row = new StructLayout(rule);
  }

  get isUsed(): boolean {
    return this.root !== 0;
  }

  /** Of one row so far, in bytes. */
  get size(): number {
    return this.row.size;
  }

  add(given: Type, contents?: Contents): Place {
    const { writer, storage } = this;
    this.root ||= writer.fresh();
    const { index, type, offsets } = this.row.add(given);
    if (contents) this.filled.push({ type, offsets, contents });
    if (type.leaves.some(({ width }) => width === 16)) writer.require(Capability.StorageBuffer16BitAccess);
    if (type.leaves.some(({ width }) => width === 8)) {
      writer.require(Capability.StorageBuffer8BitAccess);
      writer.extend('SPV_KHR_8bit_storage', 5);
    }
    const member = writer.natural(index);
    const path = this.settings.rows > 1 ? [writer.natural(0), OWN_ROW, member] : [member];
    return { root: this.root, storage, path, type };
  }

  /** Declares the variable, once every member is there. */
  finish(): void {
    const { writer, storage, root } = this;
    const { kind, binding, rows, isReadOnly, isUnsized } = this.settings;
    const row = this.row.finish();
    let block = row.type;
    this.stride = roundedUp(this.row.size, 4);
    if (rows > 1) {
      const all = repeated({ ...row, offsets: [] }, rows, { ...this.rule, leastAlignment: 4 });
      this.stride = all.size / rows;
      block = {
        ...composite('struct', [isUnsized ? { ...all.type, length: 0 } : all.type]),
        decorations: [{ member: 0, words: [Decoration.Offset, 0] }],
      };
    }
    const isBufferBlock = kind === 'storage' && storage === StorageClass.Uniform;
    const decorations = [
      ...(block.decorations ?? []),
      { words: [isBufferBlock ? Decoration.BufferBlock : Decoration.Block] },
      ...(kind === 'storage' && isReadOnly ? block.parts : []).map((_, member) => ({
        member,
        words: [Decoration.NonWritable],
      })),
    ];
    if (kind === 'addressed')
      writer.declare(Op.TypePointer, 0, [storage, writer.typeId({ ...block, decorations })], root);
    else writer.variable(storage, { ...block, decorations }, undefined, root);
    if (kind === 'push' || kind === 'addressed') return;
    writer.decorate(root, Decoration.DescriptorSet, 0);
    writer.decorate(root, Decoration.Binding, binding);
  }

  /** What it holds before the run. */
  wordsIn(set: number): number[] {
    const { rows, kind } = this.settings;
    const bytes = new Uint8Array(roundedUp(rows * this.stride, kind === 'push' ? 4 : 16)).fill(UNWRITTEN);
    const view = new DataView(bytes.buffer);
    for (const { type, offsets, contents } of this.filled) {
      for (let row = 0; row < rows; row++) {
        for (const [at, cell] of contents(set, row).entries()) {
          const scalar = type.leaves[at];
          const [offset, bits] = [row * this.stride + offsets[at], bitsOfCell(cell, scalar)];
          if (scalar.width === 64) view.setBigUint64(offset, bits, true);
          else if (scalar.width === 32) view.setUint32(offset, Number(bits), true);
          else if (scalar.width === 16) view.setUint16(offset, Number(bits), true);
          else view.setUint8(offset, Number(bits));
        }
      }
    }
    const words: number[] = [];
    for (let at = 0; at < bytes.length; at += 4) words.push(view.getUint32(at, true));
    return words;
  }
}
