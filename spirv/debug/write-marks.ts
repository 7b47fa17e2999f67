import { isAvailableBefore } from '../availability.ts';
import { DebugOp, Op } from '../enums.generated.ts';
import { type Id, Instruction, MAX_ID_BOUND } from '../instruction.ts';
import { type Module, sameWords } from '../module.ts';
import { isExtInst, isMerge, isTerminator, isTiedToPrevious } from '../opcodes.ts';
import { isDebugSet, isShaderDebugSet, startsLine } from './debug-info.ts';

const NO_LINE = new Instruction(Op.NoLine, 0, 0);
const DECLARABLE: readonly Op[] = [Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter];

/**
 * Lays out an edited module that has debug information, with the marks and ids that spirv-fuzz would write.
 * It departs from that only where the result would be invalid. The module is left as it is.
 */
export class MarkWriter {
  /** The module's bound, raised over the marks that had no id. */
  bound: number;
  /** The ids made up for DebugNoLines. */
  readonly noLineIds: Id[] = [];
  /** Whether it has departed from spirv-fuzz's layout. */
  hasRepaired = false;

  private readonly shaderSet: Id;
  private readonly scopesPrecedePhis: boolean;
  private readonly keepsToBlocks: boolean;
  private readonly lineIds = new Set<Id>();
  private line: Instruction | undefined = undefined;
  private scope: Instruction | undefined = undefined;
  private isAtBlockStart = false;

  constructor(
    private readonly module: Module,
    private readonly emit: (instruction: Instruction) => void = () => {},
  ) {
    this.bound = module.bound;
    this.shaderSet = module.imports.toArray().find(({ id }) => isShaderDebugSet(module.extendedSetName(id)))?.id ?? 0;
    this.keepsToBlocks = module.debugInfo?.keepsMarksInBlocks === true;
    this.scopesPrecedePhis = module.findImport('OpenCL.DebugInfo.100') !== 0;
  }

  writeAll(): this {
    const { module } = this;
    // Global debug instructions come after the other globals.
    const late = new Set<Instruction>();
    module.forEachInstruction((instruction) => {
      if (instruction.list === module.globals && this.comesLate(instruction, late)) late.add(instruction);
      else if (isSpoilt(module, instruction)) this.hasRepaired = true;
      else this.write(instruction);
      if (instruction === module.globals.last) for (const each of late) this.write(each);
    });
    return this;
  }

  private comesLate({ opcode, operands, idSlots }: Instruction, late: ReadonlySet<Instruction>): boolean {
    const { module } = this;
    if (isExtInst(opcode) && isDebugSet(module.extendedSetName(operands[0]))) return true;
    const needsLate =
      late.size > 0 && idSlots.some((slot) => late.has(module.definition(operands[slot]) as Instruction));
    this.hasRepaired ||= needsLate;
    return needsLate;
  }

  private write(instruction: Instruction): void {
    const { opcode, lines } = instruction;
    const isTied = isTiedToPrevious(instruction);
    if (!lines && !isTied) this.endLine(instruction);
    else if (lines && !isTied) for (const line of lines) this.writeLine(line, instruction);
    if (opcode === Op.Label) this.isAtBlockStart = true;
    else if (opcode !== Op.Variable && opcode !== Op.Phi) this.isAtBlockStart = false;
    if (!isTied) this.enterScope(instruction.scope, instruction);
    this.emit(instruction);
    if (isMerge(opcode) || isTerminator(opcode)) this.line = undefined;
    if (this.keepsToBlocks && isTerminator(opcode)) this.scope = undefined;
  }

  private writeLine(line: Instruction, before: Instruction): void {
    if (this.line && sameWords(this.line.operands, line.operands)) return;
    if (isExtInst(line.opcode)) {
      if (!this.admits(line, before)) return;
      this.isAtBlockStart = false;
      this.enterScope(line.scope, before);
      const isTaken = line.id === 0 || this.lineIds.has(line.id) || this.module.definition(line.id) !== undefined;
      this.hasRepaired ||= isTaken;
      this.lineIds.add(line.id);
      if (isTaken) this.emitWithNewId(line);
      else this.emit(line);
    } else {
      this.enterScope(line.scope, before);
      this.emit(line);
    }
    this.line = startsLine(line) ? line : undefined;
  }

  /** Once the set is imported, spirv-fuzz ends even an OpLine with a DebugNoLine. */
  private endLine(before: Instruction): void {
    const { module, line, shaderSet } = this;
    if (!line) return;
    this.line = undefined;
    const noLine = new Instruction(Op.ExtInst, module.findGlobal(Op.TypeVoid, 0, []), 0, [shaderSet, DebugOp.NoLine]);
    if (shaderSet !== 0 && this.admits(noLine, before)) this.noLineIds.push(this.emitWithNewId(noLine));
    else if (line.opcode === Op.Line) this.emit(NO_LINE);
  }

  /** A change of scope among a block's OpPhis and variables is lost, unless it may be written there. */
  private enterScope(scope: Instruction | undefined, before: Instruction): void {
    const old = this.scope;
    if (scope === old || (scope && old && sameWords(scope.operands, old.operands))) return;
    if (!this.isAtBlockStart || this.scopesPrecedePhis) {
      const { typeId, operands } = scope ?? (old as Instruction);
      const mark = scope ?? new Instruction(Op.ExtInst, typeId, 0, [operands[0], DebugOp.NoScope]);
      if (!this.admits(mark, before)) return;
      this.emitWithNewId(mark);
    }
    this.scope = scope;
  }

  /** What a mark refers to may have been deleted, or be a local value that its instruction has moved away from. */
  private admits(mark: Instruction, before: Instruction): boolean {
    const { module } = this;
    const { typeId, operands, idSlots } = mark;
    const isValid =
      mayStandBefore(module, mark, before) &&
      !(this.keepsToBlocks && (!before.block || before.opcode === Op.Label)) &&
      module.definition(typeId) !== undefined &&
      idSlots.every((slot) => isInReach(module, operands[slot], before));
    this.hasRepaired ||= !isValid;
    return isValid;
  }

  /** Answers the id, or 0 where none is left and the mark is dropped. */
  private emitWithNewId(mark: Instruction): Id {
    if (this.bound >= MAX_ID_BOUND) {
      this.hasRepaired = true;
      return 0;
    }
    this.emit(mark.copy(this.bound));
    return this.bound++;
  }
}

function isInReach(module: Module, id: Id, before: Instruction): boolean {
  const definition = module.definition(id);
  const isLocal = definition?.block !== undefined || definition?.opcode === Op.FunctionParameter;
  return isLocal ? isAvailableBefore(module, id, before) : definition !== undefined;
}

/** Whether it is a DebugDeclare of something other than a variable, or a DebugValue with a computed index. */
function isSpoilt(module: Module, { opcode, operands }: Instruction): boolean {
  const set = opcode === Op.ExtInst ? module.extendedSetName(operands[0]) : '';
  // The oldest set has no such rules.
  if (!isDebugSet(set) || set === 'DebugInfo') return false;
  if (operands[1] === DebugOp.Declare) return !DECLARABLE.includes(module.opcodeOf(operands[3]));
  // A debug variable, whose type is void, may be an index too.
  const isIndex = (id: Id): boolean =>
    module.opcodeOf(id) === Op.Constant || module.opcodeOf(module.typeOf(id)) === Op.TypeVoid;
  return operands[1] === DebugOp.Value && !operands.slice(5).every(isIndex);
}

/** A mark must be inside a function, and a non-semantic one after all OpPhis and variables. */
export function mayStandBefore(module: Module, mark: Instruction, instruction: Instruction): boolean {
  const { opcode, fn, list } = instruction;
  if (!fn || opcode === Op.Function || (list === fn.footer && opcode !== Op.FunctionEnd)) return false;
  const set = module.extendedSetName(mark.operands[0]);
  if (!isShaderDebugSet(set)) return set !== '';
  const isBeforeEntry = list === fn.header || instruction === fn.blocks[0]?.label;
  let next = isBeforeEntry ? fn.blocks[0]?.body.first : instruction;
  // Old-style debug instructions may stand among them.
  while (next && isExtInst(next.opcode)) next = next.next;
  return next?.opcode !== Op.Phi && next?.opcode !== Op.Variable && next?.opcode !== Op.UntypedVariableKHR;
}
