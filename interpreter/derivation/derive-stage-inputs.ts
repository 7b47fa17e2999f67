// What a vertex buffer or an earlier stage hands to the shader.
import { InputError } from '../../files/input-error.ts';
import { type Extent, extentFieldOf, type Inputs, takesPatches, type VaryingInput } from '../inputs.ts';
import type { StageSlot } from '../interface.ts';
import { SCALARS } from '../machine/scalars.ts';
import type { Brief } from './brief.ts';
import type { Dealer } from './styles.ts';

type StageInputs = Pick<
  Inputs,
  'primitive' | 'primitiveSize' | 'firstVertex' | 'firstInstance' | 'varyings' | 'attributes' | 'namedInputs'
>;
type Rows = readonly (readonly number[])[];

export function primitiveSizeFor({ overrides, interface: { stage, primitiveSize } }: Brief): number {
  return (takesPatches(stage) && overrides.patchSize) || primitiveSize;
}

function expectComponents({ name, count, type }: StageSlot, lists: Rows): void {
  if (lists.some(({ length }) => length !== count)) throw new InputError(`${name} has ${count} components`);
  const misfit = SCALARS[type].isFloat ? undefined : lists.flat().find((value) => !Number.isInteger(value));
  if (misfit !== undefined) throw new InputError(`${name}: ${misfit} is no ${type}`);
}

function givenFor<T extends Pick<StageSlot, 'location' | 'component'>>(slot: StageSlot, list: T[] = []): T | undefined {
  return list.find(({ location, component }) => location === slot.location && component === slot.component);
}

function varying({ overrides }: Brief, slot: StageSlot, isPoint: boolean, dealer: Dealer): VaryingInput {
  const { location, component, type, count } = slot;
  const given = givenFor(slot, overrides.varyings);
  const zeros = new Array<number>(count).fill(0);
  const isFlat = slot.isFlat || !SCALARS[type].isFloat || isPoint;
  if (given) {
    const { base, dx = zeros, dy = zeros } = given;
    expectComponents(slot, [base, dx, dy]);
    if (isFlat && [...dx, ...dy].some(Boolean))
      throw new InputError(`location ${location} is flat${isPoint ? ' across a point' : ''}, and has no dx or dy`);
    return { location, component, type, base, dx, dy };
  }
  dealer.turnTo({ source: 'stage' });
  if (!isFlat) return { location, component, type, ...dealer.plane(count) };
  const base = zeros.map(() => dealer.next(SCALARS[type], false));
  return { location, component, type, base, dx: zeros, dy: zeros };
}

/** The slots of one name, which a long vector of 64-bit numbers has several of, as one. */
function joinedByName(slots: readonly StageSlot[]): StageSlot[] {
  const joined = new Map<string, StageSlot>();
  for (const slot of slots) joined.set(slot.name, { ...slot, count: slot.count + (joined.get(slot.name)?.count ?? 0) });
  return [...joined.values()];
}

export function deriveStageInputs(brief: Brief, { stage, vertexCount }: Extent, dealer: Dealer): StageInputs {
  const { overrides, isComplete, interface: shader } = brief;
  const primitiveSize = primitiveSizeFor(brief);
  const takesVertices = extentFieldOf(stage) === 'vertexCount';
  if (takesVertices && vertexCount < primitiveSize)
    throw new InputError(`vertexCount: a primitive has ${primitiveSize} vertices`);
  const rowsFor = (slot: StageSlot, given: Rows | undefined): Rows => {
    expectComponents(slot, given ?? []);
    const length = !takesVertices ? 1 : slot.arrayLength > 0 ? vertexCount : Math.floor(vertexCount / primitiveSize);
    const draw = (): number => dealer.next(SCALARS[slot.type], false);
    dealer.turnTo({ source: 'stage' });
    return Array.from({ length }, (_, row) => given?.[row % given.length] ?? Array.from({ length: slot.count }, draw));
  };
  // Varyings were written for a triangle, unless their file says otherwise.
  const primitive =
    overrides.primitive ?? (shader.expectsPoints && !isComplete && !overrides.varyings ? 'point' : 'triangle');
  // A file that says how many vertices are drawn says where they start too.
  const start = stage === 'vertex' && !overrides.vertexCount ? dealer.drawStart() : undefined;
  return {
    firstVertex: overrides.firstVertex ?? start?.firstVertex ?? 0,
    firstInstance: overrides.firstInstance ?? start?.firstInstance ?? 0,
    primitive,
    primitiveSize,
    varyings:
      stage === 'fragment' ? shader.inputs.map((slot) => varying(brief, slot, primitive === 'point', dealer)) : [],
    attributes: (takesVertices ? shader.inputs : []).map((slot) => {
      const { location, component, type } = slot;
      return { location, component, type, values: rowsFor(slot, givenFor(slot, overrides.attributes)?.values) };
    }),
    namedInputs: joinedByName(shader.namedInputs).map((slot) => {
      const given = overrides.namedInputs?.find(({ name }) => name === slot.name);
      return { name: slot.name, type: slot.type, values: rowsFor(slot, given?.values) };
    }),
  };
}
