import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { intShape, isScalar, isScalarOrVector, isVector, type Value, withLanes } from './forms/shape.ts';

/** A vector, and where in it each lane of the original is. */
interface Scattered {
  readonly vector: Value;
  readonly places: readonly number[];
}

/** Shuffles into `count` lanes, beside a filler. Lanes that nobody needs are undefined or arbitrary. */
function scatter(draft: Draft, { vector, places }: Scattered, count: number, keepsOrder = false): Scattered {
  const { parameters } = draft;
  const other = draft.flag() ? vector : draft.filler(withLanes(vector, 2 + parameters.below(3)));
  const isSecond = draft.flag();
  const free = times(count, (at) => at);
  const targets = places.map(() => free.splice(keepsOrder ? 0 : parameters.below(free.length), 1)[0]);
  const lanes = times(count, (at) => {
    if (targets.includes(at)) return places[targets.indexOf(at)] + (isSecond ? other.lanes : 0);
    return draft.flag() ? UNDEFINED_LANE : parameters.below(vector.lanes + other.lanes);
  });
  return {
    vector: isSecond ? draft.shuffle(other, vector, lanes) : draft.shuffle(vector, other, lanes),
    places: targets,
  };
}

function anyIndex(draft: Draft, lane: number): Value {
  return draft.constant(intShape(32, draft.flag()), lane);
}

/** Moves the lanes of a vector, or a scalar as one lane, about and back. Moves keep every bit. */
export const detourThroughShuffles = defineDetour({
  kind: 'detour_through_shuffles',
  summary: 'Moves a value through shuffles with undefined lanes and dynamic indexes.',
  weight: 3,
  forms: {
    shuffle: {
      suits: isScalarOrVector,
      write(draft, x) {
        const least = Math.max(2, x.lanes);
        let state: Scattered = { vector: isScalar(x) ? draft.splat(x, 2) : x, places: times(x.lanes, (at) => at) };
        for (let left = draft.parameters.below(3); left >= 0; left--)
          state = scatter(draft, state, least + draft.parameters.below(5 - least));
        return isScalar(x) ? draft.lane(state.vector, state.places[0]) : scatter(draft, state, x.lanes, true).vector;
      },
    },
    'construct-from-vectors': {
      suits: (x) => isScalarOrVector(x) && x.lanes < 4,
      write(draft, x) {
        const padding = draft.filler(withLanes(x, 1 + draft.parameters.below(4 - x.lanes)));
        const offset = draft.flag() ? padding.lanes : 0;
        const longer = draft.vector(offset > 0 ? [padding, x] : [x, padding]);
        const lanes = times(x.lanes, (at) => offset + at);
        return isVector(x) && draft.flag()
          ? draft.shuffle(longer, longer, lanes)
          : rejoin(
              draft,
              lanes.map((at) => draft.lane(longer, at)),
            );
      },
    },
    'dynamic-lanes': {
      suits: isScalarOrVector,
      write(draft, x) {
        const shape = isScalar(x) ? withLanes(x, 2 + draft.parameters.below(3)) : x;
        const at = draft.parameters.below(shape.lanes);
        const read = (vector: Value): Value =>
          draft.convert(Op.VectorExtractDynamic, withLanes(x, 1), vector, anyIndex(draft, at));
        const store = (vector: Value, lane: Value): Value =>
          draft.apply(Op.VectorInsertDynamic, vector, lane, anyIndex(draft, at));
        return isScalar(x)
          ? read(store(draft.filler(shape), x))
          : store(store(x, draft.filler(withLanes(x, 1))), read(x));
      },
    },
  },
});

function rejoin(draft: Draft, lanes: readonly Value[]): Value {
  return lanes.length > 1 ? draft.vector(lanes) : lanes[0];
}
