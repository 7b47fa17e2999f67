import { type Markup, markup } from './markup.ts';
import { formatCount, formatSeconds } from './wording.ts';

const [WIDTH, HEIGHT] = [520, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 500, 10, 164];
const MAX_TICKS = 5;
const SECOND_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 43_200, 86_400];

function ticksUpTo(end: number, step: number): number[] {
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, at) => at * step);
}

/** The least of 1, 2, 5, 10, 20, … that covers `range` in a few ticks. */
function roundStep(range: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, range / MAX_TICKS)));
  return power * ([1, 2, 5].find((factor) => factor * power * MAX_TICKS >= range) ?? 10);
}

/** A value over time, as inline SVG. Each point's value holds until the next point. */
export function stepChart(
  title: string,
  points: readonly (readonly [seconds: number, value: number])[],
  seconds: number,
): Markup {
  const end = Math.max(1, seconds);
  const highest = Math.max(1, ...points.map(([, value]) => value));
  const valueStep = roundStep(highest);
  const top = valueStep * Math.ceil(highest / valueStep);
  const timeStep = SECOND_STEPS.find((step) => step * MAX_TICKS >= end) ?? 86_400 * roundStep(end / 86_400);
  const x = (time: number): string => (LEFT + ((RIGHT - LEFT) * Math.min(time, end)) / end).toFixed(1);
  const y = (value: number): string => (BOTTOM - ((BOTTOM - TOP) * value) / top).toFixed(1);
  const [first = [0, 0], ...rest] = points;
  const line = `M${x(first[0])},${y(first[1])}${rest.map(([time, value]) => `H${x(time)}V${y(value)}`).join('')}H${RIGHT}`;
  return markup`<figure><figcaption>${title}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
${ticksUpTo(top, valueStep).map(
  (value) =>
    markup`<path class="grid" d="M${LEFT},${y(value)}H${RIGHT}"/><text x="${LEFT - 8}" y="${y(value)}" dy="4" text-anchor="end">${formatCount(value)}</text>`,
)}
${ticksUpTo(end, timeStep).map((time) => markup`<text x="${x(time)}" y="${HEIGHT - 8}" text-anchor="middle">${formatSeconds(time)}</text>`)}
<path class="area" d="${line}V${BOTTOM}H${LEFT}Z"/><path class="line" d="${line}"/>
</svg></figure>`;
}
