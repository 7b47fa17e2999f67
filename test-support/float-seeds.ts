// Shaders of random float arithmetic, with inputs on which the order of operations matters.
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';
import { assembleText } from './spirv-tools.ts';

const INVOCATIONS = 8;
/** For each invocation. */
const INPUTS = 6;
const OPERATIONS = 14;

const BASIC = ['OpFAdd', 'OpFAdd', 'OpFAdd', 'OpFSub', 'OpFSub', 'OpFMul', 'OpFMul', 'OpFMul', 'OpFDiv'];
const FUNCTIONS = {
  Sin: 1,
  Cos: 1,
  Sqrt: 1,
  InverseSqrt: 1,
  Exp: 1,
  Log2: 1,
  Atan: 1,
  Floor: 1,
  Fract: 1,
  FAbs: 1,
  Pow: 2,
  FMin: 2,
  FMax: 2,
  FMix: 3,
  Fma: 3,
};

/** `inputs` is the text of an inputs file. */
export function floatSeed(random: RandomSource): { words: Uint32Array; inputs: string } {
  const pick = <T>(items: readonly T[]): T => items[random.nextInt(0, items.length - 1)];
  const isRelaxed = random.nextInt(0, 3) === 0;
  const values = Array.from({ length: INPUTS }, (_, at) => `%in${at}`);
  const code = values.map(
    (id, at) => `${id}_at = OpAccessChain %to_float %data %int0 %me %int${at}\n${id} = OpLoad %float ${id}_at`,
  );
  const decorations: string[] = [];
  const operand = (): string => pick(random.nextInt(0, 1) ? values.slice(-2) : values);
  for (let at = 0; at < OPERATIONS; at++) {
    const id = `%v${at}`;
    const kind = random.nextInt(0, 15);
    const [name, arity] = pick(Object.entries(FUNCTIONS));
    const pair = (side: string): string => `${id}${side} = OpCompositeConstruct %vec2 ${operand()} ${operand()}`;
    if (kind > 4) code.push(`${id} = ${pick(BASIC)} %float ${operand()} ${operand()}`);
    else if (kind > 1)
      code.push(`${id} = OpExtInst %float %glsl ${name} ${Array.from({ length: arity }, operand).join(' ')}`);
    else if (kind === 1) code.push(pair('a'), pair('b'), `${id} = OpDot %float ${id}a ${id}b`);
    else
      code.push(`${id}_less = OpFOrdLessThan %bool ${operand()} ${operand()}
        OpSelectionMerge ${id}_end None
        OpBranchConditional ${id}_less ${id}_then ${id}_end
        ${id}_then = OpLabel
        OpStore %chosen ${operand()}
        OpBranch ${id}_end
        ${id}_end = OpLabel
        ${id} = OpLoad %float %chosen`);
    if (isRelaxed && kind > 0) decorations.push(`OpDecorate ${id} RelaxedPrecision`);
    if (kind > 4 && random.nextInt(0, 9) === 0) decorations.push(`OpDecorate ${id} NoContraction`);
    code.push(`${id}_at = OpAccessChain %to_float %data %int1 %me %int${at}\nOpStore ${id}_at ${id}`);
    values.push(id);
  }

  const range = isRelaxed ? 6 : 26;
  const numbers: number[] = [];
  const draws = [
    () => random.nextInt(-8, 8),
    () => random.nextInt(-64, 64) / 16,
    () => random.nextInt(-(2 ** 24), 2 ** 24) / 2 ** 22,
    () => random.nextInt(-127, 127) * 2 ** random.nextInt(-range, range),
    () => -(numbers.at(-random.nextInt(1, 3)) ?? 1),
    () => random.nextInt(-7, 7) * 2 ** (isRelaxed ? -12 : -64),
  ];
  while (numbers.length < INVOCATIONS * INPUTS) numbers.push(pick(draws)());

  const integers = Array.from({ length: OPERATIONS + 1 }, (_, at) => `%int${at} = OpConstant %int ${at}`);
  const words = assembleText(`; Version: 1.3
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index
    OpExecutionMode %main LocalSize ${INVOCATIONS} 1 1
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpMemberDecorate %Data 1 Offset ${4 * INVOCATIONS * INPUTS}
    OpDecorate %Given ArrayStride 4
    OpDecorate %Made ArrayStride 4
    OpDecorate %AllGiven ArrayStride ${4 * INPUTS}
    OpDecorate %AllMade ArrayStride ${4 * OPERATIONS}
    ${decorations.join('\n')}
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %one = OpConstant %float 1
    ${integers.join('\n')}
    %Given = OpTypeArray %float %int${INPUTS}
    %Made = OpTypeArray %float %int${OPERATIONS}
    %AllGiven = OpTypeArray %Given %int${INVOCATIONS}
    %AllMade = OpTypeArray %Made %int${INVOCATIONS}
    %Data = OpTypeStruct %AllGiven %AllMade
    %to_data = OpTypePointer StorageBuffer %Data
    %to_float = OpTypePointer StorageBuffer %float
    %to_own = OpTypePointer Function %float
    %to_index = OpTypePointer Input %int
    %data = OpVariable %to_data StorageBuffer
    %index = OpVariable %to_index Input
    %main = OpFunction %void None %action
    %entry = OpLabel
    %chosen = OpVariable %to_own Function %one
    %me = OpLoad %int %index
    ${code.join('\n')}
    OpReturn
    OpFunctionEnd`);
  const buffers = [{ binding: 0, data: [{ f32: [...numbers, ...new Array(INVOCATIONS * OPERATIONS).fill(0.3)] }] }];
  return { words, inputs: JSON.stringify({ version: 1, workgroups: [1, 1, 1], buffers }) };
}
