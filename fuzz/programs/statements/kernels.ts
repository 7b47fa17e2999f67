// Loops over arrays at affine indices, one after or inside another: what fusion, fission, peeling and hoisting act on.
import { Op } from '../../../spirv/enums.generated.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import type { Register } from '../module/body.ts';
import type { Place } from '../module/buffer.ts';
import { arrayOf, I32, isScalar, type Type, U32 } from '../module/types.ts';
import { ORDERINGS } from '../operations/integers.ts';
import { core } from '../operations/operation.ts';
import { compute } from '../values/apply.ts';
import { changed } from '../values/expressions.ts';
import { integersIn } from '../values/numbers.ts';
import { drawLoaded, integerOf } from '../values/operands.ts';
import type { Value } from '../values/value.ts';
import { writeIf } from './branches.ts';
import { type Course, drawCourse, mostTrips } from './courses.ts';
import { affineIndex } from './indices.ts';
import { LOOP, LOOP_CONTROLS, type Loop, writeLoop } from './loops.ts';
import { drawHome, dump, load, newObject, partOf, store } from './objects.ts';
import { newRegister } from './registers.ts';
import { mayNest, type Statement } from './statement.ts';

interface Kernel {
  readonly type: Type;
  readonly arrays: readonly Place[];
  /** A value from before the loops. */
  readonly invariant: Value;
  readonly sum: Register | undefined;
}

function drawElement(gen: Generation, { arrays }: Kernel): Place {
  const { choose } = gen;
  let place = choose.oneOf(arrays);
  while (!isScalar(place.type)) {
    const { length, 0: part } = place.type.parts;
    const index = (choose.chance(0.88) && affineIndex(gen, length)) || integerOf(gen, I32, choose.below(length));
    place = partOf(place, index.id, part);
  }
  return place;
}

function drawTerm(gen: Generation, kernel: Kernel): Value {
  const { choose, body, scope } = gen;
  const counter = scope.counters.findLast(({ type }) => type === kernel.type);
  const source = weightedKey(choose, { element: 4, constant: 3, counter: counter ? 2 : 0, invariant: 2 });
  if (source === 'element') return load(gen, drawElement(gen, kernel));
  if (source === 'invariant') return changed(gen, kernel.invariant);
  return source === 'counter' && counter ? body.read(counter) : integerOf(gen, kernel.type, choose.between(1, 9));
}

function writeAssignment(gen: Generation, kernel: Kernel): void {
  const { choose, body, policy } = gen;
  const { sum } = kernel;
  const opcode = choose.oneOf([Op.IAdd, ...[Op.ISub, Op.BitwiseXor].filter((each) => policy.allows(core(each).name))]);
  const first = choose.chance(0.8) ? load(gen, drawElement(gen, kernel)) : drawTerm(gen, kernel);
  if (sum && choose.chance(0.3)) body.write(sum, compute(gen, opcode, body.read(sum), first));
  else {
    const value = choose.chance(0.8) ? compute(gen, opcode, first, drawTerm(gen, kernel)) : first;
    store(gen, drawElement(gen, kernel), value.written());
  }
}

/** On the counter, which peeling can decide, or on an invariant, which unswitching can. */
function drawTest(gen: Generation, kernel: Kernel, counter: Register): Value {
  const { choose, body, policy } = gen;
  const tested = choose.chance(0.7) ? body.read(counter) : kernel.invariant;
  const opcodes = [...ORDERINGS, Op.IEqual, Op.IEqual, Op.INotEqual].filter((each) => policy.allows(core(each).name));
  const operands = [tested, integerOf(gen, tested.type, choose.below(5))];
  return compute(gen, choose.pick(opcodes) ?? Op.INotEqual, ...(choose.chance(0.25) ? operands.reverse() : operands));
}

function writeNest(gen: Generation, kernel: Kernel, shape: Omit<Loop, 'body'>, inner: Course | undefined): void {
  const { choose, policy } = gen;
  const assignment = (): void => writeAssignment(gen, kernel);
  writeLoop(gen, {
    ...shape,
    body(counter) {
      if (inner) writeNest(gen, kernel, { ...shape, course: inner }, undefined);
      for (let left = inner ? choose.below(2) : choose.oneOf([1, 1, 2, 2, 3]); left > 0; left--) {
        if (!choose.chance(0.2) || !policy.allows('OpSelectionMerge')) assignment();
        else writeIf(gen, drawTest(gen, kernel, counter), [assignment, choose.chance(0.4) ? assignment : undefined]);
      }
    },
  });
}

/** A course that can be written more than once, as its ends are already there. */
function sharedCourse(gen: Generation): Course {
  const course = drawCourse(gen, true);
  for (const end of [course.start, course.bound]) end.written();
  return course;
}

function writeKernel(gen: Generation): void {
  const { choose, body, results } = gen;
  const type = choose.oneOf([I32, I32, U32]);
  const isNested = choose.chance(0.2) && body.points.length <= 8;
  const shape = isNested && choose.chance() ? arrayOf(arrayOf(type, 4), 4) : arrayOf(type, choose.between(6, 8));
  const arrays = Array.from({ length: choose.between(1, 2) }, () =>
    newObject(gen, choose.chance(0.4) ? 'function' : drawHome(gen, false), shape),
  );
  const invariant = drawLoaded(gen, type, { domain: integersIn(0, 4) }).written();
  const sum = choose.chance(0.3) ? newRegister(gen, type, integerOf(gen, type, 0)) : undefined;
  const kernel = { type, arrays, invariant, sum };
  const test = choose.oneOf(['block', 'block', 'header'] as const);
  const control = choose.chance(0.6) ? 0 : choose.oneOf(LOOP_CONTROLS);
  let course = sharedCourse(gen);
  const inner = isNested ? sharedCourse(gen) : undefined;
  for (let left = choose.between(1, isNested ? 2 : 3); left > 0; left--) {
    writeNest(gen, kernel, { course, test, control, carried: sum ? [sum] : [] }, inner);
    if (left > 1 && choose.chance(0.2)) course = sharedCourse(gen);
  }
  for (const array of arrays) if (!array.isOutput) dump(gen, array);
  if (!sum) return;
  results.observe(body.read(sum));
  body.registers.delete(sum);
}

export const KERNEL_STATEMENTS: readonly Statement[] = [
  { family: 'kernels', weight: 1, needs: LOOP, suits: (gen) => mayNest(gen) && mostTrips(gen) > 5, write: writeKernel },
];
