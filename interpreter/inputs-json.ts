// NAME.inputs.json. Every field but `version` may be left out; docs/execution.md describes them.
import { createRequire } from 'node:module';
import type * as Zod from 'zod';
import { InputError } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import { type Binding, extentFieldOf, type ImageInput, type Inputs, type Memory, takesPatches } from './inputs.ts';
import { type NumberType, type ShaderInterface, STAGE_NAMES } from './interface.ts';
import type { Leaf } from './machine/layouts.ts';
import { numberAt, SCALARS, type Scalar, viewOf } from './machine/scalars.ts';
import { TEXEL_FORMAT_PATTERN, texelLayoutOf } from './texel-formats.ts';

const VERSION = 1;
export const MAX_MEMORY_BYTES = 2 ** 24;

/** Most commands read no inputs, and zod takes longer to load than they take to run. */
const loadZod = (): typeof Zod => createRequire(import.meta.url)('zod');

function schema() {
  const z = loadZod();
  const natural = z.int().min(0);
  const count = (most: number) => z.int().min(1).max(most);
  const even = count(4096).multipleOf(2, 'must be even');
  const number = z.union(
    [z.number(), z.string().regex(/^(-?\d+|-?Infinity|NaN)$/, 'must be a number')],
    'must be a number',
  );
  const numbers = z.array(number).optional();
  const typed = Object.fromEntries(Object.keys(SCALARS).map((type) => [type, numbers])) as Record<
    NumberType,
    typeof numbers
  >;
  const run = z
    .strictObject({ offset: natural.optional(), address: natural.optional(), ...typed })
    .refine(
      ({ offset: _, ...rest }) => Object.keys(rest).length === 1,
      'needs one of address, u32, i32, f32 and the like',
    );
  const memory = { size: natural.max(MAX_MEMORY_BYTES).optional(), data: z.array(run).optional() };
  const binding = { set: natural.default(0), binding: natural, element: natural.default(0) };
  const slot = { location: natural, component: natural.max(3).default(0) };
  const components = z.array(z.number()).min(1).max(4);
  const list = <Shape extends Zod.ZodRawShape>(shape: Shape) => z.array(z.strictObject(shape)).optional();
  return z.strictObject({
    version: z.literal(VERSION, `must be ${VERSION}`),
    /** Marks a file that spvmorph wrote beside a variant, and so may replace. */
    written: z.string().optional(),
    stage: z.enum(STAGE_NAMES).optional(),
    entryPoint: z.string().optional(),
    workgroups: z.tuple([count(4096), count(4096), count(64)]).optional(),
    framebuffer: z.tuple([even, even]).optional(),
    primitive: z.enum(['triangle', 'point']).optional(),
    vertexCount: count(65536).optional(),
    firstVertex: natural.max(65536).optional(),
    firstInstance: natural.max(65536).optional(),
    patchSize: count(32).optional(),
    specConstants: list({ id: natural, value: z.union([number, z.boolean()], 'must be a number or a boolean') }),
    pushConstants: z.strictObject({ data: memory.data }).optional(),
    buffers: list({ ...binding, ...memory }),
    addressed: list(memory),
    images: list({
      ...binding,
      format: z.string().regex(TEXEL_FORMAT_PATTERN, 'must be a format such as rgba8-unorm or r32-sfloat').optional(),
      size: z.array(count(65536)).min(1).max(3).optional(),
      layers: count(256).optional(),
      levels: count(17).optional(),
      samples: z.literal([1, 2, 4, 8, 16], 'must be 1, 2, 4, 8 or 16').optional(),
      texels: numbers,
    }),
    samplers: list({
      ...binding,
      filter: z.enum(['nearest', 'linear']).optional(),
      address: z.enum(['repeat', 'clamp-to-edge']).optional(),
    }),
    varyings: list({ ...slot, base: components, dx: components.optional(), dy: components.optional() }),
    attributes: list({ ...slot, values: z.array(components).min(1) }),
    namedInputs: list({ name: z.string(), values: z.array(components).min(1) }),
  });
}

/** What a user has fixed of a shader's inputs. `path` is the file that complaints name. */
export type InputOverrides = Zod.infer<ReturnType<typeof schema>> & { readonly path?: string };
export type ImageOverride = NonNullable<InputOverrides['images']>[number];
export type MemoryOverride = NonNullable<InputOverrides['addressed']>[number];

let builtSchema: ReturnType<typeof schema> | undefined;

export function overridesFromJson(text: string, path?: string): InputOverrides {
  builtSchema ??= schema();
  const { data, error } = builtSchema.safeParse(parseJson(text));
  if (data) return { ...data, path };
  const [{ path: place, message }] = error.issues;
  throw new InputError(place.length > 0 ? `${loadZod().core.toDotPath(place)}: ${message}` : message);
}

function jsonNumberAt(bytes: Uint8Array, offset: number, scalar: Scalar): number | string {
  const value = numberAt(viewOf(bytes), offset, scalar);
  const fits = scalar.isFloat ? Number.isFinite(value) : Number.isSafeInteger(Number(value));
  return fits ? Number(value) : String(value);
}

function memoryToJson({ bytes, addresses }: Memory, leaves: readonly Leaf[] | undefined): MemoryOverride {
  const data: NonNullable<MemoryOverride['data']> = [];
  const places =
    leaves?.map(({ offset, layout }) => ({ offset, scalar: layout.scalar })) ??
    Array.from(bytes, (_, offset) => ({ offset, scalar: SCALARS.u8 }));
  // An inputs file may have put data where the shader's types have none.
  const rest = bytes.slice();
  for (const { offset, scalar } of places) rest.fill(0, offset, offset + scalar.width / 8);
  for (let offset = 0; offset < rest.length; offset++)
    if (rest[offset] !== 0) places.push({ offset, scalar: SCALARS.u8 });
  let end = -1;
  for (const place of places.sort((a, b) => a.offset - b.offset)) {
    const { offset } = place;
    const value = numberAt(viewOf(bytes), offset, place.scalar);
    // JSON would lose the sign of the one and the payload of the other.
    const scalar =
      Object.is(value, -0) || Number.isNaN(value) ? SCALARS[`u${place.scalar.width}` as NumberType] : place.scalar;
    const run = offset === end ? data.at(-1)?.[scalar.name] : undefined;
    if (run) run.push(jsonNumberAt(bytes, offset, scalar));
    else data.push({ offset, [scalar.name]: [jsonNumberAt(bytes, offset, scalar)] });
    end = offset + scalar.width / 8;
  }
  return {
    size: bytes.length,
    data: [...data, ...addresses.map(({ offset, target }) => ({ offset, address: target }))],
  };
}

function texelsOf({ bytes, format }: ImageInput): (number | string)[] {
  const { scalar } = texelLayoutOf(format);
  const step = scalar.width / 8;
  return Array.from({ length: bytes.length / step }, (_, at) => jsonNumberAt(bytes, at * step, scalar));
}

/** A file that fixes all of the inputs. */
export function inputsToJson(
  inputs: Inputs,
  { specConstants }: ShaderInterface,
  map: ReadonlyMap<Memory, readonly Leaf[]>,
): string {
  const { stage, entryPoint, pushConstants } = inputs;
  const placed = ({ set, binding, element }: Binding) => ({ set, binding, element: element || undefined });
  const lists = {
    specConstants: inputs.specConstants.map(({ id, bytes }) => {
      const type = specConstants.find((constant) => constant.id === id)?.type ?? 'bool';
      return { id, value: type === 'bool' ? bytes.some(Boolean) : jsonNumberAt(bytes, 0, SCALARS[type]) };
    }),
    buffers: inputs.buffers.map((buffer) => ({ ...placed(buffer), ...memoryToJson(buffer, map.get(buffer)) })),
    addressed: inputs.addressed.map((memory) => memoryToJson(memory, map.get(memory))),
    images: inputs.images.map((image) => ({
      ...placed(image),
      format: image.format,
      size: image.size,
      layers: image.layers,
      levels: image.levels > 1 ? image.levels : undefined,
      samples: image.samples > 1 ? image.samples : undefined,
      texels: texelsOf(image),
    })),
    samplers: inputs.samplers.map((sampler) => ({
      ...placed(sampler),
      filter: sampler.filter,
      address: sampler.address,
    })),
    varyings: inputs.varyings.map(({ type: _, ...rest }) => rest),
    attributes: inputs.attributes.map(({ type: _, ...rest }) => rest),
    namedInputs: inputs.namedInputs.map(({ type: _, ...rest }) => rest),
  };
  const whole = {
    version: VERSION,
    stage,
    entryPoint,
    [extentFieldOf(stage)]: inputs[extentFieldOf(stage)],
    primitive: inputs.primitive === 'point' ? inputs.primitive : undefined,
    firstVertex: inputs.firstVertex || undefined,
    firstInstance: inputs.firstInstance || undefined,
    patchSize: takesPatches(stage) ? inputs.primitiveSize : undefined,
    pushConstants:
      pushConstants.bytes.length > 0 ? { data: memoryToJson(pushConstants, map.get(pushConstants)).data } : undefined,
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
  };
  return inputsText(whole);
}

/** As JSON in which a list of numbers stays on one line. */
export function inputsText(whole: object): string {
  return `${JSON.stringify(whole, undefined, 2).replace(/\[\n([^[\]{}]*)\]/g, (_, items: string) => `[${items.trim().replace(/\s+/g, ' ')}]`)}\n`;
}
