import type { Block } from './block.ts';
import { withImplied } from './capabilities.ts';
import type { DebugInfo } from './debug/debug-info.ts';
import { Capability, MemoryModel, Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import { type Id, type Instruction, InstructionList, MAX_ID_BOUND } from './instruction.ts';
import { Journal } from './journal.ts';
import { ModuleIndex } from './module-index.ts';
import type { OperandContext } from './operands.ts';
import { decodeString } from './strings.ts';
import type { TypeTraits } from './types.ts';

/** The header word of SPIR-V 1.`minor`. */
export function versionWord(minor: number): number {
  return 0x10000 | (minor << 8);
}

/** A SPIR-V module and its look-ups, all of them cheap. Every change goes through an `Editor`. */
export class Module implements OperandContext {
  version: number = versionWord(0);
  generator = 0;
  /** It only grows, and is never recomputed. */
  bound = 1;
  schema = 0;

  readonly capabilities: InstructionList = new InstructionList();
  readonly extensions: InstructionList = new InstructionList();
  readonly imports: InstructionList = new InstructionList();
  readonly memoryModel: InstructionList = new InstructionList();
  readonly entryPoints: InstructionList = new InstructionList();
  readonly executionModes: InstructionList = new InstructionList();
  readonly sources: InstructionList = new InstructionList();
  readonly names: InstructionList = new InstructionList();
  readonly processes: InstructionList = new InstructionList();
  readonly annotations: InstructionList = new InstructionList();
  /** Types, constants and global variables. */
  readonly globals: InstructionList = new InstructionList();
  /** All of the above, in layout order. */
  readonly sections: readonly InstructionList[] = [
    this.capabilities,
    this.extensions,
    this.imports,
    this.memoryModel,
    this.entryPoints,
    this.executionModes,
    this.sources,
    this.names,
    this.processes,
    this.annotations,
    this.globals,
  ];
  /** In layout order. */
  readonly functions: SpirvFunction[] = [];
  /** OpLine and OpNoLine that no instruction follows. */
  trailingLines: readonly Instruction[] = [];
  /** Set if it imports a debug-information set. */
  debugInfo: DebugInfo | undefined = undefined;

  /** How many instructions it holds, lines aside. */
  size = 0;
  /** False while it is as it was read, and is therefore written back word for word. */
  isEdited = false;
  /** Whether it holds an opcode that the grammar lacks, whose ids we cannot see. */
  hasUnknownOpcodes = false;
  /** What is known of its types. The editor drops it when a declaration, or a decoration of one, changes. */
  typeTraits: Map<Id, TypeTraits> | undefined = undefined;
  /** What `declares` has worked out. The editor drops it when a capability comes or goes. */
  enabled: ReadonlySet<Capability> | undefined = undefined;
  readonly journal: Journal = new Journal();
  readonly index: ModuleIndex = new ModuleIndex();
  private readonly definitions = this.index.definitions;
  private readonly setNames = new Map<Instruction, string>();

  /** The N of SPIR-V 1.N. */
  get minorVersion(): number {
    return (this.version >>> 8) & 0xff;
  }

  /** Whether control flow must be structured, as it need not be in a kernel. */
  get isShader(): boolean {
    return !this.declares(Capability.Kernel) || this.declares(Capability.Shader);
  }

  get hasVulkanMemoryModel(): boolean {
    return this.memoryModel.first?.operands[1] === MemoryModel.Vulkan;
  }

  definition(id: Id): Instruction | undefined {
    return this.definitions.get(id);
  }

  /** The result type of `id`, or 0 if it is undefined or has none. */
  typeOf(id: Id): Id {
    return this.definition(id)?.typeId ?? 0;
  }

  /** The opcode that defines `id`, or OpNop if nothing does. */
  opcodeOf(id: Id): Op {
    return this.definition(id)?.opcode ?? Op.Nop;
  }

  block(id: Id): Block | undefined {
    const label = this.definition(id);
    return label?.opcode === Op.Label ? label.block : undefined;
  }

  function(id: Id): SpirvFunction | undefined {
    const definition = this.definition(id);
    return definition?.opcode === Op.Function ? definition.fn : undefined;
  }

  /** Whether `id` is a legal id that nothing defines now. */
  isFresh(id: Id): boolean {
    return id > 0 && id < MAX_ID_BOUND && this.definition(id) === undefined && !this.debugInfo?.isLineId(id);
  }

  /** Whether the ids are fresh and differ from one another. */
  areFresh(ids: readonly Id[]): boolean {
    let ascends = true;
    for (let at = 0; at < ids.length; at++) {
      if (!this.isFresh(ids[at])) return false;
      if (at > 0 && ids[at] <= ids[at - 1]) ascends = false;
    }
    return ascends || new Set(ids).size === ids.length;
  }

  /**
   * The instructions with `id` among their operands, names and decorations included, once each and in
   * creation order. Result types do not count: see `withType`. The list is live, so copy it before editing.
   */
  usersOf(id: Id): readonly Instruction[] {
    return this.index.usersOf(id);
  }

  /** A live list in no particular order: fine for drawing from, but no check may depend on the order. */
  withOpcode(opcode: Op): readonly Instruction[] {
    return this.index.withOpcode(opcode);
  }

  /** The instructions with this result type, OpFunction included. Live and unordered, like `withOpcode`. */
  withType(type: Id): readonly Instruction[] {
    return this.index.withType(type);
  }

  /** The first core type, fixed constant or global OpUndef with exactly this content that `accepts`; else 0. */
  findGlobal(opcode: Op, type: Id, operands: readonly number[], accepts?: (id: Id) => boolean): Id {
    for (const candidate of this.index.candidatesFor(opcode, type, operands)) {
      if (candidate.opcode !== opcode || candidate.typeId !== type || candidate.block) continue;
      if (sameWords(candidate.operands, operands) && (!accepts || accepts(candidate.id))) return candidate.id;
    }
    return 0;
  }

  /** Whether an OpCapability names it, or names one that implies it. */
  declares(capability: Capability): boolean {
    this.enabled ??= withImplied(this.capabilities.toArray().map(({ operands }) => operands[0]));
    return this.enabled.has(capability);
  }

  hasExtension(name: string): boolean {
    for (let at = this.extensions.first; at; at = at.next) if (decodeString(at.operands) === name) return true;
    return false;
  }

  extendedSetName(set: Id): string {
    const definition = this.definition(set);
    if (definition?.opcode !== Op.ExtInstImport) return '';
    let name = this.setNames.get(definition);
    if (name === undefined) {
      name = decodeString(definition.operands);
      this.setNames.set(definition, name);
    }
    return name;
  }

  /** The id under which an extended instruction set is imported, or 0. */
  findImport(name: string): Id {
    for (let at = this.imports.first; at; at = at.next) if (this.extendedSetName(at.id) === name) return at.id;
    return 0;
  }

  literalWordsOf(value: Id): number {
    const type = this.definition(this.typeOf(value));
    return type?.opcode === Op.TypeInt && type.operands[0] > 32 ? 2 : 1;
  }

  /** Visits every instruction in layout order, labels included. Do not edit meanwhile. */
  forEachInstruction(visit: (instruction: Instruction) => void): void {
    for (const section of this.sections) for (let at = section.first; at; at = at.next) visit(at);
    for (const { header, blocks, footer } of this.functions) {
      for (let at = header.first; at; at = at.next) visit(at);
      for (const block of blocks) {
        visit(block.label);
        for (let at = block.body.first; at; at = at.next) visit(at);
      }
      for (let at = footer.first; at; at = at.next) visit(at);
    }
  }
}

export function sameWords(a: readonly number[], b: readonly number[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
