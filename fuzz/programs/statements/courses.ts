// How a loop's counter runs: where it starts, how it steps and what ends it. Each is followed through at every point.
import { Op } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import { BOOL, I32, type Type, U32 } from '../module/types.ts';
import { integerForm, ORDERINGS } from '../operations/integers.ts';
import { core } from '../operations/operation.ts';
import { type Cells, isInteger, wrapped } from '../values/cells.ts';
import type { Domain } from '../values/numbers.ts';
import { atHand, drawLoaded, drawSpecialised, integerOf } from '../values/operands.ts';
import { drawIntegerType } from '../values/shapes.ts';
import { type Point, ROOT, type Value } from '../values/value.ts';

/** Bounds the points of the innermost body, and so the time that writing and running take. */
const MAX_POINTS = 200;
const MAX_TRIPS = 7;

export interface Course {
  readonly start: Value;
  readonly advance: Op;
  readonly step: Value;
  readonly compare: Op;
  readonly bound: Value;
  /** Whether the bound is the left operand. */
  readonly isSwapped: boolean;
  readonly exitsIfTrue: boolean;
  /** Whether the counter is tested after it has stepped. */
  readonly testsNext: boolean;
}

/** Answers the counter's values at the loop's header, or undefined if they are unknown or more than `most`. */
export function countsOf(course: Course, most = Number.POSITIVE_INFINITY): (point: Point) => Cells[] | undefined {
  const { start, step, bound, isSwapped, exitsIfTrue, testsNext } = course;
  const types = [start.type, start.type];
  const advance = integerForm(core(course.advance), start.type, types);
  const compare = integerForm(core(course.compare), BOOL, types);
  return (point) => {
    const [counts, limit] = [[start.at(point)], bound.at(point)];
    while (counts.length <= most) {
      const now = counts[counts.length - 1];
      const next = advance.evaluate([now, step.at(point)]) as Cells;
      const tested = testsNext ? next : now;
      const [holds] = compare.evaluate(isSwapped ? [limit, tested] : [tested, limit]) as Cells;
      if (!isInteger(holds)) return undefined;
      if (holds === BigInt(exitsIfTrue)) return counts;
      counts.push(next);
    }
    return undefined;
  };
}

export const mostTrips = ({ body }: Generation): number =>
  Math.min(MAX_TRIPS, Math.floor(MAX_POINTS / Math.max(1, body.points.length)) - 1);

/** `for (i = from; i < to; i++)` */
export function plainCourse(gen: Generation, from: number, to: number, type: Type = I32): Course {
  const [start, step, bound] = [from, 1, to].map((value) => integerOf(gen, type, value));
  const compare = type.signed ? Op.SLessThan : Op.ULessThan;
  return { start, advance: Op.IAdd, step, compare, bound, isSwapped: false, exitsIfTrue: false, testsNext: false };
}

/** Mostly a constant, so that the trips can be counted. */
function drawEnd(gen: Generation, type: Type, domain: Domain, variability: number): Value {
  const { choose, policy, body, scope } = gen;
  if (choose.chance(policy.specialising / 2)) return drawSpecialised(gen, type, { domain });
  if (!choose.chance(variability)) return integerOf(gen, type, domain(choose, type) as bigint);
  const outer = scope.counters.findLast((counter) => counter.type === type);
  const known =
    outer && choose.chance() ? body.read(outer) : choose.chance(0.1) && atHand(gen, (other) => other === type);
  return known ? known.written() : drawLoaded(gen, type, { domain });
}

function drawSteps(
  gen: Generation,
  type: Type,
  trips: number,
  staysSmall: boolean,
): Pick<Course, 'start' | 'advance' | 'step' | 'bound'> {
  const { choose, policy } = gen;
  const geometric = choose.oneOf([Op.IMul, Op.ShiftLeftLogical, Op.ShiftRightLogical]);
  if (!staysSmall && choose.chance(0.07) && policy.allows(core(geometric).name)) {
    const ends = [1, 2 ** trips - choose.below(2)].map((value) => integerOf(gen, type, value));
    const [start, bound] = geometric === Op.ShiftRightLogical ? ends.reverse() : ends;
    return { start, advance: geometric, step: integerOf(gen, type, geometric === Op.IMul ? 2 : 1), bound };
  }
  const stride = choose.oneOf(staysSmall ? [1, 1, 1, 1, 1, -1, 2] : [1, 1, 1, 1, -1, -1, 2, 2, 3, -2, -3, 4]);
  const low = choose.chance(0.55) ? 0 : choose.between(staysSmall ? 0 : -6, 4);
  // Now and then it runs up to or across the place where signed numbers wrap.
  const shift = !staysSmall && choose.chance(0.08) ? (1n << BigInt(type.width - 1)) - BigInt(choose.below(9)) : 0n;
  const first = shift + BigInt(stride > 0 ? low : low - stride * trips);
  const start = drawEnd(gen, type, () => wrapped(first, type), 0.1);
  let isFirstDraw = true;
  const ends: Domain = () => {
    const count = isFirstDraw ? trips : choose.between(0, trips);
    isFirstDraw = false;
    return wrapped(first + BigInt(stride * count + (choose.chance(0.55) ? 0 : choose.oneOf([-1, 1]))), type);
  };
  const subtracts = choose.chance(stride < 0 ? 0.6 : 0.05) && policy.allows('OpISub');
  const step = integerOf(gen, type, subtracts ? -stride : stride);
  return { start, advance: subtracts ? Op.ISub : Op.IAdd, step, bound: drawEnd(gen, type, ends, 0.3) };
}

/** With `staysSmall`, the counter suits an index. */
export function drawCourse(gen: Generation, staysSmall = false): Course {
  const { choose, body, policy } = gen;
  const type = choose.chance(0.75) ? choose.oneOf([I32, I32, U32]) : drawIntegerType(gen);
  const most = Math.max(1, mostTrips(gen));
  const trips = Math.min(most - 1, choose.oneOf(staysSmall ? [2, 3, 4, 4, 5] : [0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6]));
  const steps = drawSteps(gen, type, trips, staysSmall);
  const oddity = staysSmall ? 0.08 : 0.25;
  const manner = {
    isSwapped: choose.chance(oddity),
    exitsIfTrue: choose.chance(2 * oddity),
    testsNext: choose.chance(oddity),
  };
  const ofOwnSign = type.signed ? ORDERINGS.slice(0, 4) : ORDERINGS.slice(4);
  const comparisons = [...(choose.chance(oddity) ? ORDERINGS : ofOwnSign), Op.IEqual, Op.INotEqual];
  const points = body.points.length > 0 ? body.points : [ROOT];
  const mayBeIdle = trips < 2 || choose.chance(0.05);
  for (const compare of choose.shuffled(comparisons)) {
    const course = { ...steps, ...manner, compare };
    const counts = countsOf(course, most + 1);
    if (!policy.allows(core(compare).name) || !points.every(counts)) continue;
    if (mayBeIdle || points.some((point) => (counts(point) as Cells[]).length > 2)) return course;
  }
  return plainCourse(gen, 0, Math.max(1, trips), type);
}
