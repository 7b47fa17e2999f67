// Capturing what the workgroups of task and mesh shaders make.
import type { Inputs } from '../../../interpreter/inputs.ts';
import type { ShaderInterface, StageSlot } from '../../../interpreter/interface.ts';
import { unsupported } from '../../../interpreter/machine/halt.ts';
import type { Program } from '../../../interpreter/machine/program.ts';
import { Tally } from '../../../interpreter/outputs.ts';
import { meshLimitsOf } from '../../../interpreter/stages/meshes.ts';
import { BuiltIn, MemorySemantics, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { type Capture, columnOf, pathTo, Recorder, rowsOf, upTo, wordsIn } from './recorder.ts';

/** One row more than the workgroups need takes the stores that do not count, so that no branch is added. */
class GroupRecorder extends Recorder {
  readonly groups: number[];
  private readonly spareRow: number;
  private readonly workgroups: readonly number[];

  constructor(module: Module, shader: ShaderInterface, { workgroups }: Inputs, rowsEach: number, tally: Tally) {
    const count = workgroups.reduce((all, along) => all * along);
    super(module, shader, count * rowsEach + 1, [tally]);
    [this.groups, this.spareRow, this.workgroups] = [upTo(count), count * rowsEach, workgroups];
    this.requireOrderedMemory();
  }

  group(): Id {
    const id = this.builtIn(BuiltIn.WorkgroupId, 'u32', 3);
    const scalar = this.partOf(this.module.typeOf(id), [0]);
    const [x, y, z] = [0, 1, 2].map((axis) => this.emit(Op.CompositeExtract, scalar, id, axis));
    return this.scaled(this.scaled(z, this.workgroups[1], y), this.workgroups[0], x);
  }

  /** The row if the integer has this value, and else the spare one. */
  rowIf(integer: Id, value: number, row: Id): Id {
    const holds = this.emit(Op.IEqual, this.type(Op.TypeBool), this.narrowed(integer), this.constant(value));
    return this.emit(Op.Select, this.word, holds, row, this.constant(this.spareRow));
  }

  /** The first invocation speaks for its workgroup. */
  leadersRow(): Id {
    return this.rowIf(this.builtIn(BuiltIn.LocalInvocationIndex, 'u32'), 0, this.group());
  }

  narrowed(index: Id): Id {
    const [width] = (this.module.definition(this.module.typeOf(index)) as Instruction).operands;
    return width === 32 ? index : this.emit(Op.UConvert, this.word, index);
  }

  ordering(memory: MemorySemantics): Id[] {
    return [Scope.Workgroup, MemorySemantics.AcquireRelease | memory].map((one) => this.constant(one));
  }
}

export function captureTasks(module: Module, shader: ShaderInterface, inputs: Inputs): Capture {
  const recorder = new GroupRecorder(module, shader, inputs, 1, Tally.MeshWorkgroups);
  for (const at of module.withOpcode(Op.EmitMeshTasksEXT)) {
    recorder.before(at, () => {
      const ordering = recorder.ordering(MemorySemantics.WorkgroupMemory);
      recorder.emit(Op.ControlBarrier, 0, recorder.constant(Scope.Workgroup), ...ordering);
      const row = recorder.leadersRow();
      recorder.storeWords(Tally.MeshWorkgroups, row, at.operands.slice(0, 3));
      recorder.record(shader.outputs, row);
    });
    // The mesh workgroups would show nothing more, and may be millions.
    for (const axis of [0, 1, 2]) recorder.setOperand(at, axis, recorder.constant(1));
  }
  return recorder.finish(
    (columns) => new Map([...columns].map(([name, column]) => [name, rowsOf(column, recorder.groups)])),
  );
}

interface OutputStore {
  readonly store: Instruction;
  readonly indexes: readonly Id[];
}

function storesThrough(module: Module, pointer: Id, indexes: readonly Id[]): OutputStore[] {
  return module
    .usersOf(pointer)
    .filter(({ block }) => block)
    .flatMap((user) => {
      const { opcode, id, operands } = user;
      if (opcode === Op.Store) return { store: user, indexes };
      if (isAccessChain(opcode) || opcode === Op.CopyObject)
        return storesThrough(module, id, [...indexes, ...operands.slice(1)]);
      const isDebugging = opcode === Op.ExtInst && module.extendedSetName(operands[0]) !== 'GLSL.std.450';
      return isDebugging ? [] : unsupported("capturing a mesh's output that is not written by OpStore");
    });
}

/** Stores in the buffer whatever part of the slot the store writes. */
function repeat(recorder: GroupRecorder, { store, indexes }: OutputStore, slot: StageSlot, rowsEach: number): void {
  const { module } = recorder;
  const [value, known] = [store.operands[1], indexes.map((index) => integerValueOf(module, index))];
  for (const element of indexes.length > 0 ? [0] : upTo(Math.min(slot.arrayLength, rowsEach))) {
    for (const component of upTo(slot.count)) {
      const path = [element, ...pathTo(slot, component)];
      if (known.some((index, at) => at > 0 && index !== undefined && Number(index) !== path[at])) continue;
      const own = indexes.length > 0 ? recorder.narrowed(indexes[0]) : recorder.constant(element);
      const row = indexes.reduce(
        (sofar, index, at) => (at > 0 && known[at] === undefined ? recorder.rowIf(index, path[at], sofar) : sofar),
        recorder.scaled(recorder.group(), rowsEach, own),
      );
      const rest = path.slice(indexes.length);
      const type = recorder.partOf(module.typeOf(value), rest);
      recorder.storeComponent(
        slot,
        component,
        row,
        rest.length > 0 ? recorder.emit(Op.CompositeExtract, type, value, ...rest) : value,
      );
    }
  }
}

/** A mesh shader may not read its outputs, so each store to one is repeated. */
export function captureMeshes(module: Module, shader: ShaderInterface, inputs: Inputs, { entry }: Program): Capture {
  const limits = meshLimitsOf(entry);
  const rowsEach = Math.max(1, ...limits);
  const recorder = new GroupRecorder(module, shader, inputs, rowsEach, Tally.MeshSize);
  // What orders two stores to an output must order ours too.
  for (const at of module.withOpcode(Op.ControlBarrier))
    recorder.before(at, () => recorder.emit(Op.MemoryBarrier, 0, ...recorder.ordering(MemorySemantics.UniformMemory)));
  for (const at of module.withOpcode(Op.SetMeshOutputsEXT))
    recorder.before(at, () => recorder.storeWords(Tally.MeshSize, recorder.leadersRow(), at.operands));
  for (const slot of shader.outputs) {
    if (module.definition(slot.variable)?.operands[1]) unsupported("capturing a mesh's output that has an initialiser");
    for (const found of storesThrough(module, slot.variable, []))
      recorder.before(found.store, () => repeat(recorder, found, slot, rowsEach));
  }
  return recorder.finish((columns) => {
    const sizes = wordsIn(columns.get(Tally.MeshSize)).slice(0, recorder.groups.length);
    const made = ({ name, isPerPrimitive }: StageSlot): [string, Uint8Array] => {
      const rate = Number(isPerPrimitive);
      const rows = sizes.flatMap((size, group) =>
        upTo(Math.min(size[rate], limits[rate])).map((at) => group * rowsEach + at),
      );
      return [name, rowsOf(columns.get(name), rows)];
    };
    return new Map([[Tally.MeshSize, columnOf(sizes)], ...shader.outputs.map(made)]);
  });
}
