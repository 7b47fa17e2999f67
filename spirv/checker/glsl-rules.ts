// The instructions of GLSL.std.450.
import { Glsl } from '../enums.generated.ts';
import { componentTypeOf, pointeeOf } from '../types.ts';
import {
  AS_RESULT,
  both,
  expectation,
  FLOAT,
  FLOATS,
  INT,
  INTS,
  MATRIX,
  POINTER,
  type RuleTable,
  SAME_COUNT,
  SAME_SHAPE,
  signature,
} from './rule.ts';

const MADE_OF_RESULT = expectation(
  'made of the result type',
  (type, checked) => componentTypeOf(checked.module, type) === checked.type,
);
const POINTS_TO_RESULT = expectation(
  'a pointer to the result type',
  (type, checked) => pointeeOf(checked.module, type) === checked.type,
);

// biome-ignore format: a table
export const GLSL_RULES: RuleTable = [
  [[Glsl.Round, Glsl.RoundEven, Glsl.Trunc, Glsl.FAbs, Glsl.FSign, Glsl.Floor, Glsl.Ceil, Glsl.Fract, Glsl.Radians,
    Glsl.Degrees, Glsl.Sin, Glsl.Cos, Glsl.Tan, Glsl.Asin, Glsl.Acos, Glsl.Atan, Glsl.Sinh, Glsl.Cosh, Glsl.Tanh,
    Glsl.Asinh, Glsl.Acosh, Glsl.Atanh, Glsl.Atan2, Glsl.Pow, Glsl.Exp, Glsl.Log, Glsl.Exp2, Glsl.Log2, Glsl.Sqrt,
    Glsl.InverseSqrt, Glsl.FMin, Glsl.FMax, Glsl.FClamp, Glsl.FMix, Glsl.Step, Glsl.SmoothStep, Glsl.Fma, Glsl.Cross,
    Glsl.Normalize, Glsl.FaceForward, Glsl.Reflect, Glsl.NMin, Glsl.NMax, Glsl.NClamp], signature(FLOATS, AS_RESULT)],
  [[Glsl.SAbs, Glsl.SSign, Glsl.UMin, Glsl.SMin, Glsl.UMax, Glsl.SMax, Glsl.UClamp, Glsl.SClamp, Glsl.FindILsb,
    Glsl.FindSMsb, Glsl.FindUMsb], signature(INTS, both(INTS, SAME_SHAPE))],
  [[Glsl.Length, Glsl.Distance], signature(FLOAT, MADE_OF_RESULT)],
  [[Glsl.Refract], signature(FLOATS, AS_RESULT, AS_RESULT, FLOAT)],
  [[Glsl.Determinant], signature(FLOAT, MATRIX)],
  [[Glsl.MatrixInverse], signature(MATRIX, AS_RESULT)],
  [[Glsl.Modf], signature(FLOATS, AS_RESULT, POINTS_TO_RESULT)],
  [[Glsl.Frexp], signature(FLOATS, AS_RESULT, POINTER)],
  [[Glsl.Ldexp], signature(FLOATS, AS_RESULT, both(INTS, SAME_COUNT))],
  [[Glsl.PackSnorm4x8, Glsl.PackUnorm4x8, Glsl.PackSnorm2x16, Glsl.PackUnorm2x16, Glsl.PackHalf2x16], signature(INT, FLOATS)],
  [[Glsl.UnpackSnorm4x8, Glsl.UnpackUnorm4x8, Glsl.UnpackSnorm2x16, Glsl.UnpackUnorm2x16, Glsl.UnpackHalf2x16], signature(FLOATS, INT)],
];
