// Applies what a user has fixed, and says what does not fit the shader.
import { InputError } from '../../files/input-error.ts';
import { type Inputs, type Memory, takesPatches } from '../inputs.ts';
import { type InputOverrides, MAX_MEMORY_BYTES, type MemoryOverride } from '../inputs-json.ts';
import type { NumberType, ShaderInterface } from '../interface.ts';
import { roundToWidth, SCALARS, type Scalar, viewOf } from '../machine/scalars.ts';
import { resourceName } from '../outputs.ts';

export function writeNumber(
  bytes: Uint8Array,
  offset: number,
  scalar: Scalar,
  value: number | string,
  what: string,
): void {
  const { width, isFloat, isSigned, name } = scalar;
  if (offset + width / 8 > bytes.length)
    throw new InputError(`${what}: the data does not fit in its ${bytes.length} bytes`);
  if (isFloat) {
    scalar.write(viewOf(bytes), offset, roundToWidth(Number(value), width));
    return;
  }
  const whole = Number.isInteger(Number(value)) ? BigInt(value) : undefined;
  if (whole === undefined || whole !== (isSigned ? BigInt.asIntN(width, whole) : BigInt.asUintN(width, whole)))
    throw new InputError(`${what}: ${value} is no ${name}`);
  for (let at = 0; at < width / 8; at++) bytes[offset + at] = Number(BigInt.asUintN(8, whole >> BigInt(8 * at)));
}

/** Writes the override's data into the memory's bytes. A run with no offset follows the one before it. */
export function overridden(memory: Memory, override: MemoryOverride | undefined, what: string): Memory {
  let { addresses } = memory;
  let end = 0;
  for (const { offset = end, address, ...typed } of override?.data ?? []) {
    const [type, numbers] = Object.entries(typed)[0] ?? ['u64', [0]];
    const scalar = SCALARS[type as NumberType];
    end = offset;
    for (const number of numbers ?? []) {
      writeNumber(memory.bytes, end, scalar, number, what);
      end += scalar.width / 8;
    }
    addresses = addresses.filter((known) => known.offset + 8 <= offset || known.offset >= end);
    if (address !== undefined) addresses = [...addresses, { offset, target: address }];
  }
  return { bytes: memory.bytes, addresses };
}

/** The first bytes of what the override gives, and zeros where it gives none. */
export function truncated(override: MemoryOverride | undefined, size: number): Memory {
  const room = (override?.data ?? []).reduce((end, { offset = end, ...run }) => {
    const [numbers] = Object.values(run);
    return Math.max(end, offset + 8 * (Array.isArray(numbers) ? numbers.length : 1));
  }, size);
  const { bytes, addresses } = overridden(
    { bytes: new Uint8Array(Math.min(room, MAX_MEMORY_BYTES)), addresses: [] },
    override,
    'push constants',
  );
  return { bytes: bytes.slice(0, size), addresses: addresses.filter(({ offset }) => offset + 8 <= size) };
}

export function specConstantsFrom(
  { specConstants = [] }: InputOverrides,
  declared: ShaderInterface['specConstants'],
): Inputs['specConstants'] {
  return specConstants.map(({ id, value }) => {
    const what = `specialisation constant ${id}`;
    const type = declared.find((constant) => constant.id === id)?.type;
    if (!type) throw new InputError(`the shader has no ${what}`);
    const scalar = SCALARS[type === 'bool' ? 'u32' : type];
    const bytes = new Uint8Array(scalar.width / 8);
    writeNumber(bytes, 0, scalar, typeof value === 'boolean' ? Number(value) : value, what);
    return { id, bytes };
  });
}

/** Refuses an override that names nothing among the inputs. */
export function expectAllUsed(overrides: InputOverrides, inputs: Inputs): void {
  for (const field of ['buffers', 'images', 'samplers'] as const) {
    const names = new Set(inputs[field].map(resourceName));
    const stray = overrides[field]?.map(resourceName).find((name) => !names.has(name));
    if (stray) throw new InputError(`${field}: the shader has no ${field.slice(0, -1)} at ${stray}`);
  }
  for (const field of ['varyings', 'attributes'] as const) {
    for (const { location, component } of overrides[field] ?? []) {
      if (!inputs[field].some((input) => input.location === location && input.component === component))
        throw new InputError(`${field}: the shader has none at location ${location}, component ${component}`);
    }
  }
  for (const { name } of overrides.namedInputs ?? []) {
    if (!inputs.namedInputs.some((input) => input.name === name))
      throw new InputError(`namedInputs: the shader has none that is called ${name}`);
  }
  if (overrides.patchSize && !takesPatches(inputs.stage))
    throw new InputError(`patchSize: a ${inputs.stage} shader takes no patches`);
  if ((overrides.firstVertex || overrides.firstInstance) && inputs.stage !== 'vertex')
    throw new InputError('firstVertex and firstInstance are only for a vertex shader');
  if (overrides.primitive && inputs.stage !== 'fragment')
    throw new InputError('primitive: only a fragment shader is run for one');
  for (const { addresses } of [inputs.pushConstants, ...inputs.buffers, ...inputs.addressed]) {
    const stray = addresses.find(({ target }) => target >= inputs.addressed.length);
    if (stray) throw new InputError(`there is no addressed buffer ${stray.target}`);
  }
}
