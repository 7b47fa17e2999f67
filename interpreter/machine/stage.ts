import { BuiltIn, StorageClass } from '../../spirv/enums.generated.ts';
import { type Inputs, invocationCount } from '../inputs.ts';
import type { NumberType } from '../interface.ts';
import { exact, setReal, unitOf } from '../operations/rounding.ts';
import { SLOT_BYTES } from '../outputs.ts';
import { type EntryPoint, workgroupSizeOf } from '../reflection/entry-point.ts';
import { isCaptured, type PlacedSlot, stageSlotsOf } from '../reflection/stage-slots.ts';
import { builtInSource, pixelOf } from './built-ins.ts';
import { Place } from './environment.ts';
import type { Lane, Operation, Registers } from './lane.ts';
import type { Program } from './program.ts';
import { CellRegion, type Content } from './regions.ts';
import { bindWorkgroupVariables } from './resources.ts';
import { cellOfNumber, OPEN, SCALARS, type Scalar, signedOfCell, viewOf } from './scalars.ts';
import type { Invocations } from './scheduler.ts';

/** Relative to the values at the triangle's corners. Vulkan sets no bound, and rasterisers use floats. */
const INTERPOLATION_ERROR = 2 ** -18;

/** How a stage output of this type is stored in `Outputs`. */
export function widenedScalar(type: NumberType): Scalar {
  const scalar = SCALARS[type];
  return scalar.width >= 32 ? scalar : SCALARS[`${type[0]}32` as NumberType];
}

/** The given input that holds one component of a slot, and that component's index in it. */
function suppliedBy<T extends { location: number; component: number; type: NumberType }>(
  list: readonly T[],
  countOf: (input: T) => number,
  slot: PlacedSlot,
  cell: number,
): [T, number] | undefined {
  const step = SCALARS[slot.type].width === 64 ? 2 : 1;
  for (const input of list) {
    const index = (slot.component - input.component) / step + cell;
    if (input.location === slot.location && index >= 0 && index < countOf(input)) return [input, index];
  }
  return undefined;
}

/** Fills each invocation's inputs and collects its outputs. */
export class StageRun implements Invocations {
  readonly count: number;
  readonly hasQuads: boolean;
  readonly outputs: Map<string, Content> = new Map();
  private readonly fillers: Operation[] = [];
  private readonly collectors: ((lane: Lane, row: number) => void)[] = [];
  private readonly workgroupContent: Registers;
  private readonly sampleMask: number | undefined;

  constructor(
    private readonly program: Program,
    entry: EntryPoint,
    private readonly inputs: Inputs,
  ) {
    const { environment, template } = program;
    const workgroupSize = workgroupSizeOf(program, entry);
    const [x, y, z] = workgroupSize;
    environment.groupSize = entry.stage === 'compute' ? x * y * z : environment.schedule.subgroupSize;
    this.count = invocationCount(inputs, workgroupSize);
    this.hasQuads = entry.stage === 'fragment';
    this.workgroupContent = bindWorkgroupVariables(program);

    const slots = stageSlotsOf(program, entry, StorageClass.Input);
    const unfilled = slots.filter(
      (slot) => !(slot.builtIn === undefined ? this.fill(slot) : this.fillBuiltIn(slot, workgroupSize)),
    );
    for (const { variable } of slots) template.values[program.slot(variable)] = Place.Own;
    for (const { variable } of unfilled) template.values[program.slot(variable)] = Place.Unbound;

    const outputs = stageSlotsOf(program, entry, StorageClass.Output);
    this.sampleMask = outputs.find(({ builtIn }) => builtIn === BuiltIn.SampleMask)?.cell;
    for (const slot of outputs) if (isCaptured(entry, slot)) this.collect(slot);
  }

  startGroup(): void {
    if (this.workgroupContent.values.length > 0)
      this.program.environment.regions[Place.Workgroup] = new CellRegion(this.workgroupContent);
  }

  start(lane: Lane): void {
    for (const fill of this.fillers) fill(lane);
  }

  finish(lane: Lane): void {
    const { sampleMask, inputs } = this;
    if (sampleMask !== undefined && !lane.isDiscarded) {
      if (lane.doubts[sampleMask] !== 0) lane.dependOn(OPEN, 'the sample mask');
      else lane.isDiscarded = (lane.values[sampleMask] & 1) === 0;
    }
    const [x, y] = this.hasQuads ? pixelOf(lane.index, inputs.framebuffer) : [lane.index, 0];
    for (const collect of this.collectors) collect(lane, x + y * inputs.framebuffer[0]);
  }

  private fillBuiltIn({ builtIn, cell, count }: PlacedSlot, workgroupSize: readonly [number, number, number]): boolean {
    const { environment } = this.program;
    const source = builtInSource(builtIn as BuiltIn, this.inputs, workgroupSize, environment);
    if (!source) return false;
    if (builtIn === BuiltIn.HelperInvocation) environment.helperCells.push(cell);
    this.fillers.push((lane) => {
      const components = source(lane);
      for (let at = 0; at < count; at++) {
        lane.values[cell + at] = components[at];
        lane.doubts[cell + at] = builtIn === BuiltIn.FragCoord && at >= 2 ? INTERPOLATION_ERROR : 0;
      }
    });
    return true;
  }

  private fill(slot: PlacedSlot): boolean {
    for (let at = 0; at < slot.count; at++) {
      const filler = this.hasQuads ? this.varying(slot, at) : this.attribute(slot, at);
      if (!filler) return false;
      this.fillers.push(filler);
    }
    return true;
  }

  private attribute(slot: PlacedSlot, at: number): Operation | undefined {
    const [input, index] = suppliedBy(this.inputs.attributes, ({ values }) => values[0].length, slot, at) ?? [];
    if (!input || index === undefined) return undefined;
    return (lane) =>
      setReal(lane, slot.cell + at, exact(cellOfNumber(input.values[lane.index][index], SCALARS[slot.type])));
  }

  private varying(slot: PlacedSlot, at: number): Operation | undefined {
    const { framebuffer, varyings } = this.inputs;
    const [input, index] = suppliedBy(varyings, ({ base }) => base.length, slot, at) ?? [];
    if (!input || index === undefined) return undefined;
    const scalar = SCALARS[slot.type];
    const isInterpolated = scalar.isFloat && !slot.isFlat;
    const [base, dx, dy] = [input.base[index], ...(isInterpolated ? [input.dx[index], input.dy[index]] : [0, 0])];
    const error = !isInterpolated ? 0 : scalar.width === 16 ? unitOf(16) : INTERPOLATION_ERROR;
    const doubt = error * (Math.abs(base) + 2 * Math.abs(dx) + 2 * Math.abs(dy));
    const [slopeX, slopeY] = [dx / framebuffer[0], dy / framebuffer[1]];
    this.program.environment.slopes.set(slot.cell + at, [slopeX, slopeY]);
    return ({ index, values, doubts }) => {
      const [x, y] = pixelOf(index, framebuffer);
      values[slot.cell + at] = cellOfNumber(base + (x + 0.5) * slopeX + (y + 0.5) * slopeY, scalar);
      doubts[slot.cell + at] = doubt;
    };
  }

  private collect({ name, builtIn, component, type, count, cell }: PlacedSlot): void {
    const size = this.count * SLOT_BYTES;
    const content = this.outputs.get(name) ?? { bytes: new Uint8Array(size), doubts: new Float32Array(size) };
    this.outputs.set(name, content);
    const view = viewOf(content.bytes);
    const { width, isSigned } = SCALARS[type];
    const stored = widenedScalar(type);
    const step = stored.width / 8;
    const { strayed } = this.program.environment;
    this.collectors.push(({ index, isDiscarded, values, doubts }, row) => {
      for (let at = 0, offset = row * SLOT_BYTES + 4 * component; at < count; at++, offset += step) {
        const value = isDiscarded ? 0 : values[cell + at];
        const isOpen = strayed.has(index) || (builtIn === BuiltIn.FragDepth && !(value >= 0 && value <= 1));
        stored.write(view, offset, isSigned && width < 32 ? signedOfCell(value, width) >>> 0 : value);
        const doubt = isOpen ? OPEN : isDiscarded ? 0 : doubts[cell + at];
        if (doubt !== 0) content.doubts.fill(doubt, offset, offset + step);
      }
    });
  }
}
