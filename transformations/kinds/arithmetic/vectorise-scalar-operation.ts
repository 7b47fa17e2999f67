import { Op } from '../../../spirv/enums.generated.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import type { Draft } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { isLanewise, LANEWISE_OPCODES, repeat } from './forms/lanewise.ts';
import { isScalar, type Value, withLanes } from './forms/shape.ts';

/** Operations that no operand can make undefined, so that the other lanes may hold any constants. */
function neverFails(opcode: Op): boolean {
  return (
    (opcode >= Op.SNegate && opcode <= Op.FMul) ||
    (opcode >= Op.LogicalEqual && opcode <= Op.FUnordGreaterThanEqual) ||
    (opcode >= Op.BitwiseOr && opcode <= Op.Not)
  );
}

/** `spread` makes a vector that has the operand in lane `place`. */
function inOneLane(
  spread: (draft: Draft, input: Value, lanes: number, place: number) => Value,
  accepts: (opcode: Op) => boolean,
): Form<Operation> {
  return {
    suits: (operation, module) =>
      isScalar(operation.result) && accepts(operation.opcode) && isLanewise(operation, module),
    write(draft, operation) {
      const lanes = 2 + draft.parameters.below(3);
      const place = draft.parameters.below(lanes);
      const inputs = operation.inputs.map((input) => spread(draft, input, lanes, place));
      return draft.lane(repeat(draft, operation, withLanes(operation.result, lanes), inputs), place);
    },
  };
}

/** Does a scalar operation in one lane of a vector operation. The other lanes repeat it, or cannot fail. */
export const vectoriseScalarOperation = defineRewrite({
  kind: 'vectorise_scalar_operation',
  summary: 'Does a scalar operation in one lane of a vector.',
  weight: 3,
  opcodes: LANEWISE_OPCODES,
  forms: {
    splat: inOneLane(
      (draft, input, lanes) => draft.splat(input, lanes),
      () => true,
    ),
    'among-constants': inOneLane((draft, input, lanes, place) => {
      const others = draft.anyConstant(withLanes(input, lanes));
      return draft.insert(input, others, [place]);
    }, neverFails),
  },
});
