// Binds the inputs to a module's variables by set and binding. A variable that they lack stays unbound.

import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { isBlockType } from '../../spirv/types.ts';
import type { Binding, Inputs, Memory } from '../inputs.ts';
import { addressedName, resourceName } from '../outputs.ts';
import { bindingOf, contentTypeOf, resourceVariables, variablesIn } from '../reflection/descriptors.ts';
import { type Environment, Place } from './environment.ts';
import { unsupported } from './halt.ts';
import { fillCells, type Registers } from './lane.ts';
import type { Layout } from './layouts.ts';
import { MemoryClass } from './ordering.ts';
import { ByteRegion, CellRegion, type Content } from './regions.ts';
import { SCALARS, UNDEFINED, viewOf } from './scalars.ts';
import { Trait } from './schedule.ts';
import { contentSlot } from './slots.ts';

const MAX_WORKGROUP_CELLS = 1 << 20;

function point(
  { program, globals }: Environment,
  variable: Id,
  place: number,
  offset: number,
  { index }: Layout,
): void {
  globals.values.set([place, offset, index], program.slot(variable));
}

function indexesOf(list: readonly Binding[], { set, binding }: Omit<Binding, 'element'>): number[] {
  const indexes: number[] = [];
  for (const [at, item] of list.entries()) if (item.set === set && item.binding === binding) indexes[item.element] = at;
  return indexes;
}

function bindHandles({ program, globals }: Environment, inputs: Inputs, { id }: Instruction): void {
  const binding = bindingOf(program.module, id);
  const [images, samplers] = [indexesOf(inputs.images, binding), indexesOf(inputs.samplers, binding)];
  const whole = program.pointeeOf(id);
  const { opcode, cells } = whole.element ?? whole;
  const lists = opcode === Op.TypeSampler ? [samplers] : [images, samplers];
  const content = contentSlot(program.slot(id));
  for (let at = 0; at < whole.cells; at++)
    globals.values[content + at] = (lists[at % cells]?.[Math.floor(at / cells)] ?? -1) + 1;
}

/** Answers the regions that are outputs, by name. */
export function bindResources(environment: Environment, inputs: Inputs): Map<string, Content> {
  const { program, regions } = environment;
  const { module, layouts } = program;
  const outputs = new Map<string, Content>();
  const add = (
    { bytes, addresses }: Memory,
    outputName: string | undefined,
    memory = MemoryClass.Buffer,
  ): ByteRegion => {
    const patched = addresses.length > 0 ? new Uint8Array(bytes) : bytes;
    for (const { offset, target } of addresses)
      SCALARS.u64.write(viewOf(patched), offset, environment.addressOf(Place.FirstAddressed + target, 0));
    const region = new ByteRegion(patched, outputName === undefined ? undefined : memory);
    if (outputName) outputs.set(outputName, region);
    regions.push(region);
    return region;
  };

  for (const [index, memory] of inputs.addressed.entries()) add(memory, addressedName(index));
  environment.addressedCount = inputs.addressed.length;
  if (inputs.addressed.length > 0) environment.traits |= Trait.Addresses;
  const firstBuffer = regions.length;
  for (const buffer of inputs.buffers) add(buffer, buffer.kind === 'storage-buffer' ? resourceName(buffer) : undefined);
  for (const input of inputs.images) {
    const region = add(
      { bytes: input.bytes, addresses: [] },
      input.kind.startsWith('storage') ? resourceName(input) : undefined,
      MemoryClass.Image,
    );
    environment.images.push({ input, region, place: regions.length - 1 });
  }
  environment.samplers.push(...inputs.samplers);
  add(inputs.pushConstants, undefined);

  for (const { id } of inputs.pushConstants.bytes.length > 0 ? variablesIn(program, StorageClass.PushConstant) : [])
    point(environment, id, regions.length - 1, 0, layouts.inBuffer(contentTypeOf(module, id)));
  for (const variable of resourceVariables(program)) {
    if (variable.operands[0] === StorageClass.UniformConstant) {
      bindHandles(environment, inputs, variable);
      continue;
    }
    const indexes = indexesOf(inputs.buffers, bindingOf(module, variable.id));
    if (indexes.length === 0) continue;
    const layout = layouts.ofDescriptor(contentTypeOf(module, variable.id), indexes.length);
    point(environment, variable.id, firstBuffer + indexes[0], 0, layout);
  }
  return outputs;
}

/** Answers the content that each workgroup starts with. */
function bindWorkgroupVariables(environment: Environment, variables: readonly Instruction[]): Registers {
  const { program, globals } = environment;
  const cells = variables.reduce((sum, { id }) => sum + program.pointeeOf(id).cells, 0);
  if (cells > MAX_WORKGROUP_CELLS) unsupported('so much workgroup memory');
  const initial = { values: new Float64Array(cells), doubts: new Float64Array(cells) };
  let offset = 0;
  for (const { id, operands } of variables) {
    const layout = program.pointeeOf(id);
    point(environment, id, Place.Workgroup, offset, layout);
    if (operands[1])
      initial.values.set(globals.values.subarray(program.slot(operands[1])).subarray(0, layout.cells), offset);
    else fillCells(initial, offset, layout.cells, UNDEFINED);
    offset += layout.cells;
  }
  return initial;
}

/** Blocks all start at the same byte. Answers how many bytes they take, and how many of those start as zero. */
function bindWorkgroupBlocks(environment: Environment, blocks: readonly Instruction[]): [size: number, zeroed: number] {
  const { module, layouts } = environment.program;
  let [size, zeroed] = [0, 0];
  for (const { id, opcode, operands } of blocks) {
    const layout = layouts.inBuffer(contentTypeOf(module, id));
    point(environment, id, Place.WorkgroupBlocks, 0, layout);
    size = Math.max(size, layout.size);
    if (operands.length > (opcode === Op.Variable ? 1 : 2)) zeroed = Math.max(zeroed, layout.size);
  }
  if (size > MAX_WORKGROUP_CELLS) unsupported('so much workgroup memory');
  return [size, zeroed];
}

/** Binds the memory that a group of invocations shares, and answers what gives the next group its own. */
export function groupStarter(environment: Environment): () => void {
  const { program, regions, globals } = environment;
  const { sharedOutputs } = program.entry.kind;
  const variables = variablesIn(program, StorageClass.Workgroup);
  const isBlock = ({ id, opcode }: Instruction): boolean =>
    opcode !== Op.Variable || isBlockType(program.module, program.pointeeOf(id).type);
  const initial = bindWorkgroupVariables(
    environment,
    variables.filter((variable) => !isBlock(variable)),
  );
  const [size, zeroed] = bindWorkgroupBlocks(environment, variables.filter(isBlock));
  return () => {
    if (initial.values.length > 0) regions[Place.Workgroup] = new CellRegion(initial, MemoryClass.Workgroup);
    if (sharedOutputs !== undefined) regions[Place.Outputs] = new CellRegion(globals, sharedOutputs);
    if (size === 0) return;
    const blocks = new ByteRegion(new Uint8Array(size), MemoryClass.Workgroup);
    blocks.doubts.fill(UNDEFINED, zeroed);
    regions[Place.WorkgroupBlocks] = blocks;
  };
}
