// Marks are the instructions that say where the code after them comes from: lines and scopes. As in spirv-fuzz they
// are not in the module's lists. The reader turns them into `lines` and `scope` of the instructions that they cover.
import { DebugOp, Op } from '../enums.generated.ts';
import type { Id, Instruction } from '../instruction.ts';

export function isShaderDebugSet(name: string): boolean {
  return name.startsWith('NonSemantic.Shader.DebugInfo');
}

export function isDebugSet(name: string): boolean {
  return isShaderDebugSet(name) || name === 'OpenCL.DebugInfo.100' || name === 'DebugInfo';
}

/** Whether one of an instruction's `lines` starts a line, rather than ending one. */
export function startsLine({ opcode, operands }: Instruction): boolean {
  return opcode === Op.Line || (opcode !== Op.NoLine && operands[1] === DebugOp.Line);
}

/** A mark of the input, and the instruction that it stood before. */
export interface PlacedMark {
  readonly mark: Instruction;
  readonly before: Instruction | undefined;
}

/** What a module that imports a debug-information set keeps beside its instructions. */
export class DebugInfo {
  readonly marksAsRead: PlacedMark[] = [];
  /** The ids among the operands of those marks, which `usersOf` does not show. */
  readonly mentioned: Set<Id> = new Set();
  /** For the id of each DebugLine and DebugNoLine, the instruction that was last given it. */
  readonly carriers: Map<Id, Instruction> = new Map();
  /**
   * spirv-fuzz ends a function's last scope after the terminator. Tools that are older than the module's version of
   * the set reject that, so once no bytes of spirv-fuzz's are there to match, marks are kept inside blocks.
   */
  keepsMarksInBlocks = false;

  constructor(readonly wordsAsRead: Uint32Array) {}

  /** Whether a line of some instruction in the module has this id. */
  isLineId(id: Id): boolean {
    const carrier = this.carriers.get(id);
    return carrier?.list !== undefined && carrier.lines?.some((line) => line.id === id) === true;
  }
}
