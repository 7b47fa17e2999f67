// The forms and operands of image instructions.
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';

export interface SamplingForm {
  readonly isImplicit?: boolean;
  readonly isProjective?: boolean;
  readonly compares?: boolean;
  readonly gathers?: boolean;
}

export const SAMPLING_FORMS: ReadonlyMap<Op, SamplingForm> = new Map<Op, SamplingForm>([
  [Op.ImageSampleImplicitLod, { isImplicit: true }],
  [Op.ImageSampleExplicitLod, {}],
  [Op.ImageSampleDrefImplicitLod, { isImplicit: true, compares: true }],
  [Op.ImageSampleDrefExplicitLod, { compares: true }],
  [Op.ImageSampleProjImplicitLod, { isImplicit: true, isProjective: true }],
  [Op.ImageSampleProjExplicitLod, { isProjective: true }],
  [Op.ImageSampleProjDrefImplicitLod, { isImplicit: true, isProjective: true, compares: true }],
  [Op.ImageSampleProjDrefExplicitLod, { isProjective: true, compares: true }],
  [Op.ImageGather, { gathers: true }],
  [Op.ImageDrefGather, { gathers: true, compares: true }],
  [Op.ImageSparseSampleImplicitLod, { isImplicit: true }],
  [Op.ImageSparseSampleExplicitLod, {}],
  [Op.ImageSparseSampleDrefImplicitLod, { isImplicit: true, compares: true }],
  [Op.ImageSparseSampleDrefExplicitLod, { compares: true }],
  [Op.ImageSparseGather, { gathers: true }],
  [Op.ImageSparseDrefGather, { gathers: true, compares: true }],
]);

export interface OptionalOperands {
  readonly mask: number;
  readonly bias: Id | undefined;
  readonly lod: Id | undefined;
  /** Along x and along y. */
  readonly gradients: readonly Id[] | undefined;
  /** One offset, or a constant array of four. */
  readonly offset: Id | undefined;
  readonly sample: Id | undefined;
  readonly minLod: Id | undefined;
}

/** For an instruction that samples, reads or writes an image. */
export function imageOperandsOf({ opcode, operands }: Instruction): OptionalOperands {
  const form = SAMPLING_FORMS.get(opcode);
  const [mask = 0, ...rest] = operands.slice(form?.compares || form?.gathers || opcode === Op.ImageWrite ? 3 : 2);
  const take = (bits: number, count = 1): Id[] | undefined => (mask & bits ? rest.splice(0, count) : undefined);
  return {
    mask,
    bias: take(ImageOperands.Bias)?.[0],
    lod: take(ImageOperands.Lod)?.[0],
    gradients: take(ImageOperands.Grad, 2),
    offset: take(ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets)?.[0],
    sample: take(ImageOperands.Sample)?.[0],
    minLod: take(ImageOperands.MinLod)?.[0],
  };
}
