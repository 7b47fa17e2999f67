import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isSmallData } from '../../../spirv/types.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { anyLevel, type Level, wrap } from './forms/nest.ts';
import type { Shape, Value } from './forms/shape.ts';

const MAX_DEPTH = 3;

/** Innermost first. */
function anyNest(draft: Draft, x: Value): Level[] {
  const levels = [anyLevel(draft, x)];
  for (let left = draft.parameters.below(MAX_DEPTH); left > 0; left--)
    levels.push(anyLevel(draft, levels[levels.length - 1].shape));
  return levels;
}

const pathOf = (levels: readonly Level[]): number[] => levels.map(({ index }) => index).reverse();
const outermost = (levels: readonly Level[]): Shape => levels[levels.length - 1].shape;

/** Extracts the value again, in one step or several. */
function dig(draft: Draft, whole: Value, levels: readonly Level[]): Value {
  const stop = draft.parameters.below(levels.length);
  const { elements, index } = levels[stop];
  const part = draft.write(Op.CompositeExtract, elements[index], whole.id, ...pathOf(levels.slice(stop)));
  return stop > 0 ? dig(draft, part, levels.slice(0, stop)) : part;
}

/** Overwrites some part beside the value, if there is one. */
function disturb(draft: Draft, whole: Value, levels: readonly Level[]): Value {
  const depth = draft.parameters.below(levels.length);
  const { elements, index } = levels[depth];
  if (elements.length === 1) return whole;
  const other = (index + 1 + draft.parameters.below(elements.length - 1)) % elements.length;
  return draft.insert(draft.filler(elements[other]), whole, [...pathOf(levels.slice(depth + 1)), other]);
}

const isSmall = ({ aggregate }: Value, module: Module): boolean => aggregate === 0 || isSmallData(module, aggregate, 8);

/** Buries a value in nested vectors, matrices, arrays and structs, and digs it out. Moves keep every bit. */
export const detourThroughAggregate = defineDetour({
  kind: 'detour_through_aggregate',
  summary: 'Buries a value in nested composites and extracts it again.',
  weight: 4,
  forms: {
    construct: {
      suits: isSmall,
      write(draft, x) {
        const levels = anyNest(draft, x);
        const whole = levels.reduce((part, level) => wrap(draft, level, part), x);
        return dig(draft, draft.flag() ? disturb(draft, whole, levels) : whole, levels);
      },
    },
    insert: {
      suits: isSmall,
      write(draft, x) {
        const levels = anyNest(draft, x);
        let whole = draft.filler(outermost(levels));
        if (draft.flag()) whole = draft.insert(draft.filler(x), whole, pathOf(levels));
        whole = draft.insert(x, whole, pathOf(levels));
        for (let left = draft.parameters.below(3); left > 0; left--) whole = disturb(draft, whole, levels);
        return dig(draft, whole, levels);
      },
    },
    'insert-level-by-level': {
      suits: isSmall,
      write(draft, x) {
        const levels = anyNest(draft, x);
        const whole = levels.reduce((part, { shape, index }) => draft.insert(part, draft.filler(shape), [index]), x);
        return dig(draft, whole, levels);
      },
    },
    'fill-every-element': {
      suits: isSmall,
      write(draft, x) {
        const levels = anyNest(draft, x);
        const [{ elements, index }, ...outer] = levels;
        const first = draft.parameters.below(elements.length);
        let whole = draft.filler(outermost(levels));
        for (const at of times(elements.length, (turn) => (first + turn) % elements.length))
          whole = draft.insert(at === index ? x : draft.filler(elements[at]), whole, [...pathOf(outer), at]);
        return dig(draft, whole, levels);
      },
    },
  },
});
