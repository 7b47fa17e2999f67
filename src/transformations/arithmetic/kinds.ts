import type { AnyTransformation } from '../contract.ts';
import { addBitInstructionSynonym } from './add-bit-instruction-synonym.ts';
import { addImageSampleUnusedComponents } from './add-image-sample-unused-components.ts';
import { expandVectorReduction } from './expand-vector-reduction.ts';
import { invertComparisonOperator } from './invert-comparison-operator.ts';
import { makeVectorOperationDynamic } from './make-vector-operation-dynamic.ts';
import { replaceAddSubMulWithCarryingExtended } from './replace-add-sub-mul-with-carrying-extended.ts';
import { replaceBooleanConstantWithConstantBinary } from './replace-boolean-constant-with-constant-binary.ts';
import { replaceLinearAlgebraInstruction } from './replace-linear-algebra-instruction.ts';
import { swapCommutableOperands } from './swap-commutable-operands.ts';

export const arithmeticKinds: readonly AnyTransformation[] = [
  addBitInstructionSynonym,
  addImageSampleUnusedComponents,
  expandVectorReduction,
  invertComparisonOperator,
  makeVectorOperationDynamic,
  replaceAddSubMulWithCarryingExtended,
  replaceBooleanConstantWithConstantBinary,
  replaceLinearAlgebraInstruction,
  swapCommutableOperands,
];
