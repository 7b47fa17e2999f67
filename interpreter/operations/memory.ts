// Variables, pointers, loads and stores.
import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Glsl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { Place } from '../machine/environment.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { copyCells, fillCells, type Lane } from '../machine/lane.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { Access } from '../machine/races.ts';
import { ByteRegion, type Region } from '../machine/regions.ts';
import { cellOfInteger, OPEN, roundToWidth, signedOfCell, UNDEFINED } from '../machine/scalars.ts';
import { contentSlot } from '../machine/slots.ts';
import { moving } from './composites.ts';
import type { Compiler, OperationTable } from './table.ts';

function regionAt({ environment }: Lane, place: number): Region {
  if (place === Place.Unbound) unsupported('a variable that the inputs do not fill');
  if (place === Place.OutOfBounds) undefinedBehaviour('an access out of bounds');
  return environment.regions[place] ?? undefinedBehaviour('an access through a null pointer');
}

function layoutAt({ values, environment }: Lane, pointer: number): Layout {
  return environment.layouts.all[values[pointer + 2]];
}

export function loadThrough(lane: Lane, pointer: number, to: number, access: Access): void {
  const { values, doubts } = lane;
  const doubt = doubts[pointer];
  if (Number.isNaN(doubt)) undefinedBehaviour('the address is undefined');
  const layout = layoutAt(lane, pointer);
  if (values[pointer] === Place.Own) copyCells(lane, values[pointer + 1], to, layout.cells);
  else regionAt(lane, values[pointer]).load(lane, values[pointer + 1], layout, to, access);
  if (doubt !== 0) doubts.fill(OPEN, to, to + layout.cells);
}

export function storeThrough(lane: Lane, pointer: number, from: number, access: Access): void {
  const { values, doubts } = lane;
  if (doubts[pointer] !== 0) lane.dependOn(doubts[pointer], 'the address');
  const layout = layoutAt(lane, pointer);
  if (values[pointer] === Place.Own) copyCells(lane, from, values[pointer + 1], layout.cells);
  else if (!lane.isDiscarded) regionAt(lane, values[pointer]).store(lane, values[pointer + 1], layout, from, access);
}

/** The content's first cell, where the pointer is itself a variable of the invocation. */
function directSlot(program: Program, pointer: Id): number | undefined {
  const { opcode, operands } = program.module.definition(pointer) ?? {};
  const storage = opcode === Op.Variable ? operands?.[0] : undefined;
  const isDirect =
    storage === StorageClass.Function || storage === StorageClass.Private || storage === StorageClass.Output;
  return isDirect ? contentSlot(program.slot(pointer)) : undefined;
}

/** An index out of bounds is only a fault once the pointer is used. */
function accessChain(hasElement: boolean): Compiler {
  return (program, { id, operands }) => {
    const [to, base, ...indexes] = [id, ...operands].map((value) => program.slot(value));
    const element = hasElement ? (indexes.shift() as number) : 0;
    const elementWidth = hasElement ? program.layoutOf(operands[1]).scalar.width : 0;
    const { module } = program;
    const stride = hasElement ? decorationValue(module, module.typeOf(operands[0]), Decoration.ArrayStride) : 0;
    const layouts = program.layouts.all;
    return ({ values, doubts }) => {
      let place = values[base];
      let offset = values[base + 1];
      let layout = layouts[values[base + 2]];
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

const load: Compiler = (program, { id, operands }) => {
  const to = program.slot(id);
  const direct = directSlot(program, operands[0]);
  if (direct !== undefined) return moving(direct, to, program.layoutOf(id).cells);
  const pointer = program.slot(operands[0]);
  return (lane) => loadThrough(lane, pointer, to, Access.Plain);
};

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
    const pointer = program.slot(operands[0]);
    return (lane) => storeThrough(lane, pointer, from, Access.Plain);
  },
  [Op.CopyMemory]: (program, { operands }) => {
    const [target, source] = [program.slot(operands[0]), program.slot(operands[1])];
    const { scratchSlot } = program;
    return (lane) => {
      loadThrough(lane, source, scratchSlot, Access.Plain);
      storeThrough(lane, target, scratchSlot, Access.Plain);
    };
  },
  [Op.AccessChain]: accessChain(false),
  [Op.InBoundsAccessChain]: accessChain(false),
  [Op.PtrAccessChain]: accessChain(true),
  [Op.InBoundsPtrAccessChain]: accessChain(true),
  [Op.ArrayLength]: (program, { id, operands: [structure, member] }) => {
    const [to, pointer] = [program.slot(id), program.slot(structure)];
    return (lane) => {
      const region = regionAt(lane, lane.values[pointer]);
      if (!(region instanceof ByteRegion)) unsupported('a runtime array outside a buffer');
      const { offsets, members } = layoutAt(lane, pointer);
      const room = region.bytes.length - lane.values[pointer + 1] - offsets[member];
      lane.values[to] = Math.max(0, Math.floor(room / members[member].stride));
      lane.doubts[to] = lane.doubts[pointer];
    };
  },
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
      values[to] = cellOfInteger(BigInt(Math.trunc((values[a + 1] - values[b + 1]) / step)), width);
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
    const { cells, scalar } = program.layoutOf(id);
    return (lane) => {
      const { values, doubts, environment } = lane;
      loadThrough(lane, pointer, to, Access.Plain);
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
