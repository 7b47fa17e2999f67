// A shading language may place a resource or a member otherwise than the seed does, and its user then binds it to suit.
import { unlessBadInput } from '../files/input-error.ts';
import { type CompiledShader, compile } from '../interpreter/execute.ts';
import type { Inputs } from '../interpreter/inputs.ts';
import type { StageSlot } from '../interpreter/interface.ts';
import { orStop } from '../interpreter/machine/halt.ts';
import type { Layout } from '../interpreter/machine/layouts.ts';
import { blockLayoutOf } from '../interpreter/memory-map.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { pushConstantLayouts, shaderInterfaceOf } from '../interpreter/reflect.ts';

interface Places {
  /** What it reads, and its buffers and images. */
  readonly taken: readonly string[];
  readonly given: readonly string[];
}

function placesIn(shader: CompiledShader, inputs: Inputs, hasRawStorage: boolean): Places {
  const { program } = shader.executableFor(inputs);
  const { descriptors, inputs: varyings, outputs } = shaderInterfaceOf(program);
  const offsetsIn = (layout: Layout): number[] =>
    layout
      .leavesWithin(layout.size + 2 * layout.tailStride)
      .map(({ offset }) => offset)
      .sort((a, b) => a - b);
  const slot = ({ name, component, type }: StageSlot): string => `${name} ${component} ${type}`;
  const resources = descriptors.map((descriptor) => {
    const { set, binding, kind } = descriptor;
    const isLaidOut = 'size' in descriptor && !(hasRawStorage && kind === 'storage-buffer');
    // A combined image and sampler comes apart, into two at one binding.
    return `${set} ${binding} ${isLaidOut ? offsetsIn(blockLayoutOf(program, descriptor)) : /sample/.test(kind) || kind}`;
  });
  return {
    taken: [
      ...resources,
      ...pushConstantLayouts(program).map((layout) => `${offsetsIn(layout)}`),
      ...varyings.map(slot),
    ],
    given: outputs.filter(({ builtIn }) => builtIn === undefined).map(slot),
  };
}

/**
 * Whether a translated module has everything where the seed has it, so that both can run on the same inputs.
 * `hasRawStorage` is for a language that reaches storage buffers by byte offsets, and so declares no layout for them.
 */
export function keepsInterface(words: Uint32Array, [reference]: readonly Oracle[], hasRawStorage = false): boolean {
  if (!reference) return false;
  const { workload, inputs } = reference;
  const places = (shader: CompiledShader): Places => placesIn(shader, inputs, hasRawStorage);
  const now = unlessBadInput(() => orStop(() => places(compile(words))));
  if (!now || 'kind' in now) return false;
  const { taken, given } = places(workload.shader);
  return now.taken.every((place) => taken.includes(place)) && `${now.given.toSorted()}` === `${given.toSorted()}`;
}
