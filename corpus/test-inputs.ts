// Turns what a script or a job says into inputs that fit one shader, and names what does not fit.
import { InputError, unlessBadInput } from '../files/input-error.ts';
import { type Brief, briefFor } from '../interpreter/derivation/brief.ts';
import { extentsFor } from '../interpreter/derivation/choose-inputs.ts';
import { deriveInputs } from '../interpreter/derivation/derive-inputs.ts';
import { Dealer, STYLES } from '../interpreter/derivation/styles.ts';
import type { CompiledShader } from '../interpreter/execute.ts';
import { type InputOverrides, overridesFromJson } from '../interpreter/inputs-json.ts';
import { orStop } from '../interpreter/machine/halt.ts';
import type { Workload } from '../interpreter/workload.ts';

/** Every variant is run on the whole framebuffer, and tests draw far more pixels than fuzzing can afford. */
const MAX_PIXELS = 64 * 64;

/** Some fields of an inputs file. */
export type Fields = Omit<InputOverrides, 'version' | 'path'>;

/** One thing that a test says, and its `FILE:LINE`. */
export interface Statement {
  readonly place: string;
  readonly fields: Fields;
}

/** The fields that are lists of things, each with what tells its things apart. */
const KEYS: Readonly<Record<string, readonly string[]>> = {
  specConstants: ['id'],
  buffers: ['set', 'binding', 'element'],
  images: ['set', 'binding', 'element'],
  samplers: ['set', 'binding', 'element'],
  varyings: ['location', 'component'],
  attributes: ['location', 'component'],
};

type Thing = Readonly<Record<string, unknown>>;

/** Later data is written over earlier data, unless the memory gets a new size. An image is replaced whole. */
function overlaid(earlier: Thing | undefined, later: Thing): Thing {
  if (!earlier?.data || later.size !== undefined) return later;
  const [first, ...rest] = (later.data ?? []) as object[];
  return {
    ...earlier,
    ...later,
    data: [...(earlier.data as object[]), ...(first ? [{ offset: 0, ...first }] : []), ...rest],
  };
}

/** Where two say something of one thing, the later wins. */
export function mergedInputs(layers: readonly Fields[]): InputOverrides {
  const merged: Record<string, unknown> = {};
  const lists = new Map<string, Map<string, Thing>>();
  for (const [field, value] of layers.flatMap((layer) => Object.entries(layer))) {
    if (field in KEYS && value) {
      const things = lists.get(field) ?? new Map<string, Thing>();
      for (const thing of value as Thing[]) {
        const key = KEYS[field].map((name) => thing[name]).join();
        things.set(key, overlaid(things.get(key), thing));
      }
      lists.set(field, things);
    } else if (value !== undefined)
      merged[field] = field === 'pushConstants' ? overlaid(merged[field] as Thing, value as Thing) : value;
  }
  const listed = [...lists].map(([field, things]) => [field, [...things.values()]]);
  return { version: 1, ...merged, ...Object.fromEntries(listed) };
}

/** As an inputs file spells it. */
export function jsonNumberOf(value: number | bigint): number | string {
  return typeof value === 'number' && Number.isFinite(value) ? value : String(value);
}

/** Collects the statements about one entry point. */
export class TestInputs {
  readonly notes: string[] = [];
  private readonly statements: Statement[] = [];

  /** `choice` picks the entry point and specialises it, which decides what else fits. */
  private constructor(
    readonly brief: Brief,
    private readonly choice: Fields,
  ) {}

  /** Undefined if the interpreter does not model the shader, which then needs no inputs. */
  static of(shader: CompiledShader, choice: Fields = {}): TestInputs | undefined {
    const brief = orStop(() => briefFor(shader, [], { version: 1, ...choice }));
    return 'kind' in brief ? undefined : new TestInputs(brief, choice);
  }

  add(place: string, fields: Fields): void {
    this.statements.push({ place, fields });
  }

  note(place: string, text: string): void {
    this.notes.push(`${place}: ${text}`);
  }

  addFramebuffer(place: string, width: number, height: number): void {
    if (this.brief.interface.stage !== 'fragment') return;
    if (width * height <= MAX_PIXELS) this.add(place, { framebuffer: [width + (width % 2), height + (height % 2)] });
    else
      this.note(
        place,
        `only a corner of the ${width} × ${height} pixels is drawn, as all would make each variant slow`,
      );
  }

  /** The statements that fit. The workload has the rest derived. */
  fitted(): { inputs: InputOverrides; workload: Workload | undefined } {
    return (
      unlessBadInput(() => this.attempt(this.statements)) ??
      this.attempt(this.statements.filter((statement) => this.fits(statement)))
    );
  }

  private fits(statement: Statement): boolean {
    try {
      this.attempt([statement]);
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.note(statement.place, `not used: ${error.message}`);
      return false;
    }
  }

  private attempt(statements: readonly Statement[]): ReturnType<TestInputs['fitted']> {
    const inputs = overridesFromJson(
      JSON.stringify(mergedInputs([this.choice, ...statements.map(({ fields }) => fields)])),
    );
    const brief = { ...this.brief, overrides: inputs };
    const workload = orStop(() => deriveInputs(brief, extentsFor(brief)[0], new Dealer(STYLES[0])));
    return { inputs, workload: 'kind' in workload ? undefined : workload };
  }
}
