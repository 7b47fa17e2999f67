// Bare nests of loops and selections, in which several locals are set, changed and read at a few places each. What
// reaches each read is all there is to get wrong, which is the work of SSA construction and of data-flow analyses.
import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import type { Generation } from '../generation.ts';
import type { Register } from '../module/body.ts';
import { U32 } from '../module/types.ts';
import { compute } from '../values/apply.ts';
import { drawCondition } from '../values/expressions.ts';
import { integerOf } from '../values/operands.ts';
import type { Value } from '../values/value.ts';
import { IF, writeIf } from './branches.ts';
import { drawCourse, mostTrips } from './courses.ts';
import { writeExit } from './exits.ts';
import { drawTest, LOOP, writeLoop } from './loops.ts';
import { addToHash, newRegister } from './registers.ts';
import { isReachedByAll, type Statement } from './statement.ts';

const DEPTH = 4;
const CONSTRUCTS = 9;
/** The chances that a local is used at a given place, and that it lives across a given construct. */
const USED = 0.2;
const SPANNING = 0.4;
/** Loops and selections mostly take turns, as each gives the other more paths. */
const LOOP_CHANCES = { inLoop: 0.3, elsewhere: 0.8 };

class Flow {
  private readonly locals: readonly Register[];
  /** A hash of all that was read. */
  private readonly seen: Register;
  private constructsLeft = CONSTRUCTS;

  constructor(private readonly gen: Generation) {
    this.locals = times(gen.choose.between(4, 7), () => newRegister(gen, U32, this.number()));
    this.seen = newRegister(gen, U32, this.number());
  }

  write(): void {
    const { body, results } = this.gen;
    this.construct(DEPTH, LOOP_CHANCES.elsewhere);
    for (const register of [...this.locals, this.seen]) {
      if (body.isOpen) results.observe(body.read(register));
      body.registers.delete(register);
    }
  }

  private number(): Value {
    return integerOf(this.gen, U32, this.gen.choose.between(1, 12));
  }

  private set(local: Register): void {
    this.gen.body.write(local, this.number());
  }

  private change(local: Register): void {
    const { gen } = this;
    gen.body.write(local, compute(gen, Op.IAdd, gen.body.read(local), this.number()));
  }

  private read(local: Register): void {
    addToHash(this.gen, this.seen, () => this.gen.body.read(local));
  }

  private block(depth: number, loopChance = LOOP_CHANCES.elsewhere): void {
    const { choose } = this.gen;
    for (const local of this.locals)
      if (choose.chance(USED)) this[choose.oneOf(['set', 'change', 'change', 'read'] as const)](local);
    if (depth > 0 && this.constructsLeft > 0 && choose.chance(0.85)) this.construct(depth, loopChance);
  }

  private construct(depth: number, loopChance: number): void {
    const { gen } = this;
    const { choose, body } = gen;
    this.constructsLeft--;
    const spanning = this.locals.filter(() => choose.chance(SPANNING));
    for (const local of spanning) this.set(local);
    if (mostTrips(gen) >= 2 && choose.chance(loopChance)) this.loop(depth - 1);
    else this.selection(depth - 1);
    if (body.isOpen) for (const local of spanning) this.change(local);
  }

  private loop(depth: number): void {
    const { gen } = this;
    const { trace } = gen.scope;
    const test = drawTest(gen);
    writeLoop(gen, {
      course: drawCourse(gen),
      test,
      control: 0,
      carried: [...this.locals, this.seen, ...(trace ? [trace] : [])],
      body: () => this.block(test === 'single' ? 0 : depth, LOOP_CHANCES.inLoop),
    });
  }

  private selection(depth: number): void {
    const { gen } = this;
    const { choose } = gen;
    const leaving = (): void => {
      this.block(0);
      if (choose.chance(0.3)) writeExit(gen);
    };
    const staying = (): void => this.block(depth);
    writeIf(gen, drawCondition(gen), choose.shuffled([staying, choose.chance() ? staying : leaving]));
  }
}

export const FLOW_STATEMENTS: readonly Statement[] = (['branches', 'loops'] as const).map((family) => ({
  family,
  weight: 1.6,
  needs: [...IF, ...LOOP],
  suits: (gen) => isReachedByAll(gen) && !gen.isFull,
  write: (gen) => new Flow(gen).write(),
}));
