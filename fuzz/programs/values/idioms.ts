// Fills an idiom's shape with instructions, variables and constants.

import { weighted } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import { scalarOf, type Type } from '../module/types.ts';
import type { Form, Operation } from '../operations/operation.ts';
import { sortOf } from '../operations/table.ts';
import { apply } from './apply.ts';
import { type Cell, type Cells, isInteger, isReal, wrapped } from './cells.ts';
import type { Mode } from './expressions.ts';
import type { Shape } from './idiom-table.ts';
import { constantOf, drawCells, drawConstant, drawFixed, drawSpecialised, numberOf, type Wish } from './operands.ts';
import type { Value } from './value.ts';

const FORM_TRIES = 6;
const [SIGNED, UNSIGNED] = [/^(Op)?S(?!Negate)[A-Z]/, /^(Op)?U[A-Z]/];
const VARIABLES = 'abc';

/** Its variables stay from one expression to the next, so that each costs little more than its own instructions. */
export class IdiomFiller {
  private readonly variables = new Map<string, Value>();
  private readonly constants = new Map<string, Value>();
  private readonly parts = new Map<Shape, Value>();

  constructor(
    private readonly gen: Generation,
    private readonly type: Type,
    private readonly mode: Mode,
  ) {}

  /** Undefined if what was drawn is not safe. With `keepsParts`, only the outermost instruction is new. */
  fill(shape: Shape, keepsParts: boolean): Value | undefined {
    if (!keepsParts) {
      this.parts.clear();
      this.constants.clear();
    }
    this.parts.delete(shape);
    this.constants.delete('l');
    if (this.mode !== 'mixed' && !keepsParts) this.variables.clear();
    const before = new Set(this.variables.keys());
    const value = this.part(shape);
    for (const name of value ? [] : [...this.variables.keys()]) if (!before.has(name)) this.variables.delete(name);
    return value;
  }

  private part(shape: Shape): Value | undefined {
    if (typeof shape === 'string') return undefined;
    let value = this.parts.get(shape);
    if (value) return value;
    const inner = shape.operands.map((operand) => this.part(operand));
    if (inner.some((each, at) => !each && typeof shape.operands[at] !== 'string')) return undefined;
    const { choose, policy } = this.gen;
    const isSelection = shape.kinds[0].name === 'OpSelect';
    const given = (!isSelection && inner.find(Boolean)?.type) || this.type;
    const sort = sortOf(given);
    const kinds = shape.kinds.filter(({ sorts, name }) => sorts.includes(sort) && policy.allows(name));
    for (let tries = 0; !value && kinds.length > 0 && tries < FORM_TRIES; tries++) {
      const operation = weighted(choose, kinds, (kind) => this.weightOf(kind));
      const form = operation.form(given, this.gen);
      if (!form || !policy.allowsForm(operation.name, form)) continue;
      value = this.applied(operation, form, shape.operands, inner);
    }
    if (value) this.parts.set(shape, value);
    return value;
  }

  /** Rare instructions get nearly an equal share of their kind. Those of the other signedness get less. */
  private weightOf({ name, weight }: Operation): number {
    const { kind, signed } = scalarOf(this.type);
    return Math.sqrt(weight) * (kind === 'int' && (signed ? UNSIGNED : SIGNED).test(name) ? 0.4 : 1);
  }

  private applied(
    operation: Operation,
    form: Form,
    shapes: readonly Shape[],
    inner: readonly (Value | undefined)[],
  ): Value | undefined {
    const { gen, mode } = this;
    const order = form.operands.map((_, at) => at);
    const last = order.length - 1;
    // The last two operands change places now and then, as the rules for the two orders differ.
    const mayTurn = last > 0 && (!form.domains?.[last] || !inner[0] || operation.group === 'arithmetic');
    const mustTurn = last === 1 && inner[0] && inner[0].type !== form.operands[0];
    if (mustTurn || (mayTurn && gen.choose.chance(0.25))) order.push(...order.splice(last - 1, 1));
    if (order.some((from, at) => inner[from] && inner[from].type !== form.operands[at])) return undefined;
    const named = new Map<string, Value>();
    const near = inner.find(Boolean) ?? this.variables.get('a');
    const operands = order.map((from, at) => {
      const [shape = '', type] = [shapes[from] as string | undefined, form.operands[at]];
      const known = inner[from] ?? named.get(shape) ?? this.variables.get(shape) ?? this.constants.get(shape);
      if (known?.type === type) return known;
      const value = this.leaf(shape, type, { domain: form.domains?.[at], kin: this.kinOf(near, operation) });
      if (!known && shape) named.set(shape, value);
      return value;
    });
    const value = apply(
      gen,
      operation,
      form,
      operands,
      mode === 'specialised' && gen.policy.allows('OpSpecConstantOp'),
    );
    for (const [name, leaf] of value ? named : [])
      (VARIABLES.includes(name) ? this.variables : this.constants).set(name, leaf);
    return value;
  }

  /** A comparison tells most where its constant is what the other side really holds. */
  private kinOf(near: Value | undefined, { group }: Operation): Cells {
    const { choose } = this.gen;
    const earlier = [...this.constants.values()].map(({ sample }) => sample[0]);
    const isTelling = group === 'comparisons' || group === 'extremes';
    return [...earlier, ...((isTelling && near && choose.pick([...near.knowledge.values()])) || [])];
  }

  private leaf(name: string, type: Type, wish: Wish): Value {
    const { gen, mode } = this;
    const { choose } = gen;
    const splat = (cell: (scalar: Type) => Cell): Value => constantOf(gen, type, type.leaves.map(cell));
    const [count] = this.constants.get('k')?.sample ?? [];
    if (/\d/.test(name)) return splat((scalar) => numberOf(Number(name), scalar));
    if (name === 'w' && isInteger(count))
      return splat((scalar) => wrapped(BigInt(scalarOf(this.type).width) - count, scalar));
    const isVariable = name === '' ? choose.chance(0.3) : VARIABLES.includes(name);
    if (!isVariable) return (mode === 'constant' ? drawConstant : drawFixed)(gen, type, wish);
    if (mode !== 'mixed') return (mode === 'constant' ? drawConstant : drawSpecialised)(gen, type, wish);
    // Two variables are equal, or nearly so, at some points.
    const other = this.variables.get('a');
    return gen.inputs.loaded(type, true, (point) => {
      const kin = other?.type === type ? other.at(point) : [];
      const isEqual =
        !wish.domain && kin.length > 0 && choose.chance(0.12) && kin.every((cell) => isInteger(cell) || isReal(cell));
      return isEqual ? kin : drawCells(gen, type, 'input', { ...wish, kin });
    });
  }
}
