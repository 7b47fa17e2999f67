import type { AnyTransformation } from '../../engine/contract.ts';
import { addBitInstructionSynonym } from './add-bit-instruction-synonym.ts';
import { addImageSampleUnusedComponents } from './add-image-sample-unused-components.ts';
import { detourThroughAggregate } from './detour-through-aggregate.ts';
import { detourThroughBitFields } from './detour-through-bit-fields.ts';
import { detourThroughBooleanAlgebra } from './detour-through-boolean-algebra.ts';
import { detourThroughFloatIdentity } from './detour-through-float-identity.ts';
import { detourThroughIntegerFunctions } from './detour-through-integer-functions.ts';
import { detourThroughInverseOperations } from './detour-through-inverse-operations.ts';
import { detourThroughMatrix } from './detour-through-matrix.ts';
import { detourThroughPacking } from './detour-through-packing.ts';
import { detourThroughSelect } from './detour-through-select.ts';
import { detourThroughShuffles } from './detour-through-shuffles.ts';
import { detourThroughSignedness } from './detour-through-signedness.ts';
import { detourThroughWidth } from './detour-through-width.ts';
import { expandVectorReduction } from './expand-vector-reduction.ts';
import { guardWithKnownExpression } from './guard-with-known-expression.ts';
import { invertComparisonOperator } from './invert-comparison-operator.ts';
import { makeVectorOperationDynamic } from './make-vector-operation-dynamic.ts';
import { mismatchSignedness } from './mismatch-signedness.ts';
import { replaceAddSubMulWithCarryingExtended } from './replace-add-sub-mul-with-carrying-extended.ts';
import { replaceBooleanConstantWithConstantBinary } from './replace-boolean-constant-with-constant-binary.ts';
import { replaceConstantWithOpaqueValue } from './replace-constant-with-opaque-value.ts';
import { replaceLinearAlgebraInstruction } from './replace-linear-algebra-instruction.ts';
import { rewriteBooleanOperation } from './rewrite-boolean-operation.ts';
import { rewriteCompositeOperation } from './rewrite-composite-operation.ts';
import { rewriteIntegerOperation } from './rewrite-integer-operation.ts';
import { scalariseVectorOperation } from './scalarise-vector-operation.ts';
import { swapCommutableOperands } from './swap-commutable-operands.ts';
import { vectoriseScalarOperation } from './vectorise-scalar-operation.ts';

export const arithmeticKinds: readonly AnyTransformation[] = [
  addBitInstructionSynonym,
  addImageSampleUnusedComponents,
  detourThroughAggregate,
  detourThroughBitFields,
  detourThroughBooleanAlgebra,
  detourThroughFloatIdentity,
  detourThroughIntegerFunctions,
  detourThroughInverseOperations,
  detourThroughMatrix,
  detourThroughPacking,
  detourThroughSelect,
  detourThroughShuffles,
  detourThroughSignedness,
  detourThroughWidth,
  expandVectorReduction,
  guardWithKnownExpression,
  invertComparisonOperator,
  makeVectorOperationDynamic,
  mismatchSignedness,
  replaceAddSubMulWithCarryingExtended,
  replaceBooleanConstantWithConstantBinary,
  replaceConstantWithOpaqueValue,
  replaceLinearAlgebraInstruction,
  rewriteBooleanOperation,
  rewriteCompositeOperation,
  rewriteIntegerOperation,
  scalariseVectorOperation,
  swapCommutableOperands,
  vectoriseScalarOperation,
];
