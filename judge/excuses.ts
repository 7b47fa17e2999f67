// Complaints with which a tool only states one of its limits, which is no bug.
import { isDriver, type TargetSpec } from '../targets/spec.ts';
import { meetsPreconditions } from '../targets/spirv-opt-passes.ts';
import type { Configuration } from '../targets/target.ts';
import type { Failure } from './outcome.ts';

const matchesAny = (text: string, patterns: readonly RegExp[]): boolean => patterns.some((one) => one.test(text));

/** The ways in which any tool says that it lacks a feature. */
const UNSUPPORTED = [
  /\bun(?:supported|implemented)\b|\bno support\b|\bonly supports\b/i,
  /(?:\bnot|n't|\bonly) (?:\w+ ){0,2}(?:supported|implemented)\b|(?:not|n't) (?:\w+ )?support\b/i,
  /\b(?:requires?|needs?|required for) (?:at least )?(?:GLSL|ESSL|MSL|HLSL|Metal|SM|shader model|Vulkan)\b/i,
  /\b(?:unknown|unrecognized|invalid) (?:capability|extension|extended instruction import|SPIR-V (?:binary )?version)/i,
];

/** A tool that owns up to a fault has one, whatever else it says. */
const OWN_FAULT = /\binternal (?:compiler )?error\b|\bassert(?:ion)?\b|\bunreachable executed\b|\bbug\b/i;

/** glslang's `ERROR: FILE:LINE: 'TOKEN' : MESSAGE`, as a signature has it. */
const GLSLANG_COMPLAINT = /^ERROR: .*_ : /;

/** Most of what glslang calls not supported is wrong GLSL, such as a feature used without its extension. These are not. */
const GLSLANG_LIMITS = [
  /\bextension not supported|\bnot (?:yet )?implemented/,
  /\bcurrent targeted SPIR-V version|\brequires (?:a |at least )?SPIR-V/,
  /\b(?:binding|set|location|index|constant id) is too large|\btoo large(?:[,;] (?:see|must be less)| for)|\bgl_Max/,
  /\bdepth (?:limit )?exceeded/,
];

/** Whether a tool's complaint only says that it lacks a feature, which is no bug. */
export function saysUnsupported(complaint: string): boolean {
  if (OWN_FAULT.test(complaint)) return false;
  return matchesAny(complaint, GLSLANG_COMPLAINT.test(complaint) ? GLSLANG_LIMITS : UNSUPPORTED);
}

/** An exception of SPIRV-Cross: caught, left to the C++ runtime, or in a build that aborts in place of throwing. */
const CROSS_EXCEPTION =
  /(?:SPIRV-Cross threw an exception|There was a compiler error|CompilerError'\s+what\(\)): *(.*)/;

const CROSS_LIMITS = [
  ...UNSUPPORTED,
  // One that names a language or a platform tells what that lacks.
  /\b(?:GLSL|ESSL|HLSL|MSL|Metal|SM ?\d|[Ss]hader [Mm]odel|OpenGL ES|desktop GL|legacy|iOS|macOS|this platform)/,
  /\bonly available\b|\bsupported from\b|\brequires? (?:non-es|argument buffer|rich descriptor)|\bNeed GL_|^Only .* supported/,
  /\bcannot be expressed\b|\b(?:re)?packing\b|\bpacked struct\b|\bArrayStride of 3\b|\bstride smaller than\b|\blayout workaround\b/,
  /\bflattened\b|^Cannot flatten|\bdivisible by the size\b|\bnot be flattened\b/,
  /^Cannot (?:use \d+-bit|use texel buffers|use more than one builtin|declare pointer-to-pointer|represent|query levels)/,
  /^Cannot (?:do atomics on Cube|load (?:array|tessellation))|\bdirectly (?:from (?:an )?IO variable|to an SSBO)/,
  /^Array size for C\w+Distance|\bstruct in block cannot be empty|^Invalid group operation|^ID bound exceeds/,
  /^Runtime sized variables must|^Spec constant evaluation must|^All locations .* exhausted|\bwill not work\b/,
];

/** These read like limits, but guard code that SPIRV-Cross means never to reach. */
const CROSS_FAULTS = [
  OWN_FAULT,
  /\bhandled specially\b|\bcomputed manually\b|\bretrieved by a function\b|\bderived from the auxiliary\b/,
  /\bblock terminator\b|^Cannot end a function/,
];

/** A module that spirv-opt cannot even read is told apart by a call with no passes, so only the passes' limits are here. */
const OPTIMISER_LIMITS = [
  /\bID overflow\b|\bUnknown flag\b|\bunimplemented\b|\bMixed stage shader module\b/,
  // --graphics-robust-access
  /\bCan(?: only|'t) process\b|\bCan't handle indices\b|\bAddressing model must be Logical\b/,
  /\bwould require adding Int64\b|\bcoordinate components to be\b/,
  // --struct-packing
  /\bFailed to find struct with name\b/,
  // The passes that split arrays of descriptors, and --spread-volatile-semantics
  /\bVariable cannot be replaced\b|\bUnable to legalize multidimensional\b|\btarget for Volatile semantics\b/,
];

/**
 * naga takes only a part of SPIR-V, and seldom says that this is why it refuses a module. So only these are its faults: it
 * has read each instruction, and has lost an id, or has built something whose scopes or types do not fit together.
 */
const NAGA_FAULTS = [
  /^invalid id\b|\b(?:already|not) in scope\b|\bhasn't been emitted\b|\bforward dependency\b|\binternal error\b/i,
  /\bcan't work with\b|^Incompatible operands\b|\bincorrect or ambiguous arguments\b/,
  /\bdoesn't match the type stored\b|\bcomponent type is not expected\b/,
];

/** HLSL has no push constants, and naga's command line has no way to give them a register. */
const NAGA_UNTOLD = /^panic: No bind target was defined\b/;

export function statesLimit(type: TargetSpec['type'], configuration: Configuration, failure: Failure): boolean {
  const { kind, signature, log } = failure;
  if (isDriver(type) || (kind !== 'error' && kind !== 'crash')) return false;
  const thrown = CROSS_EXCEPTION.exec(log)?.[1];
  if (thrown !== undefined) return matchesAny(thrown, CROSS_LIMITS) && !matchesAny(thrown, CROSS_FAULTS);
  if (kind === 'crash') return type === 'naga' && NAGA_UNTOLD.test(signature);
  if (type === 'naga') return !matchesAny(signature, NAGA_FAULTS);
  if (type !== 'spirv-opt') return saysUnsupported(signature);
  // A pass may ask for another before it. Where that one did come before it, as in -O, the refusal is a bug.
  if (/Run dead branch elimination before/.test(signature)) return !meetsPreconditions(configuration);
  return matchesAny(signature, OPTIMISER_LIMITS);
}

/** The first of a user's patterns that makes the failure a skip. */
export function skipByPattern(
  patterns: readonly string[] | undefined,
  { log, signature }: Failure,
): string | undefined {
  return patterns?.find((pattern) => [log, signature].some((text) => new RegExp(pattern, 'm').test(text)));
}
