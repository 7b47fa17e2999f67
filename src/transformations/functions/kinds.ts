import type { AnyTransformation } from '../contract.ts';
import { addEarlyTerminatorWrapper } from './add-early-terminator-wrapper.ts';
import { addFunction } from './add-function.ts';
import { addParameter } from './add-parameter.ts';
import { functionCall } from './function-call.ts';
import { inlineFunction } from './inline-function.ts';
import { mergeFunctionReturns } from './merge-function-returns.ts';
import { outlineFunction } from './outline-function.ts';
import { permuteFunctionParameters } from './permute-function-parameters.ts';
import { replaceParameterWithGlobal } from './replace-parameter-with-global.ts';
import { replaceParamsWithStruct } from './replace-params-with-struct.ts';
import { setFunctionControl } from './set-function-control.ts';
import { swapTwoFunctions } from './swap-two-functions.ts';
import { wrapEarlyTerminatorInFunction } from './wrap-early-terminator-in-function.ts';

export const functionKinds: readonly AnyTransformation[] = [
  addEarlyTerminatorWrapper,
  addFunction,
  addParameter,
  functionCall,
  inlineFunction,
  mergeFunctionReturns,
  outlineFunction,
  permuteFunctionParameters,
  replaceParameterWithGlobal,
  replaceParamsWithStruct,
  setFunctionControl,
  swapTwoFunctions,
  wrapEarlyTerminatorInFunction,
];
