// What a module does with its images and samplers, as far as their inputs depend on it.
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { imageOperandsOf, SAMPLING_FORMS } from '../operations/image-operands.ts';

/** Each takes a variable. */
export interface ImageUses {
  /** Whether it may flow into a depth comparison. */
  isCompared(variable: Id): boolean;
  levelsFor(variable: Id): number;
}

/** The ids, variables among them, from which an image or sampler may flow into the instructions. */
function sourcesOf(module: Module, users: readonly Instruction[]): Set<Id> {
  const found = new Set(users.map(({ operands }) => operands[0]));
  for (const id of found) {
    const at = module.definition(id);
    if (!at?.fn) continue;
    const index = at.fn.parameters.indexOf(at);
    if (index >= 0) for (const call of at.fn.calls) found.add(call.operands[index + 1]);
    else if (at.opcode === Op.SampledImage) found.add(at.operands[0]).add(at.operands[1]);
    else if (at.idSlots[0] === 0) found.add(at.operands[0]);
  }
  return found;
}

export function imageUsesOf(module: Module): ImageUses {
  const withOpcodes = (...opcodes: Op[]): Instruction[] => opcodes.flatMap((opcode) => module.withOpcode(opcode));
  const samplings = withOpcodes(...SAMPLING_FORMS.keys());
  const choosesLevel = (at: Instruction): boolean => {
    const { lod, gradients } =
      at.opcode === Op.ImageQuerySizeLod ? { lod: at.operands[1], gradients: undefined } : imageOperandsOf(at);
    const level = module.definition(lod ?? 0);
    const isZero = level?.opcode === Op.ConstantNull || (level?.opcode === Op.Constant && level.operands[0] === 0);
    return gradients !== undefined || (level !== undefined && !isZero);
  };
  const takesLevel = [...samplings, ...withOpcodes(Op.ImageFetch, Op.ImageSparseFetch, Op.ImageQuerySizeLod)];
  const isPlain = (at: Instruction): boolean => {
    const { bias, lod, minLod } = imageOperandsOf(at);
    return (bias ?? lod ?? minLod) === undefined;
  };
  const [compared, chosen, nudged, plain] = [
    samplings.filter(({ opcode }) => SAMPLING_FORMS.get(opcode)?.compares),
    [...takesLevel.filter(choosesLevel), ...withOpcodes(Op.ImageQueryLevels)],
    samplings.filter((at) => !isPlain(at)),
    samplings.filter((at) => isPlain(at) && SAMPLING_FORMS.get(at.opcode)?.isImplicit),
  ].map((users) => sourcesOf(module, users));
  return {
    isCompared: (variable) => compared.has(variable),
    // Vulkan bounds an implicit level only loosely, so each further level makes less of such samples certain.
    levelsFor: (variable) => (chosen.has(variable) ? 3 : nudged.has(variable) && !plain.has(variable) ? 2 : 1),
  };
}
