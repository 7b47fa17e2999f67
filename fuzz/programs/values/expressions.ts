// Short chains of instructions with constants, which is what folding rules match.
import { Op } from '../../../spirv/enums.generated.ts';
import { weighted, weightedKey } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import { BOOL, isPlain, isScalar, scalarOf, shapedLike, type Type } from '../module/types.ts';
import { constructForm } from '../operations/composites.ts';
import { core, type Form, type Operation } from '../operations/operation.ts';
import { type Choice, choicesFor, isSpecialisable } from '../operations/table.ts';
import { apply } from './apply.ts';
import { type Cell, isReal, UNKNOWN } from './cells.ts';
import {
  drawConstant,
  drawFixed,
  drawLoaded,
  drawSpecialised,
  drawVariable,
  undefinedOf,
  type Wish,
} from './operands.ts';
import { drawScalarType } from './shapes.ts';
import type { Value } from './value.ts';

/** How many instructions are tried for one step, and how many sets of operands for each. */
const OPERATION_TRIES = 10;
const OPERAND_TRIES = 4;

/** What the leaves of a chain are. In `mixed`, one at least is unknown to a compiler. */
export type Mode = 'mixed' | 'constant' | 'specialised';

/** What is asked of the next instruction. */
interface Demand {
  readonly result?: Type;
  readonly group?: Operation['group'];
}

/** Whether it is known to be the same wherever it is computed, and so would hide a wrong operand. */
function isLevel({ knowledge, sample }: Value): boolean {
  const plain = (cell: Cell): unknown => (isReal(cell) ? cell.value : cell);
  if (knowledge.size < 2 || sample.includes(UNKNOWN)) return false;
  return [...knowledge.values()].every((cells) => cells.every((cell, at) => plain(cell) === plain(sample[at])));
}

/** One expression as it grows. Its operands come back often, as in `(a + b) - a` or `a < b ? a : b`. */
export class Chain {
  private readonly members: Value[] = [];
  private readonly kin: Cell[] = [];
  private last: Operation | undefined;
  private branches = 0;

  /** Only a chain whose result goes straight to an output may be fragile. */
  constructor(
    private readonly gen: Generation,
    private readonly mode: Mode = 'mixed',
    private readonly mayBeFragile = false,
  ) {}

  /** Applies a first instruction to new operands, of which one has this type. */
  start(type: Type, demand: Demand = {}): Value | undefined {
    return this.step(type, undefined, demand);
  }

  extend(value: Value, demand: Demand = {}): Value | undefined {
    return this.step(value.type, value, demand);
  }

  private step(type: Type, from: Value | undefined, demand: Demand): Value | undefined {
    const { gen, mode } = this;
    const { choose, policy } = gen;
    const all = choicesFor(policy, type).filter(
      ({ operation }) =>
        (!demand.group || operation.group === demand.group) &&
        (mode !== 'specialised' || isSpecialisable(operation, gen.writer.minor)),
    );
    if (from) this.note(from);
    for (let tries = 0; tries < OPERATION_TRIES && all.length > 0; tries++) {
      const { operation } = weighted(choose, tries < 3 ? this.related(all) : all, ({ weight }) => weight);
      const form = operation.form(type, gen);
      if (!form || (demand.result && form.result !== demand.result)) continue;
      if (!policy.allowsForm(operation.name, form)) continue;
      const value = this.attempt(operation, form, type, from);
      if (!value) continue;
      this.last = operation;
      return value;
    }
    return undefined;
  }

  /** Rules mostly join an instruction with itself or with its own kind. */
  private related(all: readonly Choice[]): readonly Choice[] {
    const { last, gen } = this;
    const closeness = last ? gen.choose.fraction() : 1;
    if (closeness > 0.5) return all;
    const near = all.filter(({ operation }) =>
      closeness < 0.17 ? operation === last : operation.group === last?.group,
    );
    return near.length > 0 ? near : all;
  }

  private attempt(operation: Operation, form: Form, type: Type, from: Value | undefined): Value | undefined {
    const { gen } = this;
    const { choose, policy } = gen;
    const places = form.operands.flatMap((operand, at) => (operand === type ? [at] : []));
    const mayBeLevel = choose.chance(0.4);
    for (let tries = 0; tries < OPERAND_TRIES; tries++) {
      const main = choose.chance(0.4) ? places[0] : choose.oneOf(places);
      const kin = this.kin.slice();
      const operands: Value[] = [];
      // The variable comes last where it can, so that its values are drawn near the constants.
      if (from) operands[main] = from;
      for (const [at, operand] of form.operands.entries()) {
        if (at === main) continue;
        const mayBeUndefined = form.moves && this.mayBeFragile && !isScalar(operand) && policy.allows('OpUndef');
        const isUndefined = mayBeUndefined && choose.chance(0.08);
        operands[at] = isUndefined
          ? undefinedOf(gen, operand)
          : this.operand(operand, { domain: form.domains?.[at], kin });
        kin.push(...operands[at].sample.slice(0, 4));
      }
      operands[main] ??= this.leaf(type, { domain: form.domains?.[main], kin });
      const twin = choose.oneOf(places);
      if (choose.chance(0.04)) operands[twin] = operands[main];
      const specialises = this.mode === 'specialised' && policy.allows('OpSpecConstantOp');
      const value = apply(gen, operation, form, operands, specialises);
      if (!value || (value.nature === 'fragile' && !this.mayBeFragile)) continue;
      if (!mayBeLevel && tries < OPERAND_TRIES - 1 && isLevel(value)) continue;
      for (const operand of operands) this.note(operand);
      return value;
    }
    return undefined;
  }

  private note(value: Value): void {
    if (this.members.includes(value)) return;
    this.members.push(value);
    const cells = this.gen.choose.pick([...value.knowledge.values()]) ?? [];
    this.kin.push(...cells.slice(0, 2));
    if (value.isGlobal) this.kin.push(cells[0]);
  }

  private leaf(type: Type, wish: Wish): Value {
    const { gen, mode } = this;
    if (mode === 'mixed')
      return drawVariable(gen, type, wish, wish.domain ? 0.2 : gen.scope.writable.length > 0 ? 0.75 : 0.45);
    return (mode === 'specialised' && gen.choose.chance(0.7) ? drawSpecialised : drawConstant)(gen, type, wish);
  }

  private operand(type: Type, wish: Wish): Value {
    const { gen, mode } = this;
    const { choose } = gen;
    const earlier = this.members.filter((member) => member.type === type);
    const isCondition = isPlain(type) && scalarOf(type) === BOOL;
    const source = weightedKey(choose, {
      constant: isCondition ? 3 : isScalar(type) ? 12 : 9,
      earlier: earlier.length > 0 ? 5 : 0,
      leaf: 4,
      branch: this.branches > 1 || wish.domain ? 0 : isCondition ? 12 : 2,
    });
    if (source === 'earlier') return choose.oneOf(earlier);
    if (source === 'constant') return (mode === 'constant' ? drawConstant : drawFixed)(gen, type, wish);
    return (source === 'branch' && this.branch(type, isCondition)) || this.leaf(type, wish);
  }

  /** An operand that is itself an instruction, mostly on what the chain has used before. */
  private branch(type: Type, isCondition: boolean): Value | undefined {
    const { gen } = this;
    this.branches++;
    const suits = (other: Type): boolean =>
      isCondition ? isPlain(other) && scalarOf(other) !== BOOL && shapedLike(other, BOOL) === type : other === type;
    const from = gen.choose.chance(0.7)
      ? gen.choose.pick(this.members.filter((member) => suits(member.type)))
      : undefined;
    const fresh = isCondition ? shapedLike(type, drawComparedType(gen)) : type;
    return this.step(
      from?.type ?? fresh,
      from,
      isCondition ? { result: type, group: 'comparisons' } : { result: type },
    );
  }
}

const drawComparedType = (gen: Generation): Type => drawScalarType(gen, (scalar) => scalar !== BOOL);

/** A constant that a compiler has to work out first, and may then hold in another way than one that it has read. */
export function drawFolded(gen: Generation, type: Type): Value {
  const from = shapedLike(type, drawScalarType(gen));
  const value = new Chain(gen, 'constant').start(gen.choose.chance() ? type : from, { result: type });
  return value && !value.hasHoles ? value : drawFixed(gen, type);
}

/** A value of a given type, with up to about `steps` instructions of its own. It is safe to store or to branch on. */
export function drawValue(gen: Generation, type: Type, steps = 1): Value {
  const { choose, policy } = gen;
  if (choose.chance(0.25)) return (isPlain(type) && choose.chance(0.15) ? drawFolded : drawFixed)(gen, type);
  if (!isPlain(type) && type.kind !== 'matrix' && policy.allows('OpCompositeConstruct')) {
    const parts = type.parts.map((part) => drawValue(gen, part, 0));
    return apply(gen, core(Op.CompositeConstruct), constructForm(type), parts) as Value;
  }
  if (type === BOOL && steps > 0) return drawCondition(gen);
  return changed(gen, drawVariable(gen, type, {}, 0.7), choose.between(0, steps));
}

/** Another value of the same type, which is computed from this one. */
export function changed(gen: Generation, value: Value, steps = 1): Value {
  const chain = new Chain(gen);
  let result = value;
  for (let left = steps; left > 0; left--) {
    const next = chain.extend(result, { result: value.type });
    if (next && !next.hasHoles) result = next;
  }
  return result;
}

function drawAnyCondition(gen: Generation): Value {
  const { choose, body, scope } = gen;
  const source = weightedKey(choose, {
    comparison: 12,
    counter: scope.counters.length > 0 ? 12 : 0,
    flag: 4,
    fixed: 1.2,
  });
  if (source === 'fixed') return (choose.chance(0.4) ? drawFolded : drawFixed)(gen, BOOL);
  const chain = new Chain(gen);
  const demand: Demand = { result: BOOL, group: 'comparisons' };
  const first =
    source === 'flag'
      ? drawVariable(gen, BOOL, {}, 0.8)
      : source === 'counter'
        ? chain.extend(changed(gen, body.read(choose.oneOf(scope.counters)), choose.chance(0.25) ? 1 : 0), demand)
        : chain.start(drawComparedType(gen), demand);
  return (first && choose.chance(0.25) && chain.extend(first, { result: BOOL })) || first || drawLoaded(gen, BOOL);
}

/** Mostly one that goes both ways. */
export function drawCondition(gen: Generation): Value {
  let condition = drawAnyCondition(gen);
  for (let tries = 0; tries < 2 && isLevel(condition); tries++) condition = drawAnyCondition(gen);
  return condition;
}
