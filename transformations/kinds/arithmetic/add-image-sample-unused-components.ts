import { instructionDominates } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { componentCountOf, componentTypeOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { drawFiller } from '../../shared/values/use-synonyms.ts';

const COORDINATE = 1;
const SAMPLES = [
  Op.ImageSampleImplicitLod,
  Op.ImageSampleExplicitLod,
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleDrefExplicitLod,
  Op.ImageSampleProjImplicitLod,
  Op.ImageSampleProjExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
  Op.ImageSparseSampleImplicitLod,
  Op.ImageSparseSampleExplicitLod,
  Op.ImageSparseSampleDrefImplicitLod,
  Op.ImageSparseSampleDrefExplicitLod,
  Op.ImageSampleFootprintNV,
];

/** Samples an image at a longer vector that starts with the old coordinate. Components past those needed are ignored. */
export const addImageSampleUnusedComponents = defineTransformation({
  kind: 'add_image_sample_unused_components',
  summary: 'Pads the coordinate of an image sample with components that it ignores.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { coordinateWithUnusedComponentsId: paddedId, instructionDescriptor }) {
    const sample = locate(module, instructionDescriptor);
    if (!sample || !SAMPLES.includes(sample.opcode)) return refuse('not-an-image-sample');
    const coordinate = sample.operands[COORDINATE];
    if (componentCountOf(module, module.typeOf(coordinate)) === 4) return refuse('coordinate-is-full');
    const padded = module.definition(paddedId);
    const isVector = padded?.opcode === Op.CompositeConstruct && module.opcodeOf(padded.typeId) === Op.TypeVector;
    if (!isVector || padded.operands[0] !== coordinate) return refuse('not-the-padded-coordinate');
    return instructionDominates(padded, sample) ? accept(sample) : refuse('operand-not-available');
  },

  apply({ edit }, sample, { coordinateWithUnusedComponentsId }) {
    edit.setOperand(sample, COORDINATE, coordinateWithUnusedComponentsId);
  },

  propose(proposer) {
    const { module, sites, supply, choose, declare } = proposer;
    const sample = sites.withOpcode(
      SAMPLES,
      ({ operands, block }) => block.isReachable && componentCountOf(module, module.typeOf(operands[COORDINATE])) < 4,
    );
    if (!sample) return undefined;
    const coordinate = sample.operands[COORDINATE];
    const scalar = componentTypeOf(module, module.typeOf(coordinate));
    const used = componentCountOf(module, module.typeOf(coordinate));
    const unused = choose.between(1, 4 - used);
    const coordinateWithUnusedComponentsId = declare('composite_construct', {
      compositeTypeId: supply.vectorType(scalar, used + unused),
      component: [coordinate, ...times(unused, () => drawFiller(proposer, scalar, sample))],
      instructionToInsertBefore: descriptorOf(sample),
    });
    return { coordinateWithUnusedComponentsId, instructionDescriptor: descriptorOf(sample) };
  },
});
