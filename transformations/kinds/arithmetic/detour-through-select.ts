import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { selectsComposites } from '../../../spirv/select-rules.ts';
import { isSmallData } from '../../../spirv/types.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { anyLevel, wrap } from './forms/nest.ts';
import { opaqueTruth } from './forms/opaque.ts';
import { boolShape, isBool, isInt, isScalar, isVector, type Value, withLanes } from './forms/shape.ts';

/** Picks `x` by one scalar condition, which is a constant or is hidden from the compiler. */
function pick(draft: Draft, x: Value): Value {
  const isFirst = draft.flag();
  const condition = draft.flag() ? opaqueTruth(draft, isFirst) : draft.constant(boolShape(), Number(isFirst));
  const other = draft.flag() ? x : draft.filler(x);
  return draft.convert(Op.Select, x, condition, ...(isFirst ? [x, other] : [other, x]));
}

/** Selects a value by conditions whose outcome is known. From SPIR-V 1.4 it selects whole composites too. */
export const detourThroughSelect = defineDetour({
  kind: 'detour_through_select',
  summary: 'Selects a value, or a composite around it, by a known condition.',
  weight: 3,
  forms: {
    'one-condition': { suits: (x, module) => isScalar(x) || selectsComposites(module), write: pick },
    'inside-composite': {
      suits: ({ aggregate }, module) =>
        selectsComposites(module) && (aggregate === 0 || isSmallData(module, aggregate, 8)),
      write(draft, x) {
        const level = anyLevel(draft, x);
        return draft.write(Op.CompositeExtract, x, pick(draft, wrap(draft, level, x)).id, level.index);
      },
    },
    'lane-by-lane': {
      suits: isVector,
      write(draft, x) {
        const mask = draft.anyConstant(boolShape(x.lanes));
        const other = draft.filler(x);
        return draft.select(mask, draft.select(mask, x, other), draft.select(mask, other, x));
      },
    },
    'one-lane': {
      suits: isScalar,
      write(draft, x) {
        const lanes = 2 + draft.parameters.below(3);
        const place = draft.parameters.below(lanes);
        const truths = times(lanes, () => draft.parameters.below(2));
        const [vector, other] = [draft.splat(x, lanes), draft.filler(withLanes(x, lanes))];
        const mask = draft.constant(boolShape(lanes), truths);
        return draft.lane(truths[place] ? draft.select(mask, vector, other) : draft.select(mask, other, vector), place);
      },
    },
    'same-truth': {
      suits: isBool,
      write(draft, x) {
        const mask = draft.anyConstant(x);
        return draft.select(draft.apply(Op.LogicalEqual, x, mask), mask, draft.apply(Op.LogicalNot, mask));
      },
    },
    'when-equal': {
      suits: isInt,
      write(draft, x) {
        const key = draft.anyConstant(x);
        return draft.flag()
          ? draft.select(draft.commuted(Op.IEqual, x, key), key, x)
          : draft.select(draft.commuted(Op.INotEqual, x, key), x, key);
      },
    },
  },
});
