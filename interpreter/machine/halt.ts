import { opcodeName } from '../../spirv/grammar.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Stop } from '../verdict.ts';

/** Ends a run early. Whoever knows the instruction or the invocation at fault adds it on the way out. */
export class Halt extends Error {
  instruction: Instruction | undefined = undefined;
  invocation = -1;

  constructor(
    readonly kind: Stop['kind'],
    message: string,
  ) {
    super(message);
  }

  get stop(): Stop {
    const { kind } = this;
    if (!this.instruction || kind === 'over-budget') return { kind, message: this.message };
    const { id, opcode, block } = this.instruction;
    const instruction = `${id ? `%${id} = ` : ''}${opcodeName(opcode)}${block ? ` in block %${block.id}` : ''}`;
    const message = `${this.message} at ${instruction}`;
    return kind === 'unsupported' ? { kind, message } : { kind, message, instruction };
  }
}

export function undefinedBehaviour(what: string): never {
  throw new Halt('undefined-behaviour', what);
}

export function unsupported(what: string): never {
  throw new Halt('unsupported', `${what} is not modelled`);
}

/** Names the instruction in a `Halt` that has none yet, and answers the error for throwing on. */
export function blaming(error: unknown, instruction: Instruction): unknown {
  if (error instanceof Halt) error.instruction ??= instruction;
  return error;
}

/** The result of `work`, or why it halted. */
export function orStop<T>(work: () => T): T | Stop {
  try {
    return work();
  } catch (error) {
    if (error instanceof Halt) return error.stop;
    if (error instanceof RangeError && error.message.includes('call stack'))
      return { kind: 'unsupported', message: 'so deep a nest of calls or types is not modelled' };
    throw error;
  }
}
