// What some blocks may do, whichever way control goes through them, and where their pointers may lead.
import type { Block } from '../../spirv/block.ts';
import { Glsl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { derivesPointer, isAccessChain } from '../../spirv/opcodes.ts';
import { Place } from './environment.ts';
import type { Lane } from './lane.ts';
import type { Layout } from './layouts.ts';
import { MemoryClass } from './ordering.ts';
import type { Program } from './program.ts';
import { contentSlot } from './slots.ts';

export interface Footprint {
  /** With those of the functions that they call. */
  readonly blocks: ReadonlySet<Block>;
  readonly writtenPointers: ReadonlySet<Id>;
  readonly writtenImages: ReadonlySet<Id>;
  /** Whether they may change what the invocation gives in a way that no variable holds, as a discard does. */
  readonly decidesFate: boolean;
  readonly meetsOthers: boolean;
}

const ENDINGS: ReadonlySet<Op> = new Set([
  Op.Kill,
  Op.TerminateInvocation,
  Op.DemoteToHelperInvocation,
  Op.EmitMeshTasksEXT,
]);

function writtenBy({ module }: Program, { opcode, operands }: Instruction): Id | undefined {
  if (opcode === Op.Store || opcode === Op.CopyMemory || opcode === Op.CopyMemorySized) return operands[0];
  if (opcode >= Op.AtomicStore && opcode <= Op.AtomicXor) return operands[0];
  if (opcode === Op.AtomicFAddEXT || opcode === Op.AtomicFMinEXT || opcode === Op.AtomicFMaxEXT) return operands[0];
  const splits = opcode === Op.ExtInst && (operands[1] === Glsl.Modf || operands[1] === Glsl.Frexp);
  return splits && module.extendedSetName(operands[0]) === 'GLSL.std.450' ? operands[3] : undefined;
}

/** The blocks that control can get to from these without passing `limit`. */
export function blocksFrom(starts: readonly Block[], limit?: Block): Set<Block> {
  const found = new Set(starts.filter((block) => block !== limit));
  for (const block of found) for (const next of block.successors) if (next !== limit) found.add(next);
  return found;
}

export function footprintOf(program: Program, own: Iterable<Block>): Footprint {
  const blocks = new Set(own);
  const [writtenPointers, writtenImages] = [new Set<Id>(), new Set<Id>()];
  let [decidesFate, meetsOthers] = [false, false];
  for (const block of blocks) {
    for (let at = block.first as Instruction | undefined; at; at = at.next) {
      const { opcode, operands } = at;
      const pointer = writtenBy(program, at);
      if (pointer) writtenPointers.add(pointer);
      else if (opcode === Op.ImageWrite) writtenImages.add(operands[0]);
      else if (opcode === Op.FunctionCall)
        for (const called of program.module.function(operands[0])?.blocks ?? []) blocks.add(called);
      decidesFate ||= ENDINGS.has(opcode) || program.entry.kind.operations?.[opcode] !== undefined;
      meetsOthers ||= program.isCollective(opcode);
    }
  }
  return { blocks, writtenPointers, writtenImages, decidesFate, meetsOthers };
}

/** A range of cells or bytes. */
export interface Span {
  readonly place: number;
  readonly start: number;
  readonly end: number;
  /** Set where the span is exactly one object, so that an index can narrow it. */
  readonly layout?: Layout;
  /** Set where an unknown index has picked one of an array of buffers. */
  readonly isAnyElement?: boolean;
}

const whole = (place: number): Span => ({ place, start: 0, end: Number.POSITIVE_INFINITY });

function spansOfObject(place: number, start: number, layout: Layout): Span[] {
  if (layout.spansRegions) return [{ ...whole(place), layout }];
  return [{ place, start, end: layout.tailStride > 0 ? Number.POSITIVE_INFINITY : start + layout.size, layout }];
}

/** Works out what a pointer may point to, from as much of its making as every implementation agrees on. */
export class Targets {
  private readonly known = new Map<Id, readonly Span[]>();

  constructor(
    private readonly lane: Lane,
    /** Whether the lane's cells hold the value that this instruction has wherever the pointer is used. */
    private readonly isSettled: (definition: Instruction) => boolean,
    /** Whether a call may be the one that gave a parameter its value. */
    private readonly mayCall: (call: Instruction) => boolean,
  ) {}

  ofPointer(pointer: Id): Span[] {
    const { module } = this.lane.environment.program;
    const isUntyped = module.opcodeOf(module.typeOf(pointer)) === Op.TypeUntypedPointerKHR;
    return this.spansOf(pointer).flatMap((span) => (isUntyped || span.layout?.spansRegions ? regionsOf(span) : span));
  }

  ofImage(image: Id): Span[] {
    const { program } = this.lane.environment;
    const definition = program.module.definition(image) as Instruction;
    if (this.isCertain(definition)) return this.imageIn(program.slot(image));
    return definition.opcode === Op.Load ? this.imagesAt(definition.operands[0]) : this.anywhere(StorageClass.Image);
  }

  private imageIn(cell: number): Span[] {
    const image = this.lane.environment.images[this.lane.values[cell]];
    return image ? [whole(image.place)] : [];
  }

  private imagesAt(pointer: Id): Span[] {
    const { program } = this.lane.environment;
    if (program.storageOf(pointer) !== StorageClass.UniformConstant) return this.anywhere(StorageClass.Image);
    return this.spansOf(pointer).flatMap(({ start, end }) =>
      Array.from({ length: end - start }, (_, at) => this.imageIn(start + at)).flat(),
    );
  }

  private isCertain(definition: Instruction): boolean {
    const { program } = this.lane.environment;
    if (definition.fn && !this.isSettled(definition)) return false;
    return program.hasSlot(definition.id) && this.lane.doubts[program.slot(definition.id)] === 0;
  }

  private spansOf(pointer: Id): readonly Span[] {
    const spans = this.known.get(pointer) ?? [...new Set(this.trace(pointer))];
    this.known.set(pointer, spans);
    return spans;
  }

  private trace(pointer: Id): readonly Span[] {
    const { values, environment } = this.lane;
    const { program } = environment;
    const definition = program.module.definition(pointer) as Instruction;
    const { opcode, operands, fn } = definition;
    if (opcode === Op.Variable && fn) return this.contentOf(pointer);
    if (this.isCertain(definition)) {
      const [place, offset, layout] = values.subarray(program.slot(pointer));
      return place > Place.Null ? spansOfObject(place, offset, program.layouts.all[layout]) : [];
    }
    if (isAccessChain(opcode)) return this.spansOf(operands[0]).map((span) => this.narrowed(span, operands.slice(1)));
    if (derivesPointer(opcode)) return this.spansOf(operands[0]);
    if (opcode === Op.ImageTexelPointer) return this.imagesAt(operands[0]);
    if (opcode === Op.PtrAccessChain) return this.spansOf(operands[0]).flatMap(regionsOf);
    if (opcode === Op.UntypedAccessChainKHR) return this.spansOf(operands[1]).flatMap(regionsOf);
    if (opcode === Op.FunctionParameter && fn) {
      const position = fn.parameters.indexOf(definition) + 1;
      return fn.calls.filter(this.mayCall).flatMap((call) => this.spansOf(call.operands[position]));
    }
    return this.anywhere(program.storageOf(pointer));
  }

  private contentOf(variable: Id): Span[] {
    const { program } = this.lane.environment;
    return spansOfObject(Place.Own, contentSlot(program.slot(variable)), program.pointeeOf(variable));
  }

  private narrowed(base: Span, indexes: readonly Id[]): Span {
    const { program } = this.lane.environment;
    let span = base;
    for (const id of indexes) {
      const { place, start, layout } = span;
      if (!layout || span.isAnyElement) break;
      const isCertain = this.isCertain(program.module.definition(id) as Instruction);
      const index = isCertain ? this.lane.values[program.slot(id)] : -1;
      if (index < 0 || index >= layout.length)
        return layout.spansRegions ? { ...span, isAnyElement: true } : { place, start, end: span.end };
      [span] = layout.spansRegions
        ? spansOfObject(place + index, 0, layout.partAt(index))
        : spansOfObject(place, start + layout.offsetAt(index), layout.partAt(index));
    }
    return span;
  }

  private anywhere(storage: StorageClass | undefined): Span[] {
    const { regions, addressedCount, program } = this.lane.environment;
    const placesOf = (memory: MemoryClass): number[] =>
      [...regions.keys()].filter((place) => regions[place]?.races?.memory === memory);
    if (storage === StorageClass.Image) return placesOf(MemoryClass.Image).map(whole);
    if (storage === StorageClass.Workgroup) return placesOf(MemoryClass.Workgroup).map(whole);
    if (storage === StorageClass.PhysicalStorageBuffer)
      return placesOf(MemoryClass.Buffer).slice(0, addressedCount).map(whole);
    if (storage === StorageClass.StorageBuffer || storage === StorageClass.Uniform)
      return placesOf(MemoryClass.Buffer).slice(addressedCount).map(whole);
    const variables = program.module.withOpcode(Op.Variable).filter(({ operands }) => operands[0] === storage);
    return variables.flatMap(({ id }) => this.spansOf(id));
  }
}

/** All of the memory that a span is part of. An invocation's own variables are no one piece of memory. */
function regionsOf(span: Span): Span[] {
  if (span.place === Place.Own) return [span];
  return Array.from({ length: span.layout?.spansRegions ? span.layout.length : 1 }, (_, at) => whole(span.place + at));
}
