import { Op } from '../spirv/enums.generated.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import { SEED_BUDGET } from './derivation/choose-inputs.ts';
import { compile, Executable } from './execute.ts';
import type { Inputs } from './inputs.ts';
import type { Observer } from './machine/control-flow.ts';
import { Halt, orStop } from './machine/halt.ts';
import type { Operation } from './machine/lane.ts';
import type { Program } from './machine/program.ts';
import { type Scalar, signedOfCell } from './machine/scalars.ts';
import type { WideIntegers } from './machine/wide-integers.ts';

const MAX_ENTRIES = 20_000;
const TRACED: ReadonlySet<Op> = new Set([Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypeMatrix]);

export interface TracedValue {
  readonly id: Id;
  readonly invocation: number;
  /** The literal words of each component, column by column for a matrix. Undefined if any component is. */
  readonly value: readonly (readonly number[])[] | undefined;
}

export interface Trace {
  /** In the order of execution. A parameter counts as a result of its function's entry. */
  readonly entries: readonly TracedValue[];
  /** Whether the run would have gone on. */
  readonly isCut: boolean;
}

const literal = new DataView(new ArrayBuffer(8));

function wordsOfCell(cell: number, scalar: Scalar, wide: WideIntegers): number[] {
  const { width, isFloat, isSigned } = scalar;
  if (!isFloat && width <= 32) return [(isSigned ? signedOfCell(cell, width) : cell) >>> 0];
  scalar.write(literal, 0, cell, wide);
  if (width === 16) return [literal.getUint16(0, true)];
  return width === 32 ? [literal.getUint32(0, true)] : [literal.getUint32(0, true), literal.getUint32(4, true)];
}

class Tracer implements Observer {
  readonly entries: TracedValue[] = [];

  entering(): undefined {}

  after(program: Program, { id, typeId }: Instruction): Operation | undefined {
    const layout = typeId === 0 ? undefined : program.layouts.ofValue(typeId);
    if (!layout?.component || !TRACED.has(layout.opcode)) return undefined;
    const { component, cells } = layout;
    const slot = program.slot(id);
    return ({ index, values, doubts }) => {
      if (this.entries.length === MAX_ENTRIES) throw new Halt('over-budget', 'the trace is full');
      const value = doubts.subarray(slot, slot + cells).includes(Number.NaN)
        ? undefined
        : Array.from(values.subarray(slot, slot + cells), (cell) => wordsOfCell(cell, component, program.wide));
      this.entries.push({ id, invocation: index, value });
    };
  }
}

/**
 * The booleans, numbers, vectors and matrices that one run computes, up to any undefined behaviour. Undefined if the
 * interpreter does not model the module.
 */
export function traceValues(words: Uint32Array, inputs: Inputs): Trace | undefined {
  const tracer = new Tracer();
  const stop = orStop(() => {
    new Executable(compile(words).executableFor(inputs).program, tracer).run(inputs, { budget: SEED_BUDGET });
    return undefined;
  });
  return stop?.kind === 'unsupported' ? undefined : { entries: tracer.entries, isCut: stop?.kind === 'over-budget' };
}
