import { globalsUsedBy } from '../spirv/call-graph.ts';
import { decorationValue } from '../spirv/decorations.ts';
import { BuiltIn, Decoration, Op, StorageClass } from '../spirv/enums.generated.ts';
import type { Descriptor, ShaderInterface } from './interface.ts';
import { unsupported } from './machine/halt.ts';
import type { Layout } from './machine/layouts.ts';
import type { Program } from './machine/program.ts';
import { contentTypeOf, descriptorOf, resourceVariables, variablesIn } from './reflection/descriptors.ts';
import type { EntryPoint } from './reflection/entry-point.ts';
import { imageUsesOf } from './reflection/image-uses.ts';
import { isCaptured } from './reflection/stage-slots.ts';

/** Where variables share a binding, one that the entry point uses decides its kind. */
function descriptorsOf(program: Program, entry: EntryPoint): Descriptor[] {
  const used = globalsUsedBy(entry.fn);
  const uses = imageUsesOf(program.module);
  const variables = resourceVariables(program).sort((a, b) => Number(used.has(b.id)) - Number(used.has(a.id)));
  const found: Descriptor[] = [];
  for (const variable of variables) {
    const descriptor = descriptorOf(program, variable, uses);
    const isUsed = used.has(variable.id);
    if (!descriptor && isUsed) unsupported(`the resource %${variable.id}`);
    if (!descriptor) continue;
    const at = found.findIndex(({ set, binding }) => set === descriptor.set && binding === descriptor.binding);
    const first = found[at];
    if (!first) found.push(descriptor);
    else if (first.kind === descriptor.kind && 'size' in first && 'size' in descriptor)
      found[at] = { ...first, size: Math.max(first.size, descriptor.size), stride: first.stride || descriptor.stride };
    else if (isUsed && first.kind === 'sampled-image' && descriptor.kind === 'sampler')
      found[at] = { ...first, kind: 'combined-image-sampler' };
    else if (isUsed && first.kind === 'sampler' && descriptor.kind === 'sampled-image')
      found[at] = { ...descriptor, kind: 'combined-image-sampler' };
    else if (isUsed && first.kind !== descriptor.kind) unsupported('a binding with resources of two kinds');
  }
  return found.sort((a, b) => a.set - b.set || a.binding - b.binding);
}

export function pushConstantLayouts(program: Program): Layout[] {
  return variablesIn(program, StorageClass.PushConstant).map(({ id }) =>
    program.layouts.inBuffer(contentTypeOf(program.module, id)),
  );
}

export function specConstantsOf(program: Program): ShaderInterface['specConstants'] {
  const { module } = program;
  return module.globals.toArray().flatMap(({ opcode, id }) => {
    const specId = opcode >= Op.SpecConstantTrue ? decorationValue(module, id, Decoration.SpecId) : undefined;
    if (specId === undefined) return [];
    return [{ id: specId, type: opcode === Op.SpecConstant ? program.layoutOf(id).scalar.name : ('bool' as const) }];
  });
}

export function shaderInterfaceOf(program: Program): ShaderInterface {
  const { entry, inputSlots } = program;
  return {
    stage: entry.kind.name,
    entryPoint: entry.name,
    workgroupSize: program.workgroupSize,
    primitiveSize: entry.kind.primitiveSizeOf?.(program) ?? 1,
    expectsPoints: inputSlots.some(
      ({ builtIn, variable }) => builtIn === BuiltIn.PointCoord && globalsUsedBy(entry.fn).has(variable),
    ),
    descriptors: descriptorsOf(program, entry),
    pushConstantSize: 4 * Math.ceil(Math.max(0, ...pushConstantLayouts(program).map(({ size }) => size)) / 4),
    specConstants: specConstantsOf(program),
    inputs: inputSlots.filter(({ location }) => location >= 0),
    namedInputs: inputSlots.filter(
      (slot) => slot.location < 0 && (slot.builtIn === undefined || (slot.arrayLength > 0 && isCaptured(entry, slot))),
    ),
    outputs: program.capturedSlots,
  };
}
