import type { Instruction } from '../../spirv/instruction.ts';
import type { Collective, Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';

/** For an extended instruction, `at` has the set's opcode and only the operands that follow it. */
export type Compiler<Result = Operation> = (program: Program, at: Instruction) => Result;

/** By opcode. */
export type OperationTable = Readonly<Record<number, Compiler>>;
export type CollectiveTable = Readonly<Record<number, Compiler<Collective>>>;
