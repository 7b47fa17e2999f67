// Names that a translator to GLSL, HLSL or MSL must change before it can use them.
import { Op } from '../../../spirv/enums.generated.ts';
import { decodeString } from '../../../spirv/strings.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

const MAX_LENGTH = 1024;

const WORDS: readonly string[] = `
  main if else for do while switch case default break continue return discard struct void bool int uint float double
  true false in out inout const uniform buffer shared flat smooth sample patch layout precise invariant coherent
  highp lowp precision input output common partition active filter resource subroutine demote texture sampler sampler2D
  vec4 ivec2 mat4 float4 int2 half float16_t int64_t matrix vector cbuffer register packoffset static groupshared line
  point linear string technique kernel vertex fragment device constant thread threadgroup class template this new auto
  namespace operator metal and not min max abs mix mod dot length clamp step sin floor lerp saturate select fma frac
  barrier atomicAdd floatBitsToInt uintBitsToFloat packHalf2x16 bitfieldExtract findMSB lessThan any all
  gl_Position gl_FragCoord gl_PerVertex gl_in gl_WorkGroupSize gl_GlobalInvocationID GL_ES __LINE__ VULKAN SV_Target
  stage_input stage_output frag_main main0 main0_out spvDescriptorSet0 spvUnsafeArray SPIRV_Cross_Input
  SPIRV_CROSS_CONSTANT_ID_0 _RESERVED_IDENTIFIER_FIXUP_a _m0 _m1 param i x
`
  .trim()
  .split(/\s+/);

const ODDITIES: readonly string[] = [
  '',
  '_',
  '__',
  'a__b',
  'a_',
  '0',
  '1st',
  'a b',
  'a.b',
  'f(vf4;',
  '"',
  '\\',
  '%s%n',
  '/*',
  'größe',
  '名',
  'n'.repeat(300),
];

/** Whether the text can be a literal string, and comes back from one as it is. */
export function isLiteralString(text: string): boolean {
  return text.length <= MAX_LENGTH && !/[\0\p{Surrogate}]/u.test(text);
}

/** A keyword or built-in, something that is no identifier, a name in use, or one that a translator would make up. */
export function drawOddName({ module, choose }: Proposer): string {
  const taken = choose.pick(module.withOpcode(Op.Name));
  const inUse = taken
    ? decodeString(taken.operands, 1)
        .slice(0, MAX_LENGTH / 2)
        .replace(/\p{Surrogate}/gu, '')
    : 'a';
  switch (choose.below(8)) {
    case 0:
      return choose.oneOf(ODDITIES);
    case 1:
    case 2:
      return inUse;
    case 3:
      return `${inUse}_${choose.between(1, 2)}`;
    case 4:
      return `_${choose.below(module.bound)}`;
    default:
      return choose.oneOf(WORDS);
  }
}
