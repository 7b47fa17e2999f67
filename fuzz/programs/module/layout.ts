// Explicit layouts. They are often looser than they need be, so a compiler cannot get away with working them out anew.
import { Decoration } from '../../../spirv/enums.generated.ts';
import type { Chooser } from '../../../transformations/engine/generation/chooser.ts';
import { composite, isPlain, scalarOf, type Type, type TypeDecoration } from './types.ts';

export interface LayoutRule {
  /** What arrays, structs and matrices are aligned to at least: 16 in a uniform buffer. */
  readonly leastAlignment: number;
  /** The chance of each gap. */
  readonly slack: number;
  /** Whether a vector member need only be aligned as its components are, as from Vulkan 1.1. */
  readonly isRelaxed: boolean;
  /** Whether a row-major matrix is aligned as its columns too. spirv-val asks that of an array behind a physical pointer. */
  readonly alignsColumns: boolean;
  readonly choose: Chooser;
}

export interface LaidOut {
  readonly type: Type;
  readonly size: number;
  readonly alignment: number;
  /** Of each cell, in bytes. */
  readonly offsets: readonly number[];
  /** What the struct member that holds it must be decorated with. */
  readonly ofMember: readonly (readonly number[])[];
}

export const roundedUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

const gap = ({ choose, slack }: LayoutRule, alignment: number): number =>
  slack > 0 && choose.chance(slack) ? alignment : 0;

/** A struct that grows member by member. */
export class StructLayout {
  private readonly members: Type[] = [];
  private readonly decorations: TypeDecoration[] = [];
  private readonly offsets: number[] = [];
  private alignment: number;
  size = 0;

  constructor(private readonly rule: LayoutRule) {
    this.alignment = rule.leastAlignment;
  }

  /** Answers the member's index, its type with a layout, and the offsets of its cells. */
  add(given: Type): { index: number; type: Type; offsets: number[] } {
    const { type, size, alignment, offsets: inner, ofMember } = layOut(given, this.rule);
    const packed = roundedUp(this.size, scalarOf(type).width / 8);
    // It must not straddle 16 bytes, wherever the struct is put.
    const isPacked = this.rule.isRelaxed && type.kind === 'vector' && (packed % 16) + size <= 16;
    const offset = isPacked ? packed : roundedUp(this.size, alignment) + gap(this.rule, alignment);
    const member = this.members.push(type) - 1;
    for (const words of [[Decoration.Offset, offset], ...ofMember]) this.decorations.push({ member, words });
    const offsets = inner.map((at) => offset + at);
    this.offsets.push(...offsets);
    this.alignment = Math.max(this.alignment, alignment, isPacked ? 16 : 1);
    this.size = offset + size;
    return { index: member, type, offsets };
  }

  finish(): LaidOut {
    const { alignment, decorations, offsets } = this;
    const type = { ...composite('struct', this.members), decorations };
    return { type, size: roundedUp(this.size, alignment), alignment, offsets, ofMember: [] };
  }
}

export function repeated(element: LaidOut, length: number, rule: LayoutRule): LaidOut {
  const alignment = Math.max(element.alignment, rule.leastAlignment);
  const stride = roundedUp(element.size, alignment) + gap(rule, alignment);
  const parts = new Array<Type>(length).fill(element.type);
  return {
    type: { ...composite('array', parts), decorations: [{ words: [Decoration.ArrayStride, stride] }] },
    size: stride * length,
    alignment,
    offsets: parts.flatMap((_, at) => element.offsets.map((offset) => at * stride + offset)),
    ofMember: element.ofMember,
  };
}

function layOut(type: Type, rule: LayoutRule): LaidOut {
  const { kind, parts, leaves } = type;
  if (kind === 'array') {
    const array = repeated(layOut(parts[0], rule), parts.length, rule);
    return { ...array, type: { ...array.type, length: type.length } };
  }
  if (kind === 'struct') {
    const struct = new StructLayout(rule);
    for (const part of parts) struct.add(part);
    return struct.finish();
  }
  const bytes = scalarOf(type).width / 8;
  const alignmentOf = (components: number): number => bytes * (components === 3 ? 4 : components);
  if (isPlain(type)) {
    const offsets = leaves.map((_, at) => at * bytes);
    return { type, size: bytes * leaves.length, alignment: alignmentOf(leaves.length), offsets, ofMember: [] };
  }
  const [columns, rows] = [parts.length, parts[0].parts.length];
  const isRowMajor = rule.choose.chance(0.4);
  const ofLine = Math.max(rule.leastAlignment, alignmentOf(isRowMajor ? columns : rows));
  const alignment = Math.max(ofLine, rule.alignsColumns ? alignmentOf(rows) : 1);
  const stride = alignment + gap(rule, alignment);
  const [ofColumn, ofRow] = isRowMajor ? [bytes, stride] : [stride, bytes];
  return {
    type,
    size: stride * (isRowMajor ? rows : columns),
    alignment,
    offsets: leaves.map((_, at) => Math.floor(at / rows) * ofColumn + (at % rows) * ofRow),
    ofMember: [[isRowMajor ? Decoration.RowMajor : Decoration.ColMajor], [Decoration.MatrixStride, stride]],
  };
}
