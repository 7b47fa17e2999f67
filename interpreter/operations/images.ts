// Instructions that sample an image.
import type { Instruction } from '../../spirv/instruction.ts';
import { type Reals, ZERO } from '../floats/reals.ts';
import type { Real } from '../floats/terms.ts';
import type { SamplerInput } from '../inputs.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { type Collective, doubtOfCells, type Lane, type Operation, realAt, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, UNDEFINED } from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import { AXES } from '../texel-formats.ts';
import { ACROSS, DOWN } from './convergence.ts';
import { converted, Integers, imageAt, modelledOperandsOf, texelResultOf } from './image-access.ts';
import { SAMPLING_FORMS, type SamplingForm } from './image-operands.ts';
import { biased, type Detail, detailOf, detailOfGradients, levelsOf, noLessThan, widened } from './level-of-detail.ts';
import { sample } from './sampling.ts';
import type { OperationTable } from './table.ts';

function samplerAt({ values, doubts, environment }: Lane, slot: number): SamplerInput {
  if (Number.isNaN(doubts[slot])) undefinedBehaviour('the sampler is undefined');
  return environment.samplers[values[slot]] ?? unsupported('a sampler that the inputs lack');
}

interface Quad {
  readonly lanes: readonly Lane[];
  readonly detail: Detail;
}

/** One instruction. */
class Sampling {
  readonly handle: number;
  private readonly form: SamplingForm;
  private readonly point: number;
  private readonly third: number;
  private readonly reals: Reals;

  constructor(
    private readonly program: Program,
    private readonly at: Instruction,
  ) {
    this.form = SAMPLING_FORMS.get(at.opcode) as SamplingForm;
    const count = this.form.compares || this.form.gathers ? 3 : 2;
    [this.handle, this.point, this.third] = at.operands.slice(0, count).map((value) => program.slot(value));
    this.reals = program.realsFor(at.id, 32);
  }

  /** `together` answers the lane's quad, with the level of detail that its derivatives give. */
  operation(together?: () => Quad): Operation {
    const { program, at, form, handle, third } = this;
    const { to, cells, scalar, setResidency } = texelResultOf(program, at.id);
    const optional = modelledOperandsOf(at);
    const offsets = new Integers(program, optional.offset);
    const [bias, lod, minLod] = [optional.bias, optional.lod, optional.minLod].map((id) => id && program.slot(id));
    const gradients = optional.gradients?.map((id) => ({ slot: program.slot(id), length: program.layoutOf(id).cells }));
    const detailIn = (lane: Lane, coordinates: readonly Real[]): Detail => {
      if (form.gathers && (bias || lod)) unsupported('a gather from a chosen mip level');
      const [dx, dy] =
        gradients?.map(({ slot, length }) => Array.from({ length }, (_, axis) => realAt(lane, slot + axis))) ?? [];
      const quad = together?.();
      const base = dx
        ? detailOfGradients(imageAt(lane, handle).input, coordinates, dx, dy)
        : (quad?.detail ?? detailOf(lod ? realAt(lane, lod) : ZERO));
      const adjusted = (by: Lane): Detail => {
        const moved = bias ? biased(base, realAt(by, bias)) : base;
        return minLod ? noLessThan(moved, realAt(by, minLod)) : moved;
      };
      const own = adjusted(lane);
      // A device that finds one level for a quad takes the bias and the clamp from any of its fragments.
      return quad && (bias || minLod)
        ? { ...widened(own, quad.lanes.map(adjusted)), isUndefined: own.isUndefined }
        : own;
    };
    return (lane) => {
      const [image, sampler] = [imageAt(lane, handle), samplerAt(lane, handle + 1)];
      const { format, levels } = image.input;
      if (sampler.compares !== (form.compares ?? false) || (form.compares && format !== 'd32-sfloat'))
        unsupported('an image or sampler that is used both with and without a depth reference');
      const coordinates = this.coordinatesIn(lane);
      const shifts = offsets.valuesIn(lane);
      const detail = levels > 1 ? detailIn(lane, coordinates) : undefined;
      const lookup = {
        image,
        sampler,
        coordinates,
        reference: form.compares ? this.projected(lane, third, coordinates.length) : undefined,
        offsets: shifts.length === 8 ? [0, 2, 4, 6].map((start) => shifts.slice(start, start + 2)) : [shifts],
        gathers: form.gathers ? (form.compares ? 0 : lane.values[third]) : undefined,
      };
      const texel = sample(lookup, detail ? levelsOf(detail, levels) : [0], program.tracksRounding);
      const isInRange = shifts.every((shift) => shift >= -8 && shift < 8);
      const doubt =
        doubtOfCells(lane, handle, 2) +
        offsets.doubtIn(lane) +
        (isInRange ? 0 : OPEN) +
        (detail?.isUndefined ? UNDEFINED : 0);
      setResidency(lane);
      for (let cell = 0; cell < cells; cell++) {
        setReal(lane, to + cell, converted(texel[cell], scalar, program.wide));
        lane.doubts[to + cell] += doubt;
      }
    };
  }

  /** An implementation may take derivatives from either row and column, and use any one level for the whole quad. */
  detailOfQuad(quad: readonly Lane[]): Detail {
    const { environment, index, values } = quad[0];
    environment.traits |= Trait.Derivatives;
    const hasStrayed = [0, 1, 2, 3].some((corner) => environment.strayed.has((index & ~3) + corner));
    const isUniform = quad.every((lane) =>
      [0, 1].every((at) => lane.values[this.handle + at] === values[this.handle + at]),
    );
    if (quad.length < 4) return detailOf({ value: 0, doubt: hasStrayed ? OPEN : UNDEFINED });
    const { input } = imageAt(quad[0], this.handle);
    if (!isUniform) return detailOf({ value: 0, doubt: OPEN });
    const points = quad.map((lane) => this.coordinatesIn(lane));
    const [own, ...others] = points.map((point, corner) => {
      const [dx, dy] = [ACROSS, DOWN].map((bit) =>
        point.map((_, axis) => this.reals.subtract(points[corner | bit][axis], points[corner & ~bit][axis])),
      );
      return detailOfGradients(input, point, dx, dy);
    });
    return widened(own, hasStrayed ? [detailOf({ value: 0, doubt: OPEN })] : others);
  }

  private coordinatesIn(lane: Lane): Real[] {
    const { dimension, isArrayed } = imageAt(lane, this.handle).input;
    const count = (dimension === 'cube' ? 3 : AXES[dimension]) + Number(isArrayed);
    const coordinates: Real[] = [];
    for (let axis = 0; axis < count; axis++) coordinates.push(this.projected(lane, this.point + axis, count));
    return coordinates;
  }

  /** The divisor follows `count` coordinates. */
  private projected(lane: Lane, slot: number, count: number): Real {
    const real = realAt(lane, slot);
    return this.form.isProjective ? this.reals.divide(real, realAt(lane, this.point + count)) : real;
  }
}

/** `doubting` adds to an operation what relaxed precision and float controls do to it. */
function implicitSampling(
  program: Program,
  at: Instruction,
  doubting: (operation: Operation) => Operation,
): Collective {
  const sampling = new Sampling(program, at);
  const hasOneLevel = (lane: Lane): boolean => imageAt(lane, sampling.handle).input.levels === 1;
  let quad: Quad = { lanes: [], detail: detailOf(ZERO) };
  const operation = doubting(sampling.operation(() => quad));
  return {
    scope: 'quad',
    goesAlone: hasOneLevel,
    run(lanes) {
      if (!hasOneLevel(lanes[0])) quad = { lanes, detail: sampling.detailOfQuad(lanes) };
      for (const lane of lanes) operation(lane);
    },
  };
}

const opcodesWhere = (isImplicit: boolean): number[] =>
  [...SAMPLING_FORMS].flatMap(([opcode, form]) => (Boolean(form.isImplicit) === isImplicit ? opcode : []));

export const IMAGE_OPERATIONS: OperationTable = Object.fromEntries(
  opcodesWhere(false).map((opcode) => [
    opcode,
    (program: Program, at: Instruction) => new Sampling(program, at).operation(),
  ]),
);

export const SAMPLING_COLLECTIVES: Readonly<Record<number, typeof implicitSampling>> = Object.fromEntries(
  opcodesWhere(true).map((opcode) => [opcode, implicitSampling]),
);
