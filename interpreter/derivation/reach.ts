// How much of a shader some inputs exercise.
import type { Block } from '../../spirv/block.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { Executable, type Run } from '../execute.ts';
import type { Inputs } from '../inputs.ts';
import type { Observer } from '../machine/control-flow.ts';
import { orStop } from '../machine/halt.ts';
import type { Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { signedOfCell } from '../machine/scalars.ts';

/** What one run has seen of a block or a result. They are bits. */
enum Mark {
  Entered = 1,
  Zero = 2,
  Positive = 4,
  Negative = 8,
  /** It takes more than half of the bits of its type. */
  Large = 16,
  /** A comparison had equal operands. */
  Tie = 32,
}

/** The bits of `Mark` for each block and result, in the order in which one `Surveyor` first met them. */
export type Reach = Uint8Array;

export interface Survey {
  readonly reach: Reach;
  /** Undefined if it halted. */
  readonly run: Run | undefined;
}

/** How many blocks, and how many sorts of values of results, `reach` has and `known` lacks. */
export function gainOver(known: Reach, reach: Reach): { blocks: number; values: number } {
  let [blocks, values] = [0, 0];
  for (let at = 0; at < reach.length; at++) {
    const gained = reach[at] & ~known[at];
    if (gained === Mark.Entered) blocks++;
    else for (let bits = gained; bits !== 0; bits &= bits - 1) values++;
  }
  return { blocks, values };
}

export function joined(one: Reach, other: Reach): Reach {
  return one.map((marks, at) => marks | other[at]);
}

export function blocksIn(reach: Reach): number {
  return reach.filter((marks) => marks === Mark.Entered).length;
}

/** Runs programs of one module. Nothing else may run them, as a program has the cells of only one executable. */
export class Surveyor implements Observer {
  /** The blocks and results that its runs have executed so far, halted ones too. */
  work = 0;
  private readonly places = new Map<Id, number>();
  private readonly executables = new Map<Program, Executable>();
  private reach: Reach = new Uint8Array();

  survey(program: Program, inputs: Inputs, budget: number): Survey {
    const executable = this.executables.get(program) ?? new Executable(program, this);
    this.executables.set(program, executable);
    this.reach = new Uint8Array(
      program.module.functions.reduce((sum, fn) => sum + fn.blocks.length, program.module.size),
    );
    const run = orStop(() => executable.run(inputs, { budget }));
    return { reach: this.reach, run: 'kind' in run ? undefined : run };
  }

  /** Whether a block has run, or a comparison has gone both ways. */
  isExplored(reach: Reach, id: Id): boolean {
    const marks = reach[this.places.get(id) ?? -1];
    return marks === Mark.Entered || ((marks & Mark.Zero) !== 0 && (marks & Mark.Positive) !== 0);
  }

  entering({ id }: Block): Operation {
    const place = this.placeOf(id);
    return () => {
      this.work++;
      this.reach[place] = Mark.Entered;
    };
  }

  after(program: Program, { opcode, id, typeId, operands }: Instruction): Operation | undefined {
    const layout = typeId === 0 ? undefined : program.layouts.ofValue(typeId);
    if (!layout?.component || layout.isPointer) return undefined;
    const { isFloat, width } = layout.component;
    const [place, slot, large] = [this.placeOf(id), program.slot(id), 2 ** (width / 2)];
    const isComparison = opcode >= Op.UGreaterThan && opcode <= Op.FUnordGreaterThanEqual;
    const [left, right] = isComparison ? operands.map((operand) => program.slot(operand)) : [];
    return ({ values, doubts }) => {
      this.work++;
      for (let at = 0; at < layout.cells; at++) {
        // What is left open is never compared.
        if (!Number.isFinite(doubts[slot + at])) continue;
        const value = isFloat ? values[slot + at] : signedOfCell(values[slot + at], width);
        this.reach[place] |=
          (value === 0 ? Mark.Zero : value > 0 ? Mark.Positive : Mark.Negative) |
          (Math.abs(value) >= large ? Mark.Large : 0) |
          (isComparison && values[left + at] === values[right + at] ? Mark.Tie : 0);
      }
    };
  }

  private placeOf(id: Id): number {
    const place = this.places.get(id) ?? this.places.size;
    this.places.set(id, place);
    return place;
  }
}
