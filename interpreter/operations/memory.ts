// Variables, pointers, loads and stores.

import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Glsl, MemoryAccess, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { Place } from '../machine/environment.ts';
import { unsupported } from '../machine/halt.ts';
import { copyCells, fillCells, type Lane } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import type { Access } from '../machine/races.ts';
import { ByteRegion } from '../machine/regions.ts';
import { hardened, OPEN, roundToWidth, SCALARS, signedOfCell, UNDEFINED } from '../machine/scalars.ts';
import { contentSlot } from '../machine/slots.ts';
import { addressOf, layoutAt, loadThrough, pointerAccess, regionAt, storeThrough } from './access.ts';
import { moving } from './composites.ts';
import type { Compiler, OperationTable } from './table.ts';

/** The content's first cell, where the pointer is itself a variable of the invocation. */
function directSlot(program: Program, pointer: Id): number | undefined {
  const { opcode, operands } = program.module.definition(pointer) ?? {};
  const storage = opcode === Op.Variable ? operands?.[0] : undefined;
  const isDirect =
    storage === StorageClass.Function ||
    storage === StorageClass.Private ||
    (storage === StorageClass.Output && program.entry.kind.sharedOutputs === undefined);
  return isDirect ? contentSlot(program.slot(pointer)) : undefined;
}

/** An index out of bounds is only a fault once the pointer is used. */
function accessChain(hasElement: boolean, isUntyped = false): Compiler {
  return (program, { id, operands: all }) => {
    const [viewedAs, operands] = isUntyped ? [all[0], all.slice(1)] : [0, all];
    const [to, base, ...indexes] = [id, ...operands].map((value) => program.slot(value));
    const element = hasElement ? (indexes.shift() as number) : 0;
    const elementWidth = hasElement ? program.layoutOf(operands[1]).scalar.width : 0;
    const { module } = program;
    const stride = hasElement ? decorationValue(module, module.typeOf(operands[0]), Decoration.ArrayStride) : 0;
    return (lane) => {
      const { values, doubts } = lane;
      let place = values[base];
      let offset = values[base + 1];
      let layout = layoutAt(lane, base, viewedAs);
      let doubt = doubts[base];
      if (hasElement) {
        if (place === Place.Own && values[element] !== 0) unsupported('pointer arithmetic in private memory');
        offset +=
          signedOfCell(values[element], elementWidth) * (place === Place.Workgroup ? layout.cells : (stride ?? 0));
        doubt += doubts[element];
      }
      for (let at = 0; at < indexes.length && place > Place.Null; at++) {
        const index = values[indexes[at]];
        doubt += doubts[indexes[at]];
        if (index < 0 || index >= layout.length) place = Place.OutOfBounds;
        else {
          if (layout.spansRegions) place += index;
          else offset += layout.offsetAt(index);
          layout = layout.partAt(index);
        }
      }
      values[to] = place;
      values[to + 1] = offset;
      values[to + 2] = layout.index;
      doubts[to] = doubt;
      doubts[to + 1] = doubts[to + 2] = 0;
    };
  };
}

function pointerComparison(whenEqual: number): Compiler {
  return (program, { id, operands }) => {
    const [to, a, b] = [id, ...operands].map((value) => program.slot(value));
    return ({ values, doubts }) => {
      values[to] = values[a] === values[b] && values[a + 1] === values[b + 1] ? whenEqual : 1 - whenEqual;
      doubts[to] = doubts[a] + doubts[b] + (values[a] < Place.Null || values[b] < Place.Null ? OPEN : 0);
    };
  };
}

const load: Compiler = (program, { opcode, typeId, id, operands }) => {
  const to = program.slot(id);
  const direct = directSlot(program, operands[0]);
  if (direct !== undefined) return moving(direct, to, program.layoutOf(id).cells);
  const access = pointerAccess(program, operands[0], opcode === Op.Load ? operands[1] : 0);
  const pointer = addressOf(program, operands[0], typeId, access);
  return (lane) => loadThrough(lane, pointer, to);
};

/** Those of the target and of the source, from the masks at `start` on. */
function copyAccesses(program: Program, operands: readonly number[], start: number): Access[] {
  const first = operands[start] ?? 0;
  const withOperand = [MemoryAccess.Aligned, MemoryAccess.MakePointerAvailable, MemoryAccess.MakePointerVisible];
  const second = operands[start + 1 + withOperand.filter((bit) => first & bit).length] ?? first;
  return [pointerAccess(program, operands[0], first), pointerAccess(program, operands[1], second)];
}

function bytesAt(lane: Lane, pointer: number): ByteRegion {
  const region = lane.values[pointer] === Place.Own ? undefined : regionAt(lane, pointer);
  return region instanceof ByteRegion ? region : unsupported('the size of memory that has no explicit layout');
}

const copySized: Compiler = (program, { operands }) => {
  const [target, source, size] = operands.slice(0, 3).map((value) => program.slot(value));
  const [writing, reading] = copyAccesses(program, operands, 3);
  const { scratchSlot } = program;
  return (lane) => {
    const { values, doubts } = lane;
    if (doubts[target] + doubts[source] + doubts[size] !== 0) unsupported('a copy whose place or size is in doubt');
    for (let at = 0; at < values[size] && !lane.isDiscarded; at++) {
      bytesAt(lane, source).loadNumber(lane, values[source + 1] + at, SCALARS.u8, scratchSlot, reading);
      const doubt = hardened(doubts[scratchSlot]);
      bytesAt(lane, target).storeNumber(lane, values[target + 1] + at, SCALARS.u8, values[scratchSlot], doubt, writing);
    }
  };
};

function arrayLength(isUntyped: boolean): Compiler {
  return (program, { id, operands }) => {
    const [viewedAs, structure, member] = isUntyped ? operands : [0, ...operands];
    const [to, pointer] = [program.slot(id), program.slot(structure)];
    return (lane) => {
      const { offsets, members } = layoutAt(lane, pointer, viewedAs);
      const room = bytesAt(lane, pointer).bytes.length - lane.values[pointer + 1] - offsets[member];
      lane.values[to] = Math.max(0, Math.floor(room / members[member].stride));
      lane.doubts[to] = lane.doubts[pointer];
    };
  };
}

export const MEMORY_OPERATIONS: OperationTable = {
  [Op.Variable]: (program, { id, operands: [, initialiser] }) => {
    const to = program.slot(id);
    const content = contentSlot(to);
    const { cells, index } = program.pointeeOf(id);
    const initial = initialiser ? program.slot(initialiser) : undefined;
    return (lane) => {
      const { values } = lane;
      values[to] = Place.Own;
      values[to + 1] = content;
      values[to + 2] = index;
      if (initial === undefined) fillCells(lane, content, cells, UNDEFINED);
      else copyCells(lane, initial, content, cells);
    };
  },
  [Op.Load]: load,
  [Op.Store]: (program, { operands }) => {
    const from = program.slot(operands[1]);
    const direct = directSlot(program, operands[0]);
    if (direct !== undefined) return moving(from, direct, program.layoutOf(operands[1]).cells);
    const access = pointerAccess(program, operands[0], operands[2]);
    const pointer = addressOf(program, operands[0], program.module.typeOf(operands[1]), access);
    return (lane) => storeThrough(lane, pointer, from);
  },
  [Op.CopyMemory]: (program, at) => {
    const { operands } = at;
    const [target, source] = copyAccesses(program, operands, 2).map((access, side) =>
      addressOf(program, operands[side], program.typeCopiedBy(at), access),
    );
    const { scratchSlot } = program;
    return (lane) => {
      loadThrough(lane, source, scratchSlot);
      storeThrough(lane, target, scratchSlot);
    };
  },
  [Op.AccessChain]: accessChain(false),
  [Op.InBoundsAccessChain]: accessChain(false),
  [Op.PtrAccessChain]: accessChain(true),
  [Op.InBoundsPtrAccessChain]: accessChain(true),
  [Op.UntypedAccessChainKHR]: accessChain(false, true),
  [Op.UntypedInBoundsAccessChainKHR]: accessChain(false, true),
  [Op.UntypedPtrAccessChainKHR]: accessChain(true, true),
  [Op.UntypedInBoundsPtrAccessChainKHR]: accessChain(true, true),
  [Op.CopyMemorySized]: copySized,
  [Op.ArrayLength]: arrayLength(false),
  [Op.UntypedArrayLengthKHR]: arrayLength(true),
  [Op.PtrEqual]: pointerComparison(1),
  [Op.PtrNotEqual]: pointerComparison(0),
  [Op.PtrDiff]: (program, { id, operands }) => {
    const [to, a, b] = [id, ...operands].map((value) => program.slot(value));
    const { module } = program;
    const stride = decorationValue(module, module.typeOf(operands[0]), Decoration.ArrayStride);
    const { width } = program.layoutOf(id).scalar;
    return (lane) => {
      const { values, doubts } = lane;
      const step =
        (values[a] === Place.Workgroup ? layoutAt(lane, a).cells : stride) || unsupported('a pointer with no stride');
      values[to] = program.wide.cellOf(BigInt(Math.trunc((values[a + 1] - values[b + 1]) / step)), width);
      doubts[to] = doubts[a] + doubts[b] + (values[a] === values[b] && values[a] > Place.Null ? 0 : UNDEFINED);
    };
  },
};

/** Offsets may be snapped to a sixteenth of a pixel. */
const OFFSET_PRECISION = 1 / 16;

export const GLSL_MEMORY_OPERATIONS: OperationTable = {
  // The one sample lies at the centre of a pixel that is wholly covered.
  [Glsl.InterpolateAtCentroid]: load,
  [Glsl.InterpolateAtSample]: (program, at) => {
    const [operation, to, sample] = [load(program, at), program.slot(at.id), program.slot(at.operands[1])];
    const { cells } = program.layoutOf(at.id);
    return (lane) => {
      operation(lane);
      if (lane.values[sample] !== 0 || lane.doubts[sample] !== 0) lane.doubts.fill(OPEN, to, to + cells);
    };
  },
  [Glsl.InterpolateAtOffset]: (program, { id, operands }) => {
    const [to, pointer, offset] = [id, ...operands].map((value) => program.slot(value));
    const address = addressOf(program, operands[0], program.module.typeOf(id));
    const { cells, scalar } = program.layoutOf(id);
    return (lane) => {
      const { values, doubts, environment } = lane;
      loadThrough(lane, address, to);
      const [x, y] = [values[offset], values[offset + 1]];
      const blur =
        doubts[offset] + doubts[offset + 1] + (Math.max(Math.abs(x), Math.abs(y)) <= 0.5 ? OFFSET_PRECISION : OPEN);
      for (let cell = 0; cell < cells; cell++) {
        const [dx, dy] = environment.slopes.get(values[pointer + 1] + cell) ?? [0, 0];
        values[to + cell] = roundToWidth(values[to + cell] + x * dx + y * dy, scalar.width);
        doubts[to + cell] += Number.isFinite(blur) ? blur * (Math.abs(dx) + Math.abs(dy)) : blur;
      }
    };
  },
};
