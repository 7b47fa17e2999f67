import { Glsl, Op } from '../../../../spirv/enums.generated.ts';
import type { Module } from '../../../../spirv/module.ts';
import { hasStrictFloats } from '../../../shared/values/strict-floats.ts';
import type { Draft } from './draft.ts';
import type { Form } from './form-tables.ts';
import { isFloat, type Value } from './shape.ts';

/** A float that ordinary arithmetic may touch, in a module that does not pin down subnormals and NaNs. */
function isLooseFloat(x: Value, module: Module): boolean {
  return isFloat(x) && !hasStrictFloats(module);
}

/**
 * A form for an identity that is exact only for normal numbers far from overflow. Zeros, subnormals, infinities
 * and NaNs go round it, and so keep their bits.
 */
export function whereModerate(
  identity: (draft: Draft, x: Value) => Value,
  suits = (_: Value): boolean => true,
): Form<Value> {
  return {
    suits: (x, module) => isLooseFloat(x, module) && suits(x),
    write(draft, x) {
      const limit = x.width === 16 ? 2 ** 6 : 2 ** 64;
      const magnitude = draft.glsl(Glsl.FAbs, [x]);
      const isModerate = draft.apply(
        Op.LogicalAnd,
        draft.apply(Op.FOrdGreaterThan, magnitude, 1 / limit),
        draft.apply(Op.FOrdLessThan, magnitude, limit),
      );
      return draft.select(isModerate, identity(draft, x), x);
    },
  };
}
