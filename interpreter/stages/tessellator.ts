// The vertices that the tessellator makes of a patch whose levels are all the same whole number.
import { ExecutionMode } from '../../spirv/enums.generated.ts';
import { type EntryPoint, modeOf } from '../reflection/entry-point.ts';

export interface Tessellation {
  readonly domain: ExecutionMode.Triangles | ExecutionMode.Quads | ExecutionMode.Isolines;
  readonly level: number;
  /** Every coordinate is a whole number of parts of this many. */
  readonly parts: number;
  /** Each as u, v and w, in parts. */
  readonly points: readonly (readonly [number, number, number])[];
}

/** Concentric triangles, each with two segments fewer on an edge than the one outside it. */
function trianglePoints(level: number): Tessellation['points'] {
  const points: [number, number, number][] = [];
  for (let ring = 0; 2 * ring < level; ring++) {
    for (let step = 0; step < level - 2 * ring; step++) {
      const [low, rising] = [2 * ring, 2 * ring + 3 * step];
      const falling = 3 * level - low - rising;
      points.push([falling, rising, low], [low, falling, rising], [rising, low, falling]);
    }
  }
  return level % 2 === 0 ? [...points, [level, level, level]] : points;
}

/** The level is one that the shader's spacing cuts into equal segments, as Vulkan leaves the place of shorter ones open. */
export function tessellationOf(entry: EntryPoint): Tessellation {
  const level = modeOf(entry, ExecutionMode.SpacingFractionalEven) ? 4 : 3;
  const domain = ([ExecutionMode.Quads, ExecutionMode.Isolines] as const).find((mode) => modeOf(entry, mode));
  if (!domain) return { domain: ExecutionMode.Triangles, level, parts: 3 * level, points: trianglePoints(level) };
  const lines = domain === ExecutionMode.Quads ? level + 1 : level;
  const points = Array.from(
    { length: lines * (level + 1) },
    (_, at) => [at % (level + 1), Math.floor(at / (level + 1)), 0] as const,
  );
  return { domain, level, parts: level, points };
}
