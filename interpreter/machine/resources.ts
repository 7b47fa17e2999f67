// Binds the inputs to a module's variables by set and binding. A variable that they lack stays unbound.
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { isBlockType, pointeeOf } from '../../spirv/types.ts';
import type { Binding, Inputs, Memory } from '../inputs.ts';
import { addressedName, resourceName } from '../outputs.ts';
import { bindingOf, resourceVariables, variablesIn } from '../reflection/descriptors.ts';
import { Place } from './environment.ts';
import { unsupported } from './halt.ts';
import { fillCells, type Registers } from './lane.ts';
import type { Layout } from './layouts.ts';
import type { Program } from './program.ts';
import { ByteRegion, type Content } from './regions.ts';
import { SCALARS, UNDEFINED, viewOf } from './scalars.ts';
import { contentSlot } from './slots.ts';

const MAX_WORKGROUP_CELLS = 1 << 20;

function point({ template }: Program, slot: number, place: number, offset: number, { index }: Layout): void {
  template.values[slot] = place;
  template.values[slot + 1] = offset;
  template.values[slot + 2] = index;
}

function indexesOf(list: readonly Binding[], { set, binding }: Omit<Binding, 'element'>): number[] {
  const indexes: number[] = [];
  for (const [at, item] of list.entries()) if (item.set === set && item.binding === binding) indexes[item.element] = at;
  return indexes;
}

function bindHandles(program: Program, inputs: Inputs, { id }: Instruction): void {
  const binding = bindingOf(program.module, id);
  const [images, samplers] = [indexesOf(inputs.images, binding), indexesOf(inputs.samplers, binding)];
  const whole = program.pointeeOf(id);
  const { opcode, cells } = whole.element ?? whole;
  const lists = opcode === Op.TypeSampler ? [samplers] : [images, samplers];
  const content = contentSlot(program.slot(id));
  for (let at = 0; at < whole.cells; at++)
    program.template.values[content + at] = (lists[at % cells]?.[Math.floor(at / cells)] ?? -1) + 1;
}

/** Answers the regions that are outputs, by name. */
export function bindResources(program: Program, inputs: Inputs): Map<string, Content> {
  const { module, environment, layouts } = program;
  const { regions } = environment;
  const outputs = new Map<string, Content>();
  const firstAddressed = regions.length;
  const add = ({ bytes, addresses }: Memory, outputName: string | undefined): ByteRegion => {
    const patched = addresses.length > 0 ? new Uint8Array(bytes) : bytes;
    for (const { offset, target } of addresses)
      SCALARS.u64.write(viewOf(patched), offset, environment.addressOf(firstAddressed + target, 0));
    const region = new ByteRegion(patched, outputName !== undefined);
    if (outputName) outputs.set(outputName, region);
    regions.push(region);
    return region;
  };

  for (const [index, memory] of inputs.addressed.entries()) add(memory, addressedName(index));
  environment.heedsSchedule = inputs.addressed.length > 0;
  const firstBuffer = regions.length;
  for (const buffer of inputs.buffers) add(buffer, buffer.kind === 'storage-buffer' ? resourceName(buffer) : undefined);
  for (const input of inputs.images) {
    const region = add(
      { bytes: input.bytes, addresses: [] },
      input.kind.startsWith('storage') ? resourceName(input) : undefined,
    );
    environment.images.push({ input, region, place: regions.length - 1 });
  }
  environment.samplers.push(...inputs.samplers);
  add(inputs.pushConstants, undefined);

  for (const { id, typeId } of inputs.pushConstants.bytes.length > 0
    ? variablesIn(module, StorageClass.PushConstant)
    : [])
    point(program, program.slot(id), regions.length - 1, 0, layouts.inBuffer(pointeeOf(module, typeId)));
  for (const variable of resourceVariables(module)) {
    if (variable.operands[0] === StorageClass.UniformConstant) {
      bindHandles(program, inputs, variable);
      continue;
    }
    const indexes = indexesOf(inputs.buffers, bindingOf(module, variable.id));
    if (indexes.length === 0) continue;
    const layout = layouts.ofDescriptor(pointeeOf(module, variable.typeId), indexes.length);
    point(program, program.slot(variable.id), firstBuffer + indexes[0], 0, layout);
  }
  return outputs;
}

/** Answers the content that each workgroup starts with. Blocks may alias one another, and stay unbound. */
export function bindWorkgroupVariables(program: Program): Registers {
  const { module, template } = program;
  const variables = variablesIn(module, StorageClass.Workgroup).filter(
    ({ id }) => !isBlockType(module, program.pointeeOf(id).type),
  );
  const cells = variables.reduce((sum, { id }) => sum + program.pointeeOf(id).cells, 0);
  if (cells > MAX_WORKGROUP_CELLS) unsupported('so much workgroup memory');
  const initial = { values: new Float64Array(cells), doubts: new Float64Array(cells) };
  let offset = 0;
  for (const { id, operands } of variables) {
    const layout = program.pointeeOf(id);
    point(program, program.slot(id), Place.Workgroup, offset, layout);
    if (operands[1])
      initial.values.set(template.values.subarray(program.slot(operands[1])).subarray(0, layout.cells), offset);
    else fillCells(initial, offset, layout.cells, UNDEFINED);
    offset += layout.cells;
  }
  return initial;
}
