// Which numbers in a buffer are addresses, and what lies at them.
import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isAccessChain } from '../../spirv/opcodes.ts';
import { elementTypeOf, pointeeOf, storageClassOf } from '../../spirv/types.ts';
import type { Layout, Leaf } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';

export interface Pointee {
  readonly layout: Layout;
  /** From one such object to the next, where the shader can step from one to another. Else 0. */
  readonly stride: number;
  /** Whether the address is held as an integer, or as two. */
  readonly isInteger: boolean;
}

const fieldName = (struct: Id, member: number): string => `${struct} ${member}`;

/** The innermost struct member on a path into a type. */
function fieldOnPath(module: Module, type: Id, path: readonly number[]): string | undefined {
  let field: string | undefined;
  let part = type;
  for (const index of path) {
    const isStruct = module.opcodeOf(part) === Op.TypeStruct;
    if (isStruct) field = fieldName(part, index);
    part = elementTypeOf(module, part, isStruct ? index : 0) || (module.definition(part)?.operands[0] ?? 0);
  }
  return field;
}

function fieldOfChain(module: Module, { opcode, operands: [base, ...indexes] }: Instruction): string | undefined {
  const path = indexes.slice(opcode === Op.PtrAccessChain ? 1 : 0).map((id) => module.definition(id)?.operands[0] ?? 0);
  return fieldOnPath(module, pointeeOf(module, module.typeOf(base)), path);
}

/** Whether a summand looks like a distance, and not like the address that it is added to. */
function isOffset(module: Module, id: Id): boolean {
  const opcode = module.opcodeOf(id);
  return [Op.Constant, Op.IMul, Op.ShiftLeftLogical, Op.UConvert, Op.SConvert].includes(opcode);
}

/** The ids that an address may come from in one step, or else the field that it is read from. */
function sourcesOf(module: Module, at: Instruction): readonly Id[] | string {
  const { opcode, id, operands, fn } = at;
  if (opcode === Op.IAdd || opcode === Op.IAddCarry) return [operands[isOffset(module, operands[0]) ? 1 : 0]];
  if (opcode === Op.Phi) return operands.filter((_, index) => index % 2 === 0);
  if (opcode === Op.Select) return operands.slice(1);
  if ([Op.Load, Op.Bitcast, Op.ConvertPtrToU, Op.CopyObject, Op.ISub, Op.CompositeConstruct].includes(opcode))
    return [operands[0]];
  if (opcode === Op.CompositeExtract) {
    const isPair = module.opcodeOf(operands[0]) === Op.IAddCarry;
    return (!isPair && fieldOnPath(module, module.typeOf(operands[0]), operands.slice(1))) || [operands[0]];
  }
  if (isAccessChain(opcode) || opcode === Op.PtrAccessChain) return fieldOfChain(module, at) ?? [operands[0]];
  if (opcode === Op.Variable)
    return module
      .usersOf(id)
      .flatMap((user) => (user.opcode === Op.Store && user.operands[0] === id ? user.operands[1] : []));
  if (opcode === Op.FunctionParameter && fn)
    return fn.calls.map((call) => call.operands[fn.parameters.indexOf(at) + 1]);
  if (opcode !== Op.FunctionCall) return [];
  const ends = module.function(operands[0])?.blocks.map(({ terminator }) => terminator) ?? [];
  return ends.flatMap((end) => (end.opcode === Op.ReturnValue ? end.operands[0] : []));
}

interface Origins {
  /** By struct member, the pointer type that its integers are turned into. */
  readonly fields: Map<string, Id>;
  /** The pointer types from which the shader steps to other objects. */
  readonly steppedTypes: Set<Id>;
}

/** Follows each cast to a physical pointer back to where its address comes from. */
function originsOf(module: Module): Origins {
  const isPhysical = (type: Id): boolean => storageClassOf(module, type) === StorageClass.PhysicalStorageBuffer;
  const steps = [...module.withOpcode(Op.PtrAccessChain), ...module.withOpcode(Op.InBoundsPtrAccessChain)];
  const steppedTypes = new Set(steps.map(({ operands }) => module.typeOf(operands[0])));
  const fields = new Map<string, Id>();
  const pending = new Map<Id, Id>();
  for (const { typeId, operands } of [...module.withOpcode(Op.ConvertUToPtr), ...module.withOpcode(Op.Bitcast)]) {
    const mayMove = !isPhysical(module.typeOf(operands[0])) || steppedTypes.has(typeId);
    if (isPhysical(typeId) && mayMove && !pending.has(operands[0])) pending.set(operands[0], typeId);
  }
  for (const [id, pointerType] of pending) {
    const definition = module.definition(id);
    if (!definition) continue;
    // A pointer that is loaded from is not itself the address.
    const isAddress =
      isPhysical(definition.typeId) && !isAccessChain(definition.opcode) && definition.opcode !== Op.PtrAccessChain;
    if (isAddress) steppedTypes.add(definition.typeId);
    const sources = isAddress ? [] : sourcesOf(module, definition);
    if (typeof sources === 'string') fields.set(sources, fields.get(sources) ?? pointerType);
    else for (const source of sources) if (!pending.has(source)) pending.set(source, pointerType);
  }
  return { fields, steppedTypes };
}

export class Addresses {
  private readonly integers: ReadonlyMap<string, Id>;
  private readonly steppedTypes: ReadonlySet<Id>;

  constructor(private readonly program: Program) {
    ({ fields: this.integers, steppedTypes: this.steppedTypes } = originsOf(program.module));
  }

  /** What a leaf of the block points to, if an address starts there. */
  pointeeOf(block: Layout, { layout, path }: Leaf): Pointee | undefined {
    const { module, layouts } = this.program;
    const stepping = (type: Id): number =>
      decorationValue(module, type, Decoration.ArrayStride) ?? spacingOf(layouts.behind(type));
    if (layout.opcode === Op.TypePointer) {
      const stride = this.steppedTypes.has(layout.type) ? stepping(layout.type) : 0;
      return { layout: layouts.behind(layout.type), stride, isInteger: false };
    }
    if (this.integers.size === 0 || layout.isPointer || layout.scalar.isFloat || layout.size < 4) return undefined;
    const type = this.integers.get(fieldOnPath(module, block.type, path) ?? '');
    if (type === undefined) return undefined;
    // The shader can add anything to an integer.
    return { layout: layouts.behind(type), stride: stepping(type), isInteger: true };
  }
}

/** The least distance between two objects that keeps their numbers aligned. */
function spacingOf({ leaves, size }: Layout): number {
  const alignment = leaves.reduce((most, { layout }) => Math.max(most, layout.size), 1);
  return Math.max(1, Math.ceil(size / alignment)) * alignment;
}

/** Where the objects that fill so many bytes start. */
export function startsOf({ layout, stride }: Pointee, size: number): number[] {
  if (layout.tailStride > 0) return [0];
  const step = stride || spacingOf(layout);
  return Array.from({ length: Math.max(1, Math.floor((size - layout.size) / step) + 1) }, (_, at) => at * step);
}
