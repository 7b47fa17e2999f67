// Each program draws its own narrow mix. Leaving most things out lets the rest meet often, and keeps a common bug from
// hiding rarer ones.
import type { Capability } from '../../spirv/enums.generated.ts';
import { enumerantName } from '../../spirv/grammar.ts';
import type { Chooser } from '../../transformations/engine/generation/chooser.ts';
import type { Dialect, Shape } from '../dialects.ts';
import { leaned, type Yields } from '../leanings.ts';
import type { ProgramBias } from '../program-bias.ts';
import { weightedKey } from '../weighted.ts';
import type { Environment } from './environment.ts';
import { BOOL, F32, FLOATS, I32, INTEGERS, isPlain, scalarOf, type Type, U32 } from './module/types.ts';
import { capabilityOf } from './module/writer.ts';
import type { Form } from './operations/operation.ts';

export const PROGRAM_STAGES = ['compute', 'fragment', 'vertex'] as const;
export type ProgramStage = (typeof PROGRAM_STAGES)[number];

/** How often each family of statements leads a program. */
const FAMILIES = { values: 52, branches: 12, loops: 10, kernels: 4, memory: 15, calls: 3, invocations: 4 };
export type Family = keyof typeof FAMILIES;

/** The same for what its expressions work on. */
const THEMES = { integers: 34, widths: 22, floats: 21, composites: 13, matrices: 6, booleans: 4 };
export type Theme = keyof typeof THEMES;

function shapeOf(type: Type): Shape {
  if (!isPlain(type)) return { kind: 'other', isSigned: undefined };
  const { kind, signed } = scalarOf(type);
  return { kind: type.kind === 'vector' ? 'vector' : 'scalar', isSigned: kind === 'int' ? signed : undefined };
}

export class Policy {
  readonly stage: ProgramStage;
  readonly invocations: number;
  readonly lead: Family;
  readonly families: Readonly<Record<Family, number>>;
  readonly theme: Theme;
  /** The scalars that it may use, and those that expressions start from, the likelier ones more than once. */
  readonly scalars: readonly Type[];
  readonly favourites: readonly Type[];
  /** The narrow widths that storage buffers may hold. */
  readonly storedWidths: readonly number[];
  /** About how many instructions the module gets. */
  readonly size: number;
  readonly nesting: number;
  /** Chances: that a type is a vector, that an expression is all constants, and that a constant is specialised. */
  readonly vectors: number;
  readonly folding: number;
  readonly specialising: number;
  /** The chance that the length of an array is a specialisation constant. */
  readonly specialisedLengths: number;
  /** The chance that a register lives in phis, and not in a variable. */
  readonly phis: number;
  /** The chance of each gap in a layout. */
  readonly slack: number;
  /** Whether sums and products are decorated NoContraction. */
  readonly isStrict: boolean;
  /** Whether it works on NaNs and infinities, which the entry point then asks to keep. */
  readonly keepsSpecials: boolean;
  /** Whether pointer arguments may alias, in which case they and the variables say so. */
  readonly aliases: boolean;
  private readonly decided = new Map<string, boolean>();
  private readonly leanings = new Map<unknown, number>();

  constructor(
    private readonly choose: Chooser,
    readonly environment: Environment,
    stage: ProgramStage | undefined,
    private readonly bias: ProgramBias,
    private readonly dialect?: Dialect,
    yields?: Yields,
  ) {
    const lead = weightedKey(choose, leaned('lead', FAMILIES, yields));
    this.lead = lead;
    this.stage =
      stage ??
      weightedKey(choose, {
        compute: 7,
        fragment: lead === 'branches' ? 4 : 2,
        vertex: lead === 'invocations' ? 0 : 1,
      });
    this.invocations = {
      compute: choose.oneOf(lead === 'values' ? [1, 2, 4, 4, 4, 4, 4, 4] : [1, 1, 2, 3, 4, 4, 4, 4]),
      fragment: 4,
      vertex: 3,
    }[this.stage];
    const guests = lead === 'values' ? 0.04 : 0.3;
    const shareOf = (family: string): number =>
      family === lead ? 6 : choose.chance(family === 'invocations' ? guests / 6 : guests) ? 2 : 0;
    const shares = Object.fromEntries(Object.keys(FAMILIES).map((family) => [family, shareOf(family)]));
    this.families = { ...(shares as Record<Family, number>), values: shares.values || 0.5 };
    this.theme = weightedKey(choose, leaned('theme', THEMES, yields));
    const optional = [...INTEGERS, ...FLOATS].filter((type) => type.width !== 32 && this.mayUse(type));
    const wanted = (kind: string): number =>
      this.theme === 'widths' ? (kind === 'int' ? 0.65 : 0.15) : kind === 'float' && this.isFloaty ? 0.25 : 0.07;
    const extra = optional.filter(({ kind, width }) => this.decide(`${kind}${width}`, wanted(kind)));
    this.scalars = [BOOL, U32, I32, F32, ...extra];
    this.favourites = this.favouritesAmong(extra);
    this.storedWidths = [8, 16].filter(
      (width) => environment.minor >= 3 && choose.chance(0.4) && this.allows(`StorageBuffer${width}BitAccess`),
    );
    // Other families write more after their last statement.
    this.size = lead === 'values' ? choose.between(220, 320) : choose.between(140, 270);
    this.nesting = choose.between(1, 4);
    this.vectors =
      this.theme === 'composites' || this.theme === 'matrices' ? 0.85 : choose.oneOf([0, 0, 0.1, 0.2, 0.6]);
    this.folding = choose.oneOf([0, 0.05, 0.1, 0.1, 0.6]);
    this.specialising = this.allows('OpSpecConstant') ? choose.oneOf([0, 0, 0, 0, 0.1, 0.6]) : 0;
    this.specialisedLengths = !dialect && this.allows('OpSpecConstant') ? choose.oneOf([0, 0, 0, 0, 0.7]) : 0;
    this.phis = this.allows('OpPhi') ? choose.oneOf([0, 0, 0.6, 1, 1]) : 0;
    this.slack = dialect ? 0 : choose.oneOf([0, 0, 0.3]);
    this.isStrict = choose.chance(0.1);
    this.keepsSpecials =
      this.theme === 'floats' &&
      environment.minor >= 4 &&
      choose.chance(0.25) &&
      this.allows('SignedZeroInfNanPreserve');
    this.aliases = choose.chance(0.25);
  }

  /** Whether the program may use all that is named. Each name is decided once. */
  allows(...names: readonly string[]): boolean {
    if (this.dialect && names.some((name) => this.dialect?.lacks.has(name))) return false;
    return names.every((name) => !Object.hasOwn(this.bias, name) || this.decide(name, this.bias[name]));
  }

  allowsCapability(capability: Capability): boolean {
    return this.allows(enumerantName('Capability', capability) as string);
  }

  /** Whether it may use an instruction that it has on these types. */
  allowsForm(name: string, { result, operands, capabilities = [] }: Form): boolean {
    if (this.dialect?.forms.get(name)?.(shapeOf(result), operands.map(shapeOf)) === false) return false;
    return capabilities.every((capability) => this.allowsCapability(capability));
  }

  /** How much more or less often than usual this program does something. */
  leaningTo(what: unknown): number {
    const leaning = this.leanings.get(what) ?? this.choose.oneOf([0.05, 0.5, 1, 1, 4]);
    this.leanings.set(what, leaning);
    return leaning;
  }

  private get isFloaty(): boolean {
    return this.theme === 'floats' || this.theme === 'matrices';
  }

  private decide(name: string, chance: number): boolean {
    const answer = this.decided.get(name) ?? this.choose.chance(chance);
    this.decided.set(name, answer);
    return answer;
  }

  private mayUse(type: Type): boolean {
    if (this.environment.isOpenGl && (type.kind !== 'float' || type.width !== 64)) return false;
    // Narrow numbers may have to be converted on their way in and out.
    const conversions = type.width > 32 ? [] : type.kind === 'int' ? ['OpSConvert', 'OpUConvert'] : ['OpFConvert'];
    return this.allowsCapability(capabilityOf(type) as Capability) && this.allows(...conversions);
  }

  private favouritesAmong(extra: readonly Type[]): Type[] {
    const [integers, floats] = ['int', 'float'].map((wanted) => extra.filter(({ kind }) => kind === wanted));
    if (this.isFloaty) return [F32, F32, F32, F32, ...floats, ...floats, ...floats, this.choose.oneOf([I32, U32])];
    if (this.theme === 'composites') return [F32, F32, I32, U32, ...extra];
    if (this.theme === 'booleans') return [BOOL, BOOL, BOOL, I32, U32, F32];
    return [I32, U32, ...integers, ...integers, ...floats];
  }
}
