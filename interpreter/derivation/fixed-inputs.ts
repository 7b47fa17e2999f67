import type { CompiledShader } from '../execute.ts';
import type { Binding } from '../inputs.ts';
import type { InputOverrides } from '../inputs-json.ts';
import type { Descriptor, StageSlot } from '../interface.ts';
import { specConstantsOf } from '../reflect.ts';
import type { Workload } from '../workload.ts';
import { briefFor, CAUTIOUS } from './brief.ts';
import { extentsFor } from './choose-inputs.ts';
import { deriveInputs } from './derive-inputs.ts';
import { Dealer, STYLES } from './styles.ts';

/**
 * The shader on the inputs of a complete inputs file, which may have been written for a larger module: what this one
 * does not declare is left out. Nothing is run.
 */
export function fixedWorkload(shader: CompiledShader, complete: InputOverrides): Workload {
  const { stage, entryPoint } = complete;
  const declared = specConstantsOf(shader.executableFor({ stage, entryPoint }, CAUTIOUS).program);
  const specConstants = complete.specConstants?.filter((given) => declared.some(({ id }) => id === given.id));
  const brief = briefFor(shader, [], { ...complete, specConstants });
  const { descriptors, inputs: slots, namedInputs } = brief.interface;
  const isDeclared =
    (fits: (descriptor: Descriptor) => boolean) =>
    (given: Binding): boolean =>
      descriptors.some(
        (own) => own.set === given.set && own.binding === given.binding && given.element < own.count && fits(own),
      );
  const hasSlot = (given: Pick<StageSlot, 'location' | 'component'>): boolean =>
    slots.some(({ location, component }) => location === given.location && component === given.component);
  const overrides: InputOverrides = {
    ...brief.overrides,
    buffers: complete.buffers?.filter(isDeclared((own) => 'size' in own)),
    images: complete.images?.filter(isDeclared((own) => 'format' in own)),
    samplers: complete.samplers?.filter(isDeclared(({ kind }) => kind.endsWith('sampler'))),
    varyings: complete.varyings?.filter(hasSlot),
    attributes: complete.attributes?.filter(hasSlot),
    namedInputs: complete.namedInputs?.filter((given) => namedInputs.some(({ name }) => name === given.name)),
  };
  return deriveInputs({ ...brief, overrides, isComplete: true }, extentsFor(brief)[0], new Dealer(STYLES[0]));
}
