// Inputs like an application's: matrices that keep things in view, sizes that fit the run, and lights that shine on it.
import { Op } from '../../spirv/enums.generated.ts';
import { decodeString } from '../../spirv/strings.ts';
import { type Extent, extentFieldOf, gridOf, type Inputs, type SamplerInput } from '../inputs.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Scalar } from '../machine/scalars.ts';
import type { Brief } from './brief.ts';
import { thresholdsOf } from './daring-dealer.ts';
import { Dealer, type Plane, type Recipient, type Style } from './styles.ts';

type Range = Style['floats'];

/** The ranges of floats. Where one is missing, each recipient draws its own. */
export interface Scene {
  /** Those of buffers. */
  readonly scalars?: Range;
  readonly vectors?: Range;
  readonly stage?: Range;
  readonly image?: Range;
  /** Whether every pair in a buffer is the size of the run, whatever it is called. */
  readonly hasSizes?: boolean;
}

const GRAIN = 1024;
const SMALL: Range = [1 / 32, 3 / 8];
const UNIT: Range = [1 / 16, 1];
const NEAR_ONE: Range = [1 / 2, 1];
const LARGE: Range = [3 / 2, 4];
const PALETTE: readonly Range[] = [SMALL, SMALL, UNIT, NEAR_ONE, NEAR_ONE, LARGE, [-1, -1 / 4], [-1, 1], [4, 24]];

/** Vectors of one narrow range point nearly the same way, so that their dot products survive a clamp and a power. */
export const SCENES: readonly Scene[] = [
  { scalars: NEAR_ONE, vectors: LARGE, stage: NEAR_ONE, image: NEAR_ONE },
  { scalars: SMALL, vectors: UNIT, stage: UNIT, image: UNIT, hasSizes: true },
  { scalars: LARGE, vectors: NEAR_ONE, stage: SMALL, image: SMALL },
  { scalars: SMALL, vectors: SMALL, stage: [-1, 1], image: UNIT },
];

const SIZE = /resolution|viewport|extent|dim(ension)?s?$|size$/i;
const AXIS_NAMES = [/width$/i, /height$/i];
const COUNT = /count$|^num|size$|length$|^n$/i;
/** GraphicsFuzz's shaders rely on its being (0, 1). */
const INJECTION_SWITCH = 'injectionSwitch';

/** The innermost member of a struct on the way to a number. */
interface Member {
  readonly key: string;
  /** What holds the number itself. */
  readonly parent: Layout;
  readonly grandparent: Layout | undefined;
}

function memberAt(block: Layout, path: readonly number[]): Member {
  let [key, parent, grandparent]: [string, Layout, Layout | undefined] = ['', block, undefined];
  for (const [depth, index] of path.entries()) {
    if (!parent.element) key = `${parent.type} ${index}`;
    if (depth < path.length - 1) [parent, grandparent] = [parent.partAt(index), parent];
  }
  return { key, parent, grandparent };
}

/** Each gives other numbers of its sort. So the integers that lead to some code can stay, while the floats vary. */
export interface Salts {
  readonly integers: number;
  readonly floats: number;
}

export class SceneDealer extends Dealer {
  private range: Range = UNIT;
  /** What the next number has to be, if it has a part to play. */
  private role: number | undefined = undefined;
  private readonly ranges = new Map<string, Range>();
  private readonly names: ReadonlyMap<string, string>;
  private readonly grid: readonly number[];
  private readonly isDispatch: boolean;
  private readonly scene: Scene;
  private readonly integers: Dealer;
  private parameters = 0;
  /** What most parameters take and some data, as those are often modes and end marks. */
  private readonly modes: readonly bigint[];

  /** Integers come from `style`. */
  constructor(
    style: Style,
    private readonly salts: Salts,
    { program }: Brief,
    extent: Extent,
  ) {
    super(style, Math.imul(salts.floats + 1, 0x85ebca6b));
    this.integers = new Dealer(style, Math.imul(salts.integers + 1, 0xc2b2ae35));
    this.scene = salts.floats % (3 * SCENES.length) < SCENES.length ? SCENES[salts.floats % SCENES.length] : {};
    this.modes =
      salts.integers === 0 ? [] : [0n, ...(salts.integers === 1 ? [] : thresholdsOf(program.module).integers)];
    const named = program.module.withOpcode(Op.MemberName);
    this.names = new Map(named.map(({ operands }) => [`${operands[0]} ${operands[1]}`, decodeString(operands, 2)]));
    this.grid = gridOf(extent, program.workgroupSize);
    this.isDispatch = extentFieldOf(extent.stage) === 'workgroups';
  }

  override turnTo(recipient: Recipient): void {
    this.role = undefined;
    if (recipient.source !== 'buffer') {
      this.range = this.scene[recipient.source] ?? this.oneOf(PALETTE);
      return;
    }
    const { block, path } = recipient;
    const { key, parent, grandparent } = memberAt(block, path);
    const isVector = parent.opcode === Op.TypeVector;
    this.range = (isVector ? this.scene.vectors : this.scene.scalars) ?? this.ranges.get(key) ?? this.oneOf(PALETTE);
    this.ranges.set(key, this.range);
    const [column, row] = [path[path.length - 2], path[path.length - 1]];
    if (grandparent?.opcode === Op.TypeMatrix) this.range = row === column ? [3 / 4, 9 / 8] : [-1 / 16, 1 / 8];
    else if (isVector) this.role = this.roleInVector(this.names.get(key) ?? '', parent.length, row);
    else if (parent.opcode === Op.TypeStruct)
      this.role = this.roleOfScalar(this.names.get(key) ?? '', parent.partAt(row));
  }

  override next(scalar: Scalar, isData: boolean): number {
    if (this.role !== undefined && this.role < 2 ** Math.min(scalar.width - 1, 15)) return this.role;
    if (scalar.isFloat) return this.float();
    const { modes, integers, salts } = this;
    const isMode = isData
      ? modes.length > 1 && integers.between(0, 2) === 0
      : modes.length > 0 && integers.between(0, 5) > 0;
    if (!isMode) return integers.next(scalar, isData);
    // From one salt to the next, a parameter goes through them all.
    const mode = isData ? integers.oneOf(modes) : modes[(salts.integers + this.parameters++) % modes.length];
    const width = Math.min(scalar.width, 32);
    return Number(scalar.isSigned ? BigInt.asIntN(width, mode) : BigInt.asUintN(width, mode));
  }

  override texel(scalar: Scalar, isNormalised: boolean): number {
    return scalar.isFloat ? this.float() : super.texel(scalar, isNormalised);
  }

  /** It stays within the range across the framebuffer. */
  override plane(count: number): Plane {
    const [low, high] = this.range;
    const slopes = (): number[] =>
      Array.from({ length: count }, () => this.float([(low - high) / 2, (high - low) / 2]));
    const [dx, dy] = [slopes(), slopes()];
    const base = dx.map((across, at) =>
      this.float([low - Math.min(0, across) - Math.min(0, dy[at]), high - Math.max(0, across) - Math.max(0, dy[at])]),
    );
    return { base, dx, dy };
  }

  /** A coordinate that is clamped to the edge shows no change. */
  override addressMode(): SamplerInput['address'] {
    return 'repeat';
  }

  override drawStart(): Pick<Inputs, 'firstVertex' | 'firstInstance'> {
    return { firstVertex: this.salts.floats % 2 ? 0 : this.between(1, 3), firstInstance: this.between(1, 3) };
  }

  private float([low, high]: Range = this.range): number {
    return this.between(Math.round(low * GRAIN), Math.round(high * GRAIN)) / GRAIN;
  }

  private roleInVector(name: string, length: number, axis: number): number | undefined {
    if (name === INJECTION_SWITCH) return axis;
    const isNamed = SIZE.test(name) && this.salts.floats % 4 !== 3;
    return (this.scene.hasSizes && length === 2) || isNamed ? this.grid[axis] : undefined;
  }

  private roleOfScalar(name: string, { component }: Layout): number | undefined {
    const axis = AXIS_NAMES.findIndex((pattern) => pattern.test(name));
    if (axis >= 0 && this.salts.floats % 4 !== 3) return this.grid[axis];
    const isCount = this.isDispatch && !component?.isFloat && COUNT.test(name) && this.salts.floats % 2 === 1;
    return isCount ? this.grid.reduce((all, count) => all * count) : undefined;
  }
}
