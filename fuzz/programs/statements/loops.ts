// Counted loops, in the shapes that front ends and optimisers give them.
import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import type { Label, Register } from '../module/body.ts';
import { compute } from '../values/apply.ts';
import type { Cells } from '../values/cells.ts';
import { childOf, type Knowledge, type Point, type Value } from '../values/value.ts';
import { writeIf } from './branches.ts';
import { type Course, countsOf, drawCourse, mostTrips } from './courses.ts';
import { writeExit } from './exits.ts';
import { markPath, newRegister } from './registers.ts';
import { mayNest, type Statement, type WriteInner } from './statement.ts';

export const LOOP = ['OpLoopMerge', 'OpBranchConditional'];
export const LOOP_CONTROLS = [LoopControl.Unroll, LoopControl.Unroll, LoopControl.Unroll, LoopControl.DontUnroll, 0, 0];

export interface Loop {
  readonly course: Course;
  /**
   * Where the test is: in the header, in a block after it, in an `if` that breaks, at the end of the continue
   * construct, or at the end of a loop that is one block.
   */
  readonly test: 'header' | 'block' | 'break' | 'latch' | 'single';
  readonly control: number;
  /** The registers that it may change, besides its counter. */
  readonly carried: readonly Register[];
  body(counter: Register): void;
  /** Code before an `if` that breaks, and in the continue construct. */
  aside?(): void;
}

/** Answers the counter's last value, if the loop can end. */
export function writeLoop(gen: Generation, loop: Loop): Value | undefined {
  const { body, scope, choose, policy } = gen;
  const { course, test, carried } = loop;
  const counter = newRegister(gen, course.start.type, course.start);
  if (choose.chance()) course.bound.written();
  const [header, merge] = [body.label(), body.label()];
  const counts = countsOf(course);
  const knowledge = new Map<Point, Cells>();
  for (const point of body.points) for (const cells of counts(point) as Cells[]) knowledge.set(childOf(point), cells);
  body.jump(header);
  const changing = new Map<Register, Knowledge | undefined>(carried.map((register) => [register, undefined]));
  body.enterLoop(header, [...knowledge.keys()], changing.set(counter, knowledge));
  const atHeader = new Map(body.registers);
  const latch = test === 'single' ? header : body.label();

  let next: Value | undefined;
  const stepped = (): Value => {
    next ??= compute(gen, course.advance, body.read(counter), course.step).written();
    return next;
  };
  const condition = (): Value => {
    const operands = [course.testsNext ? stepped() : body.read(counter), course.bound];
    return compute(gen, course.compare, ...(course.isSwapped ? operands.reverse() : operands)).written();
  };
  const goOn = (holds: Value, target: Label): void =>
    course.exitsIfTrue ? body.branch(holds, merge, target) : body.branch(holds, target, merge);
  const declare = (): void => body.effect(Op.LoopMerge, [merge.id, latch.id, loop.control]);
  const inside = {
    repeats: true,
    writable: carried,
    counters: [...scope.counters, counter],
    nesting: scope.nesting - 1,
  };
  const trace = scope.trace && changing.has(scope.trace) ? scope.trace : undefined;
  const sealed = {
    ...inside,
    trace,
    writable: carried.filter((each) => each !== trace),
    exits: [],
    loopExits: [],
    mayReturn: false,
  };

  if (test === 'single') gen.within({ ...sealed, nesting: 0 }, () => loop.body(counter));
  else {
    const first = body.label();
    const early = test === 'header' ? condition() : undefined;
    declare();
    if (early) goOn(early, first);
    else body.jump(first);
    body.enter(first);
    if (test === 'block') {
      const second = body.label();
      goOn(condition(), second);
      body.enter(second);
    } else if (test === 'break') {
      gen.within(sealed, () => loop.aside?.());
      const arms = [() => body.jump(merge), undefined];
      writeIf(gen, condition(), course.exitsIfTrue ? arms : arms.reverse());
    }
    const exits = [merge, latch];
    gen.within({ ...sealed, exits, loopExits: exits, mayReturn: scope.mayReturn }, () => loop.body(counter));
    body.jump(latch);
    if (latch.edges.length === 0) {
      body.enterUnreached(latch, atHeader);
      body.jump(header);
    } else {
      body.enter(latch);
      gen.within({ ...sealed, isContinuing: true }, () => loop.aside?.());
    }
  }
  if (body.isOpen) {
    const late = test === 'latch' || test === 'single' ? condition() : undefined;
    body.write(counter, stepped());
    if (test === 'single') declare();
    if (late) goOn(late, header);
    else body.jump(header);
  }
  body.closeLoop(header);
  body.enter(merge, policy.phis > 0 && choose.chance(0.25));
  const last = body.isOpen ? body.read(counter) : undefined;
  body.registers.delete(counter);
  return last;
}

export function drawTest({ choose, policy }: Generation): Loop['test'] {
  const breaks = policy.allows('OpSelectionMerge') ? 2 : 0;
  return weightedKey(choose, { header: 4, block: 5, break: breaks, latch: 3, single: 1.5 });
}

function anyLoop(gen: Generation, inner: WriteInner): void {
  const { choose, scope, results } = gen;
  const last = writeLoop(gen, {
    course: drawCourse(gen),
    test: drawTest(gen),
    control: choose.oneOf(LOOP_CONTROLS),
    carried: [...scope.writable.filter(() => choose.chance(0.85)), ...(scope.trace ? [scope.trace] : [])],
    body(counter) {
      if (choose.chance(0.8)) markPath(gen);
      if (choose.chance(0.3)) results.observe(gen.body.read(counter));
      inner(choose.between(1, 3));
      if (gen.scope.exits.length > 0 && choose.chance(0.08)) writeExit(gen);
    },
    aside() {
      if (choose.chance(0.25)) markPath(gen);
      if (choose.chance(0.3)) inner(1);
    },
  });
  if (last && choose.chance()) results.observe(gen.keep(last));
}

export const mayLoop = (gen: Generation): boolean => mayNest(gen) && mostTrips(gen) >= 2;

export const LOOP_STATEMENTS: readonly Statement[] = [
  { family: 'loops', weight: 1.2, needs: LOOP, suits: mayLoop, write: anyLoop },
  { family: 'branches', weight: 0.45, needs: LOOP, suits: mayLoop, write: anyLoop },
  { family: 'calls', weight: 0.3, needs: LOOP, suits: mayLoop, write: anyLoop },
  { family: 'memory', weight: 0.15, needs: LOOP, suits: mayLoop, write: anyLoop },
];
