import { InputError } from '../files/input-error.ts';
import { decodeInstructions, isKnownOpcode } from './binary.ts';
import { Block } from './block.ts';
import { isDebugSet, startsLine } from './debug/debug-info.ts';
import { MarkReader } from './debug/read-marks.ts';
import { Op } from './enums.generated.ts';
import { SpirvFunction } from './function.ts';
import { opcodeName } from './grammar.ts';
import type { Id, Instruction, InstructionList } from './instruction.ts';
import { Module } from './module.ts';
import { CONDITIONAL_DECLARATIONS, isAnnotation, isExtInst, isTerminator } from './opcodes.ts';
import { idSlotsOf } from './operands.ts';

/** The section that an instruction outside any function belongs in. */
export function sectionFor(module: Module, opcode: Op): InstructionList {
  switch (opcode) {
    case Op.Capability:
      return module.capabilities;
    case Op.Extension:
      return module.extensions;
    case Op.ExtInstImport:
      return module.imports;
    case Op.MemoryModel:
    case Op.SamplerImageAddressingModeNV:
      return module.memoryModel;
    case Op.EntryPoint:
      return module.entryPoints;
    case Op.ExecutionMode:
    case Op.ExecutionModeId:
      return module.executionModes;
    case Op.String:
    case Op.Source:
    case Op.SourceContinued:
    case Op.SourceExtension:
      return module.sources;
    case Op.Name:
    case Op.MemberName:
      return module.names;
    case Op.ModuleProcessed:
      return module.processes;
    default:
      return isAnnotation(opcode) ? module.annotations : module.globals;
  }
}

/**
 * Builds the IR. It keeps every instruction in its order, a misplaced one too, so that writing gives the
 * same words. It refuses only what has no such form; `checkModule` says whether the rest is valid.
 */
export function readModule(words: Uint32Array): Module {
  return readKeeping(words, []);
}

function readKeeping(words: Uint32Array, ordinaryMarks: readonly Id[]): Module {
  const module = new Module();
  const reader = new Reader(module, words, ordinaryMarks);
  decodeInstructions(words, (instruction) => reader.take(instruction));
  reader.finish();
  const usedMarks = reader.marks?.finish();
  if (usedMarks?.length && ordinaryMarks.length === 0) return readKeeping(words, usedMarks);
  module.version = words[1];
  module.generator = words[2];
  module.bound = reader.marks?.bound ?? words[3];
  module.schema = words[4];
  return module;
}

class Reader {
  marks: MarkReader | undefined;
  private section = 0;
  private fn: SpirvFunction | undefined;
  private block: Block | undefined;
  private pendingLines: Instruction[] | undefined;
  private lineInForce: readonly Instruction[] | undefined;

  constructor(
    private readonly module: Module,
    private readonly words: Uint32Array,
    private readonly ordinaryMarks: readonly Id[],
  ) {}

  take(instruction: Instruction): void {
    const { module, marks } = this;
    const { opcode, id } = instruction;
    instruction.idSlots = idSlotsOf(opcode, instruction.operands, module);
    const role =
      marks && isExtInst(opcode) ? marks.absorb(instruction, !this.block && !!this.fn?.blocks.length) : undefined;
    if (role === 'absorbed') return;
    if (opcode === Op.Line || opcode === Op.NoLine || role === 'line') {
      instruction.scope = marks?.scope;
      this.pendingLines ??= [];
      this.pendingLines.push(instruction);
      return;
    }
    if (id !== 0 && module.definition(id)) throw new InputError(`%${id} is defined twice`);
    if (!isKnownOpcode(opcode)) module.hasUnknownOpcodes = true;
    this.attachLines(instruction);
    this.place(instruction);
    module.index.add(instruction);
    module.size++;
    if (marks) marks.cover(instruction);
    else if (opcode === Op.ExtInstImport && isDebugSet(module.extendedSetName(id)))
      this.marks = new MarkReader(module, this.words, this.ordinaryMarks);
  }

  finish(): void {
    if (this.fn) throw new InputError(`cut short: function %${this.fn.id} has no OpFunctionEnd`);
    this.module.trailingLines = this.pendingLines ?? [];
  }

  private attachLines(instruction: Instruction): void {
    const { pendingLines } = this;
    if (pendingLines) {
      const last = pendingLines[pendingLines.length - 1];
      this.lineInForce = startsLine(last) ? [last] : undefined;
      this.pendingLines = undefined;
    }
    instruction.lines = pendingLines ?? this.lineInForce;
    instruction.inheritsLines = !pendingLines;
  }

  private place(instruction: Instruction): void {
    const { opcode } = instruction;
    if (opcode === Op.Function) {
      if (this.fn) throw new InputError(`function %${instruction.id} starts inside function %${this.fn.id}`);
      this.fn = new SpirvFunction(this.module);
      this.module.functions.push(this.fn);
    }
    const { fn } = this;
    if (!fn) {
      if (opcode === Op.Label || opcode === Op.FunctionEnd || isTerminator(opcode)) {
        throw new InputError(`${opcodeName(opcode)} stands outside any function`);
      }
      this.listOutsideFunctions(opcode).link(instruction, undefined);
    } else if (opcode === Op.Label) {
      this.closeBlock();
      this.block = new Block(fn, instruction);
      this.block.index = fn.blocks.push(this.block) - 1;
      instruction.list = this.block.body;
      instruction.block = this.block;
    } else if (opcode === Op.FunctionEnd) {
      this.closeBlock();
      fn.footer.link(instruction, undefined);
      this.fn = undefined;
    } else if (this.block) {
      this.block.body.link(instruction, undefined);
      if (isTerminator(opcode)) this.block = this.lineInForce = undefined;
    } else if (fn.blocks.length === 0 && !isTerminator(opcode)) {
      fn.header.link(instruction, undefined);
    } else {
      throw new InputError(`${opcodeName(opcode)} stands outside any block of function %${fn.id}`);
    }
  }

  private closeBlock(): void {
    const last = this.block?.body.last;
    // An opcode that we do not know may well be a terminator.
    if (this.block && (!last || isKnownOpcode(last.opcode)))
      throw new InputError(`block %${this.block.id} has no terminator`);
    this.block = undefined;
  }

  private listOutsideFunctions(opcode: Op): InstructionList {
    const { functions, sections } = this.module;
    if (functions.length > 0) return functions[functions.length - 1].footer;
    if (isKnownOpcode(opcode) && !CONDITIONAL_DECLARATIONS.includes(opcode))
      this.section = Math.max(this.section, sections.indexOf(sectionFor(this.module, opcode)));
    return sections[this.section];
  }
}
