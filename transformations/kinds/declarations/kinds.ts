import type { AnyTransformation } from '../../engine/contract.ts';
import { addConstantBoolean } from './add-constant-boolean.ts';
import { addConstantComposite } from './add-constant-composite.ts';
import { addConstantNull } from './add-constant-null.ts';
import { addConstantScalar } from './add-constant-scalar.ts';
import { addGlobalUndef } from './add-global-undef.ts';
import { addNoContractionDecoration } from './add-no-contraction-decoration.ts';
import { addRelaxedDecoration } from './add-relaxed-decoration.ts';
import { addSpecConstant } from './add-spec-constant.ts';
import { addSpecConstantComposite } from './add-spec-constant-composite.ts';
import { addSpecConstantOp } from './add-spec-constant-op.ts';
import { addTypeArray } from './add-type-array.ts';
import { addTypeBoolean } from './add-type-boolean.ts';
import { addTypeFloat } from './add-type-float.ts';
import { addTypeFunction } from './add-type-function.ts';
import { addTypeInt } from './add-type-int.ts';
import { addTypeMatrix } from './add-type-matrix.ts';
import { addTypePointer } from './add-type-pointer.ts';
import { addTypeStruct } from './add-type-struct.ts';
import { addTypeVector } from './add-type-vector.ts';
import { replaceConstantWithNull } from './replace-constant-with-null.ts';
import { replaceConstantWithSpecConstant } from './replace-constant-with-spec-constant.ts';

export const declarationKinds: readonly AnyTransformation[] = [
  addTypeBoolean,
  addTypeInt,
  addTypeFloat,
  addTypeVector,
  addTypeMatrix,
  addTypeArray,
  addTypeStruct,
  addTypePointer,
  addTypeFunction,
  addConstantBoolean,
  addConstantScalar,
  addConstantComposite,
  addConstantNull,
  addGlobalUndef,
  addNoContractionDecoration,
  addRelaxedDecoration,
  addSpecConstant,
  addSpecConstantComposite,
  addSpecConstantOp,
  replaceConstantWithNull,
  replaceConstantWithSpecConstant,
];
