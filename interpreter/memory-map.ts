import { Op } from '../spirv/enums.generated.ts';
import { pointeeOf } from '../spirv/types.ts';
import type { Inputs, Memory } from './inputs.ts';
import type { BufferDescriptor, ShaderInterface } from './interface.ts';
import type { Layout, Leaf } from './machine/layouts.ts';
import type { Program } from './machine/program.ts';
import { pushConstantLayouts } from './reflect.ts';

export function blockLayoutOf(program: Program, { variable }: BufferDescriptor): Layout {
  const { module, layouts } = program;
  const layout = layouts.ofDescriptor(pointeeOf(module, module.typeOf(variable)), 1);
  return layout.spansRegions ? layout.partAt(0) : layout;
}

/** Where the shader's types put numbers in each buffer of its inputs. */
export function memoryMapOf(
  program: Program,
  { descriptors }: ShaderInterface,
  inputs: Inputs,
): Map<Memory, readonly Leaf[]> {
  const map = new Map<Memory, readonly Leaf[]>();
  map.set(
    inputs.pushConstants,
    pushConstantLayouts(program).flatMap(({ leaves }) => leaves),
  );
  for (const buffer of inputs.buffers) {
    const descriptor = descriptors.find(({ set, binding }) => set === buffer.set && binding === buffer.binding);
    map.set(buffer, blockLayoutOf(program, descriptor as BufferDescriptor).leavesWithin(buffer.bytes.length));
  }
  for (const [{ addresses }, leaves] of map) {
    for (const { offset, target } of addresses) {
      const memory = inputs.addressed[target];
      const pointer = leaves.find((leaf) => leaf.offset === offset && leaf.layout.opcode === Op.TypePointer);
      if (pointer && !map.has(memory))
        map.set(memory, program.layouts.behind(pointer.layout.type).leavesWithin(memory.bytes.length));
    }
  }
  return map;
}
