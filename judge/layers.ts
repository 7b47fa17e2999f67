// A Vulkan layer runs in the driver's process, so what goes wrong under one may be the layer's doing.
import type { Oracle } from '../interpreter/oracle.ts';
import type { Observation } from '../targets/target.ts';
import { checkResults } from './meaning.ts';

function wentWrong(observation: Observation, references: readonly Oracle[]): boolean {
  if (observation.kind === 'executed')
    return checkResults(observation.outputs, references, observation.definesRemainders).kind !== 'pass';
  return observation.kind === 'driver-failed';
}

/** A driver answers only for what it does with no layer above it. */
export async function apartFromLayers(observation: Observation, references: readonly Oracle[]): Promise<Observation> {
  const layers = 'layers' in observation ? observation.layers : undefined;
  if (!layers || !wentWrong(observation, references)) return observation;
  const alone = await layers.runWithout();
  if (alone.kind === 'unable' || wentWrong(alone, references)) return alone;
  return { kind: 'unable', reason: onlyUnder(layers.names) };
}

export function onlyUnder(layers: readonly string[]): string {
  return `it fails only under ${layers.join(' and ')}`;
}
