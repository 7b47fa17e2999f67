import { Op } from '../../../spirv/enums.generated.ts';
import { flatMapped, times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import { elementCountOf, typeAtPath } from '../../../spirv/types.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import type { Draft } from './forms/draft.ts';
import { boolShape, isVector, type Shape, shapeOf, type Value, withLanes } from './forms/shape.ts';

const MAX_ELEMENTS = 8;

function partOf(draft: Draft, whole: Value, path: readonly number[]): Value {
  const { module } = draft.context;
  if (isVector(whole)) return draft.lane(whole, path[0]);
  return draft.write(
    Op.CompositeExtract,
    shapeOf(module, typeAtPath(module, whole.aggregate, path)),
    whole.id,
    ...path,
  );
}

function pathOf({ instruction, inputs }: Operation): readonly number[] {
  return instruction.operands.slice(inputs.length);
}

function partCountOf(module: Module, { aggregate, lanes }: Shape): number {
  return aggregate === 0 ? lanes : elementCountOf(module, aggregate);
}

/** Builds or takes apart a composite with other instructions, which move the same parts to the same places. */
export const rewriteCompositeOperation = defineRewrite({
  kind: 'rewrite_composite_operation',
  summary: 'Turns constructs, inserts, extracts and shuffles into one another.',
  weight: 3,
  opcodes: [Op.CompositeConstruct, Op.CompositeExtract, Op.CompositeInsert, Op.VectorShuffle],
  forms: {
    'construct-by-inserts': {
      suits: ({ opcode, inputs }) => opcode === Op.CompositeConstruct && inputs.length <= MAX_ELEMENTS,
      write(draft, { inputs, result }) {
        const parts = isVector(result)
          ? flatMapped(inputs, (input) => times(input.lanes, (at) => draft.lane(input, at)))
          : inputs;
        const order = times(parts.length, (at) => at);
        return (draft.flag() ? order.reverse() : order).reduce(
          (whole, at) => draft.insert(parts[at], whole, [at]),
          draft.filler(result),
        );
      },
    },
    'extract-in-steps': {
      suits: (operation) => operation.opcode === Op.CompositeExtract && pathOf(operation).length > 1,
      write: (draft, operation) =>
        pathOf(operation).reduce((whole, at) => partOf(draft, whole, [at]), operation.inputs[0]),
    },
    'extract-by-shuffle': {
      suits: ({ opcode, inputs }) => opcode === Op.CompositeExtract && isVector(inputs[0]),
      write(draft, operation) {
        const [vector] = operation.inputs;
        const lane = pathOf(operation)[0] + vector.lanes;
        return draft.lane(draft.shuffle(draft.filler(vector), vector, [draft.oneOf([0, UNDEFINED_LANE]), lane]), 1);
      },
    },
    'insert-by-construct': {
      suits: ({ opcode, result }, module) =>
        opcode === Op.CompositeInsert && partCountOf(module, result) <= MAX_ELEMENTS,
      write(draft, operation) {
        const [object, whole] = operation.inputs;
        const [place, ...rest] = pathOf(operation);
        const parts = times(partCountOf(draft.context.module, whole), (at) => {
          if (at !== place) return partOf(draft, whole, [at]);
          return rest.length > 0 ? draft.insert(object, partOf(draft, whole, [at]), rest) : object;
        });
        return draft.convert(Op.CompositeConstruct, whole, ...parts);
      },
    },
    'insert-by-select': {
      suits: ({ opcode, result }) => opcode === Op.CompositeInsert && isVector(result),
      write(draft, operation) {
        const [object, vector] = operation.inputs;
        const mask = draft.constant(
          boolShape(vector.lanes),
          times(vector.lanes, (at) => Number(at === pathOf(operation)[0])),
        );
        return draft.select(mask, draft.splat(object, vector.lanes), vector);
      },
    },
    'shuffle-by-extracts': {
      suits: ({ opcode }) => opcode === Op.VectorShuffle,
      write(draft, operation) {
        const [first, second] = operation.inputs;
        const lanes = pathOf(operation).map((lane) => {
          if (lane === UNDEFINED_LANE) return draft.blank(Op.Undef, withLanes(first, 1));
          return lane < first.lanes ? draft.lane(first, lane) : draft.lane(second, lane - first.lanes);
        });
        return draft.vector(lanes);
      },
    },
  },
});
