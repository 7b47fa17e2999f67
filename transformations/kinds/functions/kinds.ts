import type { AnyTransformation } from '../../engine/contract.ts';
import { addEarlyTerminatorWrapper } from './add-early-terminator-wrapper.ts';
import { addForwardingWrapper } from './add-forwarding-wrapper.ts';
import { addFunction } from './add-function.ts';
import { addParameter } from './add-parameter.ts';
import { cloneFunction } from './clone-function.ts';
import { distributeCallOverSelect } from './distribute-call-over-select.ts';
import { functionCall } from './function-call.ts';
import { inlineFunction } from './inline-function.ts';
import { mergeFunctionReturns } from './merge-function-returns.ts';
import { outlineExpression } from './outline-expression.ts';
import { outlineFunction } from './outline-function.ts';
import { passPointerByValue } from './pass-pointer-by-value.ts';
import { passValueByPointer } from './pass-value-by-pointer.ts';
import { permuteFunctionParameters } from './permute-function-parameters.ts';
import { replaceAccessChainArgs } from './replace-access-chain-args.ts';
import { replaceParameterWithGlobal } from './replace-parameter-with-global.ts';
import { replaceParamsWithStruct } from './replace-params-with-struct.ts';
import { returnThroughMemory } from './return-through-memory.ts';
import { selectArgument } from './select-argument.ts';
import { setFunctionControl } from './set-function-control.ts';
import { splitReturn } from './split-return.ts';
import { swapTwoFunctions } from './swap-two-functions.ts';
import { wrapEarlyTerminatorInFunction } from './wrap-early-terminator-in-function.ts';
import { wrapOpKill } from './wrap-op-kill.ts';

export const functionKinds: readonly AnyTransformation[] = [
  addEarlyTerminatorWrapper,
  addForwardingWrapper,
  addFunction,
  addParameter,
  cloneFunction,
  distributeCallOverSelect,
  functionCall,
  inlineFunction,
  mergeFunctionReturns,
  outlineExpression,
  outlineFunction,
  passPointerByValue,
  passValueByPointer,
  permuteFunctionParameters,
  replaceAccessChainArgs,
  replaceParameterWithGlobal,
  replaceParamsWithStruct,
  returnThroughMemory,
  selectArgument,
  setFunctionControl,
  splitReturn,
  swapTwoFunctions,
  wrapEarlyTerminatorInFunction,
  wrapOpKill,
];
