// Simpler forms of a complete inputs file. Nothing is run, so one may not fit its shader, or make it ill defined.
import { type ImageOverride, type InputOverrides, inputsText, type MemoryOverride } from '../inputs-json.ts';
import type { NumberType, TexelFormat } from '../interface.ts';
import { SCALARS } from '../machine/scalars.ts';
import { texelLayoutOf } from '../texel-formats.ts';

type Run = NonNullable<MemoryOverride['data']>[number];

/** Each has the longest axis of the one after it halved, down to `unit` on every axis. */
function halvesOf<T extends number[]>(extent: T, unit: number): T[] {
  const longest = Math.max(...extent);
  if (longest <= unit) return [];
  const half = extent.with(extent.lastIndexOf(longest), unit * Math.ceil(longest / (2 * unit))) as T;
  return [...halvesOf(half, unit), half];
}

/** The same inputs for fewer invocations, smallest first. */
export function narrowerInputs(inputSet: string): string[] {
  const whole: InputOverrides = JSON.parse(inputSet);
  return [
    ...halvesOf(whole.workgroups ?? [1, 1, 1], 1).map((workgroups) => ({ workgroups })),
    ...halvesOf(whole.framebuffer ?? [2, 2], 2).map((framebuffer) => ({ framebuffer })),
    ...halvesOf([whole.vertexCount ?? 1], 1).map(([vertexCount]) => ({
      vertexCount,
      attributes: whole.attributes?.map((each) => ({ ...each, values: each.values.slice(0, vertexCount) })),
      namedInputs: whole.namedInputs?.map((each) => ({ ...each, values: each.values.slice(0, vertexCount) })),
    })),
  ].map((change) => inputsText({ ...whole, ...change }));
}

/** Zeros are spelt out, since what a file leaves out is derived. Addresses stay. */
function zeroedFrom(data: readonly Run[], start: number): Run[] {
  return data.map((run) => {
    const type = typeOf(run);
    if (!type) return run;
    return { ...run, [type]: run[type]?.map((number, at) => (offsetIn(run, at) < start ? number : 0)) };
  });
}

function cutAt(data: readonly Run[], size: number): Run[] {
  return data.flatMap((run) => {
    if (offsetIn(run, 1) > size) return [];
    const type = typeOf(run);
    return type ? { ...run, [type]: run[type]?.filter((_, at) => offsetIn(run, at + 1) <= size) } : run;
  });
}

function typeOf(run: Run): NumberType | undefined {
  return Object.keys(run).find((key): key is NumberType => key in SCALARS);
}

function offsetIn(run: Run, index: number): number {
  return (run.offset ?? 0) + (index * SCALARS[typeOf(run) ?? 'u64'].width) / 8;
}

function plainerMemories<M extends MemoryOverride>(memory: M): M[] {
  const { size, data = [] } = memory;
  const end =
    size ?? data.reduce((last, run) => Math.max(last, offsetIn(run, run[typeOf(run) ?? 'u64']?.length ?? 1)), 0);
  const half = 4 * Math.ceil(end / 8);
  return [
    ...(size !== undefined && half < size ? [{ ...memory, size: half, data: cutAt(data, half) }] : []),
    ...[0, half].map((start) => ({ ...memory, data: zeroedFrom(data, start) })),
  ];
}

function plainerImages(image: ImageOverride): ImageOverride[] {
  const { format, size = [], layers = 1, levels = 1, texels } = image;
  const zeroed = { ...image, texels: texels?.map(() => 0) };
  if (levels === 1) return [zeroed];
  const count = size.reduce((all, along) => all * along, layers * texelLayoutOf(format as TexelFormat).channels);
  return [{ ...image, levels: undefined, texels: texels?.slice(0, count) }, zeroed];
}

function withOneChanged<T>(list: readonly T[] | undefined, changes: (item: T) => T[]): T[][] {
  return list?.flatMap((item, at) => changes(item).map((changed) => list.with(at, changed))) ?? [];
}

/** The same inputs with one resource cut to half its size or to one mip level, or with all or the second half of its content zeroed. */
export function plainerInputs(inputSet: string): string[] {
  const whole: InputOverrides = JSON.parse(inputSet);
  const texts = [
    ...withOneChanged(whole.buffers, plainerMemories).map((buffers) => ({ buffers })),
    ...withOneChanged(whole.addressed, plainerMemories).map((addressed) => ({ addressed })),
    ...withOneChanged(whole.images, plainerImages).map((images) => ({
      images,
    })),
    ...(whole.pushConstants ? plainerMemories(whole.pushConstants) : []).map((pushConstants) => ({ pushConstants })),
  ].map((change) => inputsText({ ...whole, ...change }));
  const own = inputsText(whole);
  return [...new Set(texts)].filter((text) => text !== own);
}
