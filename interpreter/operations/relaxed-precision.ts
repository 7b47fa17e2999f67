// RelaxedPrecision lets an implementation use 16 bits for an instruction's operands and result, or for a variable.
// The arithmetic between the two is relaxed by its `FloatMode`.
import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { containsType, pointeeOf } from '../../spirv/types.ts';
import { grainOf, RELAXED, spreadOf, termsOf } from '../floats/terms.ts';
import { type Lane, type Operation, realAt, setReal } from '../machine/lane.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, type Scalar, SIGN_OF_ZERO, signedOfCell } from '../machine/scalars.ts';
import { rootOf } from './access.ts';

type Cell = readonly [cell: number, scalar: Scalar];

/** Adds the doubt of holding a number in 16 bits, unless it has that already. */
function narrow(lane: Lane, [cell, { isFloat, isSigned }]: Cell): void {
  const real = realAt(lane, cell);
  const { value, doubt } = real;
  if (!isFloat) {
    if ((isSigned ? Math.abs(signedOfCell(value, 32)) : value) >= 2 ** 15) lane.doubts[cell] += OPEN;
    return;
  }
  const magnitude = Math.abs(value) + spreadOf(real);
  if (!(magnitude < RELAXED.largest)) lane.doubts[cell] += OPEN;
  else if (magnitude === 0)
    lane.doubts[cell] = lane.environment.program.floatControls.tracksSpecials ? SIGN_OF_ZERO : 0;
  else if (real.terms?.precision !== RELAXED) {
    const fits = doubt === 0 && magnitude >= RELAXED.smallest && magnitude <= grainOf(value) * 2 ** RELAXED.bits;
    if (fits) return;
    const widened = { ...real, doubt: doubt + (RELAXED.unit / 2) * magnitude + RELAXED.smallest };
    setReal(lane, cell, { ...widened, terms: termsOf(widened, RELAXED) });
  }
}

/** The 32-bit numbers in a value. */
function numbersOf(layout: Layout, slot: number): Cell[] {
  if (layout.length > 0) {
    const parts = Array.from({ length: layout.cells === 0 ? 0 : layout.length }, (_, at) => at);
    return parts.flatMap((at) => numbersOf(layout.partAt(at), slot + layout.offsetAt(at)));
  }
  return layout.opcode !== Op.TypeBool && layout.component?.width === 32 ? [[slot, layout.component]] : [];
}

const isRelaxed = ({ module }: Program, id: Id): boolean =>
  id !== 0 && hasDecoration(module, id, Decoration.RelaxedPrecision);

function isRelaxedMemory(program: Program, pointer: Id, throughLoad: boolean): boolean {
  const { module } = program;
  const root = rootOf(program, pointer, throughLoad);
  const isMarked = ({ id }: Instruction): boolean => isRelaxed(program, id);
  return root !== undefined && (isMarked(root) || containsType(module, pointeeOf(module, root.typeId), isMarked));
}

/** For a value that no operation of its own makes, such as a parameter. `marked` are the ids that may relax it. */
export function narrowing(program: Program, value: Id, ...marked: Id[]): Operation | undefined {
  if (!program.tracksRounding || ![value, ...marked].some((id) => isRelaxed(program, id))) return undefined;
  const cells = numbersOf(program.layoutOf(value), program.slot(value));
  return (lane) => {
    for (const cell of cells) narrow(lane, cell);
  };
}

/** The operation with the doubt that relaxed precision adds, where it applies. */
export function relaxing(program: Program, at: Instruction, operation: Operation): Operation {
  const { module } = program;
  const { opcode, id, operands } = at;
  const isImageAccess =
    (opcode >= Op.ImageSampleImplicitLod && opcode <= Op.ImageWrite) ||
    (opcode >= Op.ImageSparseSampleImplicitLod && opcode <= Op.ImageSparseDrefGather) ||
    opcode === Op.ImageSparseRead;
  const isAccess = opcode === Op.Load || opcode === Op.Store || isImageAccess;
  const isComparison = opcode >= Op.IEqual && opcode <= Op.FUnordGreaterThanEqual;
  const values = at.idSlots
    .map((slot) => operands[slot])
    .filter((value) => module.typeOf(value) !== 0 && module.opcodeOf(value) !== Op.Function);
  const comparesRelaxed = isComparison && values.some((value) => isRelaxed(program, value));
  const isOwn = isRelaxed(program, id) || comparesRelaxed;
  if (!isOwn && !(isAccess && isRelaxedMemory(program, operands[0], isImageAccess))) return operation;

  const numbersIn = (value: Id): Cell[] => numbersOf(program.layoutOf(value), program.slot(value));
  // A relaxed image relaxes its texels, and not their coordinates.
  const narrowed = isOwn || !isImageAccess ? values : opcode === Op.ImageWrite ? [operands[2]] : [];
  const [taken, given] = [[...new Set(narrowed)].flatMap(numbersIn), id === 0 ? [] : numbersIn(id)];
  return (lane) => {
    const before = taken.map(([cell]) => realAt(lane, cell));
    for (const cell of taken) narrow(lane, cell);
    for (const [cell] of given) lane.terms?.fill(undefined, cell, cell + 1);
    operation(lane);
    for (const [index, [cell]] of taken.entries()) setReal(lane, cell, before[index]);
    for (const cell of given) narrow(lane, cell);
  };
}
