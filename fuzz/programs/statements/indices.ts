// Indices that are in bounds at every point.
import { Op } from '../../../spirv/enums.generated.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import { I32, U32 } from '../module/types.ts';
import { compute } from '../values/apply.ts';
import { isInteger } from '../values/cells.ts';
import { integersIn } from '../values/numbers.ts';
import { atHand, drawLoaded, drawSpecialised, integerOf } from '../values/operands.ts';
import { drawIntegerType } from '../values/shapes.ts';
import type { Value } from '../values/value.ts';

/** Its least and greatest value as a signed number, if they are known and small. */
function rangeOf({ body }: Generation, value: Value): [number, number] | undefined {
  let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const point of body.points) {
    const [cell] = value.at(point);
    if (!isInteger(cell)) return undefined;
    const number = Number(BigInt.asIntN(value.type.width, cell));
    [least, most] = [Math.min(least, number), Math.max(most, number)];
  }
  return least <= most && least > -100 && most < 100 ? [least, most] : undefined;
}

/** `a * i + b`, `b - i` or `i + j + b`, for the counters of the loops round it. */
export function affineIndex(gen: Generation, length: number): Value | undefined {
  const { choose, body, scope, policy } = gen;
  const counter = choose.chance(0.7) ? scope.counters.at(-1) : choose.pick(scope.counters);
  if (!counter) return undefined;
  const { type } = counter;
  const plain = body.read(counter);
  const other = scope.counters.find((each) => each !== counter && each.type === type);
  const scaled = choose.chance(0.2)
    ? compute(gen, Op.IMul, ...choose.shuffled([plain, integerOf(gen, type, 2)]))
    : plain;
  const summed = other && choose.chance(0.3) ? compute(gen, Op.IAdd, scaled, body.read(other)) : scaled;
  for (const term of new Set([summed, scaled, plain])) {
    const range = rangeOf(gen, term);
    if (!range || range[1] - range[0] >= length) continue;
    const [least, most] = range;
    const subtracts = policy.allows('OpISub');
    if (subtracts && choose.chance(0.12))
      return compute(gen, Op.ISub, integerOf(gen, type, choose.between(most, least + length - 1)), term);
    const offset = Math.max(-least, Math.min(length - 1 - most, choose.oneOf([0, 0, 0, 1, 1, -1, -1, 2])));
    if (offset === 0) return term;
    if (offset < 0 && subtracts) return compute(gen, Op.ISub, term, integerOf(gen, type, -offset));
    return compute(gen, Op.IAdd, term, integerOf(gen, type, offset));
  }
  return undefined;
}

export function drawIndex(gen: Generation, length: number): Value {
  const { choose, scope, policy } = gen;
  const type = choose.chance(0.9) ? choose.oneOf([I32, U32]) : drawIntegerType(gen);
  const domain = integersIn(0, length - 1);
  const source = weightedKey(choose, {
    constant: 9,
    loaded: 5,
    known: 2,
    affine: scope.counters.length > 0 ? 10 : 0,
    specialised: 5 * policy.specialising,
  });
  if (source === 'loaded') return gen.keep(drawLoaded(gen, type, { domain }));
  if (source === 'specialised') return drawSpecialised(gen, type, { domain });
  const found =
    source === 'affine' ? affineIndex(gen, length) : source === 'known' && atHand(gen, ({ kind }) => kind === 'int');
  const range = found && rangeOf(gen, found);
  return found && range && range[0] >= 0 && range[1] < length ? found : integerOf(gen, type, choose.below(length));
}
