import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { floatOfWords, integerOfWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { isSigned, widthOf } from '../../spirv/types.ts';
import { roundToWidth, type Scalar } from '../machine/scalars.ts';
import { Dealer, type Plane, type Style } from './styles.ts';

/** The numbers at which a shader's branches may turn. */
export interface Thresholds {
  readonly integers: readonly bigint[];
  readonly floats: readonly number[];
}

/** How many in a hundred numbers of each sort leave their style's range. */
export interface Daring {
  readonly data: number;
  readonly parameters: number;
  readonly floats: number;
  /** How many in a hundred of those lie at a threshold. */
  readonly thresholds: number;
}

/** NaN, infinities and subnormals are left out, as little that is computed from them is compared. */
const EDGE_FLOATS = [
  0,
  0,
  1,
  -1,
  0.5,
  -0.5,
  2,
  -2,
  1.5,
  -2.5,
  3,
  -7,
  2 ** -10,
  255,
  -256,
  2 ** 15,
  -(2 ** 24),
  2 ** 31,
];

/** The literals of its switches, and the scalar constants that it compares with, for the cases and comparisons wanted. */
export function thresholdsOf(module: Module, isWanted: (id: Id) => boolean = () => true): Thresholds {
  const [integers, floats] = [new Set<bigint>(), new Set<number>()];
  for (const { id, typeId, operands } of module.withOpcode(Op.Constant)) {
    const comparisons = module
      .usersOf(id)
      .filter(({ opcode }) => opcode >= Op.IEqual && opcode <= Op.FUnordGreaterThanEqual);
    if (!comparisons.some((comparison) => isWanted(comparison.id))) continue;
    const width = widthOf(module, typeId);
    if (module.opcodeOf(typeId) === Op.TypeFloat) floats.add(floatOfWords(operands, width));
    else integers.add(integerOfWords(operands, width, isSigned(module, typeId)));
  }
  for (const { operands } of module.withOpcode(Op.Switch)) {
    const width = widthOf(module, module.typeOf(operands[0]));
    const words = width > 32 ? 2 : 1;
    for (let at = 2; at < operands.length; at += words + 1)
      if (isWanted(operands[at + words])) integers.add(integerOfWords(operands.slice(at, at + words), width, true));
  }
  return { integers: [...integers], floats: [...floats] };
}

/** Mixes the edges of each type, and a shader's own thresholds, into the numbers of a style. */
export class DaringDealer extends Dealer {
  /** Each `salt` gives other numbers. */
  constructor(
    style: Style,
    salt: number,
    private readonly daring: Daring,
    private readonly thresholds: Thresholds,
  ) {
    super(style, Math.imul(salt + 1, 0x9e3779b1));
  }

  override next(scalar: Scalar, isData: boolean): number {
    // A number holds no more than 53 bits.
    return Number(this.stored(scalar.isFloat ? scalar : { ...scalar, width: Math.min(scalar.width, 32) }, isData));
  }

  override stored(scalar: Scalar, isData: boolean): number | string {
    const { floats, data, parameters } = this.daring;
    if (!this.dares(scalar.isFloat ? floats : isData ? data : parameters)) return super.next(scalar, isData);
    if (scalar.isFloat) return this.float(scalar.width);
    const value = this.integer(scalar.width, isData);
    return String(scalar.isSigned ? BigInt.asIntN(scalar.width, value) : BigInt.asUintN(scalar.width, value));
  }

  override texel(scalar: Scalar, isNormalised: boolean): number {
    if (!scalar.isFloat && !isNormalised) return this.next(scalar, true);
    const most = scalar.isFloat ? 64 : 2 ** (scalar.width - Number(scalar.isSigned)) - 1;
    const least = scalar.isSigned ? -most : 0;
    const value = this.dares(this.daring.floats) ? this.oneOf([least, 0, most]) : this.between(least, most);
    return scalar.isFloat ? value / most : value;
  }

  override plane(count: number): Plane {
    if (!this.dares(this.daring.floats)) return super.plane(count);
    const reach = this.oneOf([256, 1024, 4096]);
    const some = (): number[] => Array.from({ length: count }, () => this.between(-reach, reach) / 1024);
    return { base: some(), dx: some(), dy: some() };
  }

  private dares(percent: number): boolean {
    return this.between(0, 99) < percent;
  }

  private float(width: number): number {
    const { floats } = this.thresholds;
    const isNear = floats.length > 0 && this.dares(this.daring.thresholds);
    const value = isNear ? this.oneOf(floats) + this.between(-1, 1) / 16 : this.oneOf(EDGE_FLOATS);
    const rounded = roundToWidth(value, width);
    return Number.isFinite(rounded) && rounded !== 0 ? rounded : 0;
  }

  /** A count or an index seldom bears a large value, so a parameter gets fewer of them. */
  private integer(width: number, isData: boolean): bigint {
    const { integers } = this.thresholds;
    const near = (value: bigint): bigint => value + BigInt(this.oneOf([-1, 0, 0, 1]));
    if (integers.length > 0 && this.dares(this.daring.thresholds)) return near(this.oneOf(integers));
    if (this.dares(isData ? 25 : 60)) return BigInt(this.oneOf([0, 0, 1, -1, -2, width - 1]));
    if (this.dares(35)) return near(1n << BigInt(width - 1));
    if (this.dares(50)) return near(BigInt(this.oneOf([1, 1, -1])) << BigInt(this.between(1, width - 2)));
    return [0, 1, 2, 3].reduce((bits) => (bits << 16n) | BigInt(this.between(0, 0xffff)), 0n);
  }
}
