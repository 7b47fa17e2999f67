// Complaints with which a tool only states one of its limits, which is no bug.
import type { TargetSpec } from '../targets/spec.ts';
import { meetsPreconditions } from '../targets/spirv-opt-passes.ts';
import type { Configuration } from '../targets/target.ts';
import type { Failure } from './outcome.ts';

const UNSUPPORTED =
  /\bun(?:supported|implemented)\b|\b(?:not|n't|only) (?:\w+ ){0,2}(?:supported|implemented)\b|(?:not|n't|cannot) (?:\w+ )?support\b|\bno support\b|\bonly supports\b|\bdoes not formally\b|\bCannot trivially\b|\bInvalid group operation\b|\bCannot use 64-bit\b|\b(?:requires?|needs?|required for) (?:at least )?(?:GLSL|ESSL|MSL|HLSL|Metal|SM|shader model|Vulkan)\b|\b(?:unknown|unrecognized|invalid) (?:capability|extension|extended instruction import|SPIR-V (?:binary )?version)/i;

/** Whether a tool's complaint only says that it lacks a feature, which is no bug. */
export function saysUnsupported(complaint: string): boolean {
  return UNSUPPORTED.test(complaint);
}

/** An exception that names a shading language or a width tells what that language lacks. */
const LIMIT_OF_LANGUAGE =
  /threw an exception:.*\b(?:GLSL|ESSL|HLSL|MSL|Metal|SM ?\d|[Ss]hader model|packing|Cannot use \d+-bit)/;

export function statesLimit(type: TargetSpec['type'], configuration: Configuration, failure: Failure): boolean {
  const { kind, signature, log } = failure;
  // A build of SPIRV-Cross that cannot catch its own exception still only refuses.
  if (kind === 'crash') return type === 'spirv-cross' && /CompilerError/.test(signature) && saysUnsupported(signature);
  if (kind !== 'error') return false;
  if (type === 'spirv-cross' && LIMIT_OF_LANGUAGE.test(log)) return true;
  if (type === 'spirv-opt' && /ID overflow|Unknown flag/i.test(signature)) return true;
  // A pass may ask for another before it. Where that one did come before it, as in -O, the refusal is a bug.
  if (type === 'spirv-opt' && /Run .* before/i.test(signature)) return !meetsPreconditions(configuration);
  return type !== 'vulkan' && saysUnsupported(signature);
}
