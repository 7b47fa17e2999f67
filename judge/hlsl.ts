// How far glslang can be believed about HLSL. It reads only a part of the language, and gives some of that another meaning.

/** A translator declares its own temporaries and its stand-ins for built-in variables, once each. */
const LOST_NAME = /'(?:_\d+|gl_\w+)' : (?:unknown variable|redefinition)/;
/** No version of HLSL has these. */
const GLSL_FUNCTION = /'(?:uaddCarry|usubBorrow|[iu]mulExtended|[biud]?vec[234]|d?mat[234](?:x[234])?)' : no matching/;

/**
 * What glslang compiles as HLSL defines it. Among those left out, `fmod` takes the divisor's sign, `round` may break a tie
 * either way, `InterlockedMin` goes by the buffer's type, and a derivative is lost after `discard`.
 */
const FAITHFUL_CALLS = new Set(
  `register packoffset numthreads
  abs acos all any asfloat asin asint asuint atan atan2 ceil clamp cos cosh countbits cross degrees determinant distance dot
  exp exp2 faceforward firstbithigh firstbitlow floor frac isinf isnan length lerp log log2 mad max min mul normalize pow
  radians reflect refract reversebits rsqrt sign sin sinh smoothstep sqrt step tan tanh transpose trunc
  Load Load2 Load3 Load4 Store Store2 Store3 Store4 InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor
  AllMemoryBarrier AllMemoryBarrierWithGroupSync GroupMemoryBarrier GroupMemoryBarrierWithGroupSync`.split(/\s+/),
);
const CONSTRUCTOR = /^(?:bool|int|uint|float)(?:[1-4](?:x[1-4])?)?$/;
/** A type such as `min16int` has no fixed width, and glslang's images and 64-bit numbers are incomplete. */
const UNFAITHFUL_TYPE = /\b(?:min1[026][a-z]+|half|double|u?int64_t)[\dx]*\b|\b\w*(?:Texture\w+|Buffer)</;
/** glslang folds a comparison of constant vectors as GLSL would, to one answer for the whole of them. */
const FOLDED_COMPARISON = /^static const bool[234] \w+ = [(!]/m;

/** Whether glslang's first complaint shows a fault that no other compiler of HLSL would pass either. */
export function isSurelyBadHlsl(log: string): boolean {
  const [complaint = ''] = /^ERROR: .*/m.exec(log) ?? [];
  return LOST_NAME.test(complaint) || GLSL_FUNCTION.test(complaint);
}

/** Whether the module that glslang makes of this source computes what the source says. */
export function isFaithfullyCompiled(source: string): boolean {
  const namesBy = (pattern: RegExp): string[] => [...source.matchAll(pattern)].map(([, name]) => name);
  const defined = new Set(namesBy(/^\w[\w ]* (\w+)\(.*\)\r?$/gm));
  const isFaithful = (name: string): boolean => defined.has(name) || FAITHFUL_CALLS.has(name) || CONSTRUCTOR.test(name);
  if (UNFAITHFUL_TYPE.test(source) || FOLDED_COMPARISON.test(source)) return false;
  return namesBy(/\b([A-Za-z_]\w*)\(/g).every(isFaithful);
}
