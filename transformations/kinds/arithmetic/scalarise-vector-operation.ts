import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import type { Draft } from './forms/draft.ts';
import { isLanewise, LANEWISE_OPCODES, repeat } from './forms/lanewise.ts';
import { isVector, type Value, withLanes } from './forms/shape.ts';

const suits = (operation: Operation, module: Module): boolean =>
  isVector(operation.result) && isLanewise(operation, module);

/** Does the operation on `count` lanes from `first` on. */
function onLanes(draft: Draft, operation: Operation, first: number, count: number): Value {
  const lanes = times(count, (at) => first + at);
  const inputs = operation.inputs.map((input) =>
    count > 1 ? draft.shuffle(input, input, lanes) : draft.lane(input, first),
  );
  return repeat(draft, operation, withLanes(operation.result, count), inputs);
}

/** Does a vector operation a lane or a piece at a time. Each lane meets the same operation and operands as before. */
export const scalariseVectorOperation = defineRewrite({
  kind: 'scalarise_vector_operation',
  summary: 'Does a vector operation lane by lane.',
  weight: 2,
  opcodes: LANEWISE_OPCODES,
  forms: {
    construct: {
      suits,
      write: (draft, operation) =>
        draft.vector(times(operation.result.lanes, (at) => onLanes(draft, operation, at, 1))),
    },
    insert: {
      suits,
      write(draft, operation) {
        const { result } = operation;
        const first = draft.parameters.below(result.lanes);
        return times(result.lanes, (turn) => (first + turn) % result.lanes).reduce(
          (vector, at) => draft.insert(onLanes(draft, operation, at, 1), vector, [at]),
          draft.filler(result),
        );
      },
    },
    'two-pieces': {
      suits,
      write(draft, operation) {
        const { lanes } = operation.result;
        const cut = 1 + draft.parameters.below(lanes - 1);
        return draft.vector([onLanes(draft, operation, 0, cut), onLanes(draft, operation, cut, lanes - cut)]);
      },
    },
  },
});
