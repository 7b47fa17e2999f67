// Loads and stores to places that are, overlap or just miss one another.
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation, MemoryObject } from '../generation.ts';
import { arrayOf, U32 } from '../module/types.ts';
import { compute } from '../values/apply.ts';
import { drawCondition, drawValue } from '../values/expressions.ts';
import { integersIn } from '../values/numbers.ts';
import { drawCells, integerOf } from '../values/operands.ts';
import { drawScalarType } from '../values/shapes.ts';
import { opaque, type Value } from '../values/value.ts';
import {
  type Access,
  blurred,
  copy,
  drawAccess,
  observeLoaded,
  readFrom,
  snapshotOf,
  storeNew,
  writeTo,
} from './accesses.ts';
import { IF, writeIf } from './branches.ts';
import { mayCall, writeCalls } from './calls.ts';
import { drawCourse, mostTrips, plainCourse } from './courses.ts';
import { LOOP, LOOP_CONTROLS, mayLoop, writeLoop } from './loops.ts';
import { load, partOf, store } from './objects.ts';
import { mayNest, type Statement, type WriteInner } from './statement.ts';

/** A run of accesses to one object, with any statement in between. */
function writeRun(gen: Generation, inner: WriteInner): void {
  const { choose, body, scope } = gen;
  const object = scope.focus && choose.chance(0.8) ? scope.focus : choose.oneOf(scope.objects);
  const lead = object === scope.focus ? scope.focusTurns : [];
  const accesses: Access[] = [];
  /** Output only after later stores, which must not change them. */
  const held: Value[] = [];
  const count = scope.focus ? choose.between(1, 2) : choose.between(2, 5);
  for (let left = count; left > 0; left--) {
    const earlier = choose.chance(0.7) ? accesses[0] : choose.pick(accesses);
    const access = earlier && choose.chance(0.35) ? earlier : drawAccess(gen, object, earlier?.turns ?? lead);
    accesses.push(access);
    if (!object.isReadOnly && choose.chance(left === 1 && count > 2 ? 0.3 : 0.65)) writeTo(gen, access);
    else if (choose.chance(0.4)) held.push(readFrom(gen, access));
    else observeLoaded(gen, readFrom(gen, access));
    if (left > 1 && !scope.focus && choose.chance(0.3)) {
      gen.within({ focus: object, focusTurns: access.turns }, () => inner(1));
      if (!body.isOpen) return;
    }
  }
  for (const value of held) observeLoaded(gen, value);
}

/** Reads or writes at or near the focus: here, under a condition, in a loop or in a call. */
function interfere(gen: Generation, writes: boolean): void {
  const { choose, policy, scope } = gen;
  const touch = (): void => {
    const { focus, focusTurns, objects } = gen.scope;
    if (!focus) return;
    const mayAlias = (other: MemoryObject): boolean => other.type === focus.type && !other.isReadOnly;
    const object = policy.aliases && choose.chance() ? choose.oneOf([focus, ...objects.filter(mayAlias)]) : focus;
    const access = blurred(gen, drawAccess(gen, object, focusTurns));
    if (writes) writeTo(gen, access);
    else observeLoaded(gen, readFrom(gen, access));
  };
  const further = (): void => (choose.chance(0.2) ? interfere(gen, writes) : touch());
  const where = weightedKey(choose, {
    here: 5,
    branch: mayNest(gen) && policy.allows(...IF) ? 1.5 : 0,
    loop: mayLoop(gen) && policy.allows(...LOOP) ? 0.7 : 0,
    call: mayCall(gen) && policy.allows('OpFunctionCall') ? 3 : 0,
  });
  if (where === 'here' || !scope.focus) touch();
  else if (where === 'call')
    writeCalls(gen, () => (policy.aliases && choose.chance() ? writeHazard(gen) : further()), true);
  else if (where === 'branch') writeIf(gen, drawCondition(gen), choose.shuffled([further, undefined]));
  else {
    const course = drawCourse(gen, true);
    writeLoop(gen, { course, test: 'header', control: choose.oneOf(LOOP_CONTROLS), carried: [], body: further });
  }
}

/** Two accesses to one place, which a compiler could merge but for what comes between them. */
function writeHazard(gen: Generation): void {
  const { choose, scope } = gen;
  const writable = scope.objects.filter(({ isReadOnly }) => !isReadOnly);
  const object = writable.find((each) => each === scope.focus) ?? choose.pick(writable);
  if (!object) return;
  const kind = weightedKey(choose, { forwarding: 5, deadStore: 4, reload: 2.5, storeBack: 1, copy: 3 });
  const first = drawAccess(gen, object, [], kind === 'copy' && choose.chance(0.6) ? object.type : undefined);
  const { place, turns } = first;
  const between = (writes: boolean): void =>
    gen.within({ focus: object, focusTurns: turns }, () => interfere(gen, writes));
  const again = (): Access => (choose.chance(0.7) ? first : { ...first, pointer: gen.pointerTo(place) });
  const output = (access: Access): void => observeLoaded(gen, readFrom(gen, access));
  if (kind === 'forwarding' || kind === 'deadStore') {
    storeNew(gen, first);
    between(kind === 'forwarding');
    // A store that covers only part of an earlier one leaves the rest alive.
    if (kind === 'deadStore') storeNew(gen, choose.chance(0.7) ? again() : drawAccess(gen, object, turns));
    if (kind === 'forwarding' || choose.chance(0.4)) output(again());
  } else if (kind === 'copy') {
    const other = choose.chance(0.4) && drawAccess(gen, choose.oneOf(writable), [], place.type);
    const target = other && copy(gen, other, first) ? other : snapshotOf(gen, first);
    between(true);
    output(choose.chance() ? target : drawAccess(gen, target.place));
  } else {
    const before = readFrom(gen, first);
    between(true);
    if (kind === 'storeBack') store(gen, place, before, again().pointer);
    else observeLoaded(gen, before);
    output(again());
  }
}

/** An array whose length differs between the input sets, filled by a loop and read at its end. */
function writeSpecialisedArray(gen: Generation): void {
  const { body, inputs, results } = gen;
  const element = drawScalarType(gen);
  const length = inputs.specialisationConstant(U32, () => drawCells(gen, U32, 'input', { domain: integersIn(1, 4) }));
  const type = { ...arrayOf(element, 1), length: length.id };
  const array = { root: body.variable(type), storage: StorageClass.Function, path: [], type };
  writeLoop(gen, {
    course: { ...plainCourse(gen, 0, 0, U32), bound: length },
    test: 'block',
    control: gen.choose.oneOf(LOOP_CONTROLS),
    carried: [],
    body: (counter) => store(gen, partOf(array, body.read(counter).id, element), drawValue(gen, element)),
  });
  for (const index of [compute(gen, Op.ISub, length, integerOf(gen, U32, 1)), integerOf(gen, U32, 0)])
    results.observe(load(gen, partOf(array, index.id, element)));
}

function writeArrayLength({ body, results }: Generation): void {
  results.observe(opaque(U32, body.emit(Op.ArrayLength, U32, [results.buffer.root, 0])));
}

const hasObjects = ({ scope }: Generation): boolean => scope.objects.length > 0;

export const MEMORY_STATEMENTS: readonly Statement[] = [
  { family: 'memory', weight: 1, suits: hasObjects, write: writeRun },
  { family: 'memory', weight: 1.6, suits: hasObjects, write: writeHazard },
  { family: 'calls', weight: 0.6, suits: hasObjects, write: writeRun },
  {
    family: 'memory',
    weight: 0.15,
    needs: [...LOOP, 'OpISub', 'OpSpecConstant'],
    suits: (gen) => gen.policy.specialising > 0 && mayNest(gen) && mostTrips(gen) > 4,
    write: writeSpecialisedArray,
  },
  {
    family: 'memory',
    weight: 0.1,
    needs: ['OpArrayLength'],
    suits: ({ results: { buffer } }) => buffer.isUsed && buffer.settings.isUnsized === true,
    write: writeArrayLength,
  },
];
