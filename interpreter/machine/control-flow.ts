import type { Block } from '../../spirv/block.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import { IdTable } from '../../spirv/id-table.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { integerOfWords } from '../../spirv/literals.ts';
import { compileCollective, compileOperation, hasCollectives } from '../operations/compile.ts';
import { moving } from '../operations/composites.ts';
import { narrowing } from '../operations/relaxed-precision.ts';
import { branchInDoubt } from './detours.ts';
import { blaming, undefinedBehaviour, unsupported } from './halt.ts';
import { copyCells, type Lane, type Operation, type Segment } from './lane.ts';
import type { Program } from './program.ts';

/** Is shown what a run does, instruction by instruction. */
export interface Observer {
  /** Told when a run first gets to the block. It may answer an operation to run each time. */
  entering(block: Block): Operation | undefined;
  /** An operation to run after each execution of the instruction, if it is of interest. */
  after(program: Program, instruction: Instruction): Operation | undefined;
}

/** Groups of three: the source, the target, and how many cells to copy. */
type Moves = readonly number[];

function perform(lane: Lane, moves: Moves): void {
  for (let at = 0; at < moves.length; at += 3) copyCells(lane, moves[at], moves[at + 1], moves[at + 2]);
}

const finish = (): undefined => undefined;
const MAX_CALL_DEPTH = 10_000;

/** Compiles each block when a run first gets there, as much of a variant is dead. */
export class ControlFlow {
  private readonly starts = new IdTable<Segment>();
  private readonly countsIterations: boolean;

  constructor(
    private readonly program: Program,
    private readonly observer?: Observer,
  ) {
    program.placeLocals();
    this.countsIterations = hasCollectives(program.module);
  }

  entryOf(fn: SpirvFunction | undefined): Segment {
    return fn?.blocks.length ? this.startOf(fn.entry) : unsupported('a function with no body');
  }

  private startOf(block: Block): Segment {
    return this.starts.get(block.id) ?? this.compile(block);
  }

  private compile(block: Block): Segment {
    const { program, observer } = this;
    const create = (ordinal: number): Segment => ({
      block,
      ordinal,
      operations: [],
      instructions: [],
      collective: undefined,
      exit: finish,
    });
    const start = create(0);
    let segment = start;
    let at = block.first;
    const append = (operation: Operation | undefined): void => {
      if (!operation) return;
      segment.operations.push(operation);
      segment.instructions.push(at);
    };
    try {
      append(observer?.entering(block));
      for (const parameter of block === block.fn.entry ? block.fn.parameters : []) {
        append(narrowing(program, parameter.id));
        append(observer?.after(program, parameter));
      }
      for (; at.next; at = at.next) {
        const collective = compileCollective(program, at);
        if (collective || at.opcode === Op.FunctionCall) {
          const next = create(segment.ordinal + 1);
          segment.instructions.push(at);
          segment.collective = collective;
          segment.exit = collective ? () => next : this.call(at, next);
          segment = next;
          if (!collective)
            append(moving(program.slot(at.operands[0]), program.slot(at.id), program.layoutOf(at.id).cells));
          append(collective ? narrowing(program, at.id) : narrowing(program, at.id, at.operands[0]));
        } else append(at.opcode === Op.Phi ? narrowing(program, at.id) : compileOperation(program, at));
        append(observer?.after(program, at));
      }
      segment.instructions.push(at);
      segment.collective = compileCollective(program, at);
      segment.exit = segment.collective ? finish : this.terminator(block, at);
    } catch (error) {
      throw blaming(error, at);
    }
    this.starts.set(block.id, start);
    return start;
  }

  private call({ operands }: Instruction, next: Segment): Segment['exit'] {
    const { program } = this;
    const callee = program.module.function(operands[0]);
    const moves: number[] = [];
    for (const [at, { id }] of (callee?.parameters ?? []).entries())
      moves.push(program.slot(operands[at + 1]), program.slot(id), program.layoutOf(id).cells);
    let entry: Segment | undefined;
    return (lane) => {
      if (lane.returns.push(next) > MAX_CALL_DEPTH) unsupported('recursion');
      perform(lane, moves);
      entry ??= this.entryOf(callee);
      return entry;
    };
  }

  private terminator(block: Block, { opcode, operands }: Instruction): Segment['exit'] {
    const { program } = this;
    switch (opcode) {
      case Op.Branch:
        return this.edge(block, operands[0]);
      case Op.BranchConditional: {
        const condition = program.slot(operands[0]);
        const [taken, untaken] = [this.edge(block, operands[1]), this.edge(block, operands[2])];
        if (operands[1] === operands[2]) return taken;
        return (lane) => {
          if (lane.doubts[condition] !== 0) branchInDoubt(lane, block, lane.doubts[condition], 'the condition');
          return lane.values[condition] ? taken(lane) : untaken(lane);
        };
      }
      case Op.Switch:
        return this.multiway(block, operands);
      case Op.Return:
        return (lane) => lane.returns.pop();
      case Op.ReturnValue: {
        const move = moving(program.slot(operands[0]), program.slot(block.fn.id), program.layoutOf(operands[0]).cells);
        return (lane) => {
          move(lane);
          return lane.returns.pop();
        };
      }
      case Op.Kill:
      case Op.TerminateInvocation:
        return (lane) => {
          lane.isDiscarded = true;
          return undefined;
        };
      case Op.Unreachable:
        return () => undefinedBehaviour('control arrives');
      default:
        return unsupported('the instruction');
    }
  }

  private multiway(block: Block, operands: readonly number[]): Segment['exit'] {
    const otherwise = this.edge(block, operands[1]);
    if (block.successors.length === 1) return otherwise;
    const selector = this.program.slot(operands[0]);
    const { width } = this.program.layoutOf(operands[0]).scalar;
    const words = width > 32 ? 2 : 1;
    const cases = new Map<number | bigint, Segment['exit']>();
    for (let at = 2; at < operands.length; at += words + 1) {
      const whole = BigInt.asUintN(width, integerOfWords(operands.slice(at, at + words), width, false));
      const literal = width > 32 ? whole : Number(whole);
      if (!cases.has(literal)) cases.set(literal, this.edge(block, operands[at + words]));
    }
    return (lane) => {
      if (lane.doubts[selector] !== 0) branchInDoubt(lane, block, lane.doubts[selector], 'the selector');
      const cell = lane.values[selector];
      return (cases.get(width > 32 ? this.program.wide.integerOf(cell, width, false) : cell) ?? otherwise)(lane);
    };
  }

  private edge(from: Block, label: Id): Segment['exit'] {
    let target: Segment | undefined;
    let moves: Moves = [];
    let counter = 0;
    let isBackEdge = false;
    return (lane) => {
      if (!target) {
        const to = this.program.module.block(label) ?? unsupported('a branch to no block');
        moves = this.phiMoves(from, to);
        if (this.countsIterations && to.isLoopHeader) {
          counter = this.program.slot(label);
          isBackEdge = to.dominates(from);
        }
        target = this.startOf(to);
      }
      if (moves.length > 0) perform(lane, moves);
      if (counter !== 0) lane.values[counter] = isBackEdge ? lane.values[counter] + 1 : 0;
      return target;
    };
  }

  /** A block's OpPhis read together, so one that reads another goes by way of its spare cells. */
  private phiMoves(from: Block, to: Block): Moves {
    const { program } = this;
    const early: number[] = [];
    const late: number[] = [];
    for (const { id, operands } of to.phis) {
      const parent = operands.findIndex((operand, at) => at % 2 === 1 && operand === from.id);
      if (parent < 0) unsupported(`%${id} = OpPhi with no value for block %${from.id}`);
      const value = operands[parent - 1];
      const [slot, { cells }] = [program.slot(id), program.layoutOf(id)];
      const readsPhi = program.module.definition(value)?.block === to;
      if (readsPhi) early.push(program.slot(value), slot + cells, cells);
      late.push(readsPhi ? slot + cells : program.slot(value), slot, cells);
    }
    return early.concat(late);
  }
}
