import type { Inputs, Memory } from './inputs.ts';
import type { BufferDescriptor, ShaderInterface } from './interface.ts';
import type { Layout, Leaf } from './machine/layouts.ts';
import type { Program } from './machine/program.ts';
import { pushConstantLayouts } from './reflect.ts';
import { Addresses, type Pointee, startsOf } from './reflection/addresses.ts';
import { contentTypeOf } from './reflection/descriptors.ts';

export function blockLayoutOf(program: Program, { variable }: BufferDescriptor): Layout {
  const { module, layouts } = program;
  const layout = layouts.ofDescriptor(contentTypeOf(module, variable), 1);
  return layout.spansRegions ? layout.partAt(0) : layout;
}

/** Where the shader's types put numbers in each buffer of its inputs. */
export type MemoryMap = ReadonlyMap<Memory, readonly Leaf[]>;

/** An object in a buffer. */
export interface Placement {
  readonly layout: Layout;
  readonly start: number;
}

export function placementsOf(pointee: Pointee, size: number): Placement[] {
  return startsOf(pointee, size).map((start) => ({ layout: pointee.layout, start }));
}

export function memoryMapOf(program: Program, { descriptors }: ShaderInterface, inputs: Inputs): MemoryMap {
  const placed = new Map<Memory, readonly Placement[]>();
  placed.set(
    inputs.pushConstants,
    pushConstantLayouts(program).map((layout) => ({ layout, start: 0 })),
  );
  for (const buffer of inputs.buffers) {
    const descriptor = descriptors.find(({ set, binding }) => set === buffer.set && binding === buffer.binding);
    placed.set(buffer, [{ layout: blockLayoutOf(program, descriptor as BufferDescriptor), start: 0 }]);
  }
  const known = inputs.addressed.length > 0 ? new Addresses(program) : undefined;
  const map = new Map<Memory, readonly Leaf[]>();
  for (const [memory, placements] of placed) {
    const targets = new Map(memory.addresses.map(({ offset, target }) => [offset, inputs.addressed[target]]));
    const isRepeated = placements.some(({ start }) => start > 0);
    const leaves = placements.flatMap(({ layout, start }, index) =>
      layout.leavesWithin(memory.bytes.length - start).map((leaf) => {
        const target = targets.get(start + leaf.offset);
        const pointee = target && !placed.has(target) ? known?.pointeeOf(layout, leaf) : undefined;
        if (target && pointee) placed.set(target, placementsOf(pointee, target.bytes.length));
        return isRepeated ? { ...leaf, offset: start + leaf.offset, path: [0, index, ...leaf.path] } : leaf;
      }),
    );
    map.set(memory, leaves);
  }
  return map;
}
