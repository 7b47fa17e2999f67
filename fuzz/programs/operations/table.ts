// Every operation, and how often one program uses each.
import { Op } from '../../../spirv/enums.generated.ts';
import { isAggregate, scalarOf, type Type } from '../module/types.ts';
import type { Policy, Theme } from '../policy.ts';
import { COMPOSITE_OPERATIONS } from './composites.ts';
import { CONVERSION_OPERATIONS } from './conversions.ts';
import { FLOAT_OPERATIONS } from './floats.ts';
import { GEOMETRY_OPERATIONS } from './geometry.ts';
import { INTEGER_OPERATIONS, ORDERINGS } from './integers.ts';
import type { Group, Instruction, Operation, Sort } from './operation.ts';

export const OPERATIONS: readonly Operation[] = [
  ...INTEGER_OPERATIONS,
  ...FLOAT_OPERATIONS,
  ...CONVERSION_OPERATIONS,
  ...GEOMETRY_OPERATIONS,
  ...COMPOSITE_OPERATIONS,
];

/** What a theme makes of the weights of groups. */
const EMPHASES: Readonly<Record<Theme, Partial<Record<Group, number>>>> = {
  integers: { composites: 0.15, conversions: 0.6 },
  widths: { composites: 0.15, conversions: 1.6 },
  floats: { composites: 0.3, matrices: 0.3 },
  composites: { composites: 16 },
  matrices: { matrices: 10, geometry: 3, composites: 2 },
  booleans: { comparisons: 8, logic: 3, composites: 0.4 },
};

export interface Choice {
  readonly operation: Operation;
  readonly weight: number;
}

export const sortOf = (type: Type): Sort =>
  (isAggregate(type) ? 'aggregate' : type.kind === 'matrix' ? 'matrix' : scalarOf(type).kind) as Sort;

const mixes = new WeakMap<Policy, Partial<Record<Sort, readonly Choice[]>>>();

/** The operations that a program has for a value of this type. */
export function choicesFor(policy: Policy, type: Type): readonly Choice[] {
  const sort = sortOf(type);
  const mix = mixes.get(policy) ?? {};
  mixes.set(policy, mix);
  mix[sort] ??= OPERATIONS.filter(({ sorts, name }) => sorts.includes(sort) && policy.allows(name)).map((operation) => {
    const { group, weight } = operation;
    const ofGroup = EMPHASES[policy.theme][group] ?? 1;
    const leaning = (ofGroup > 1 ? 1 : policy.leaningTo(group)) * Math.sqrt(policy.leaningTo(operation));
    return { operation, weight: weight * ofGroup * leaning };
  });
  return mix[sort];
}

/** What OpSpecConstantOp may do in a shader of any version. */
const SPECIALISABLE: ReadonlySet<Op> = new Set([
  ...[Op.SConvert, Op.FConvert, Op.QuantizeToF16, Op.SNegate, Op.Not, Op.IAdd, Op.ISub, Op.IMul],
  ...[Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod, Op.BitwiseOr, Op.BitwiseXor, Op.BitwiseAnd],
  ...[Op.ShiftRightLogical, Op.ShiftRightArithmetic, Op.ShiftLeftLogical, Op.IEqual, Op.INotEqual, ...ORDERINGS],
  ...[Op.LogicalOr, Op.LogicalAnd, Op.LogicalNot, Op.LogicalEqual, Op.LogicalNotEqual, Op.Select],
  ...[Op.VectorShuffle, Op.CompositeExtract, Op.CompositeInsert],
]);

export function isSpecialisable({ opcode, isGlsl }: Instruction, minor: number): boolean {
  return !isGlsl && (SPECIALISABLE.has(opcode) || (opcode === Op.UConvert && minor >= 4));
}
