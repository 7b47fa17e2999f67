// The rows of the tables that expressions are made from.
import { type Capability, Glsl, type Op } from '../../../spirv/enums.generated.ts';
import { opcodeName } from '../../../spirv/grammar.ts';
import type { Generation } from '../generation.ts';
import type { Type } from '../module/types.ts';
import type { Cell, Cells } from '../values/cells.ts';
import type { Domain } from '../values/numbers.ts';

/** Instructions that compilers' rules combine with one another. */
export type Group =
  | 'arithmetic'
  | 'bits'
  | 'fields'
  | 'extremes'
  | 'comparisons'
  | 'logic'
  | 'conversions'
  | 'packing'
  | 'rounding'
  | 'functions'
  | 'geometry'
  | 'matrices'
  | 'composites';

/** `int`, `float` and `bool` stand for vectors of them too. */
export type Sort = 'int' | 'float' | 'bool' | 'matrix' | 'aggregate';

/** An instruction with its types settled. */
export interface Form {
  readonly result: Type;
  readonly operands: readonly Type[];
  readonly literals?: readonly number[];
  /** For operands that not every number suits. */
  readonly domains?: readonly (Domain | undefined)[];
  readonly capabilities?: readonly Capability[];
  /** Whether it only moves cells, so that an operand may have holes. */
  readonly moves?: boolean;
  readonly isStrict?: boolean;
  /** Undefined unless the result is sure to be defined and comparable. */
  evaluate(operands: readonly Cells[]): Cells | undefined;
  /** Whether some devices leave the result undefined. */
  isFragile?(operands: readonly Cells[]): boolean;
}

export interface Instruction {
  readonly name: string;
  readonly opcode: number;
  readonly isGlsl: boolean;
}

export interface Operation extends Instruction {
  readonly group: Group;
  readonly weight: number;
  readonly sorts: readonly Sort[];
  /** A form in which some operand has the given type, if there is one. */
  form(given: Type, gen: Generation): Form | undefined;
}

export const core = (opcode: Op): Instruction => ({ name: opcodeName(opcode), opcode, isGlsl: false });
export const glsl = (opcode: Glsl): Instruction => ({ name: Glsl[opcode], opcode, isGlsl: true });

/** Makes the rows for operands of some sorts. */
export function rowsFor(
  ...sorts: Sort[]
): (instruction: Instruction, group: Group, weight: number, form: Operation['form']) => Operation {
  return (instruction, group, weight, form) => ({ ...instruction, group, weight, sorts, form });
}

/** What `perComponent` is told where a result is not safe. */
export const UNSAFE = false;

/** A scalar operand goes with every component. */
export function perComponent({ leaves }: Type, work: (cells: Cells) => Cell | typeof UNSAFE): Form['evaluate'] {
  return (operands) => {
    const result: Cell[] = [];
    for (let at = 0; at < leaves.length; at++) {
      const cell = work(operands.map((cells) => cells[cells.length > 1 ? at : 0]));
      if (cell === UNSAFE) return undefined;
      result.push(cell);
    }
    return result;
  };
}
