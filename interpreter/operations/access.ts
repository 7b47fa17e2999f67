// Loading and storing through a pointer, and what the memory model needs to know of an instruction that does.
import { decorationsOf, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, MemoryAccess, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { derivesPointer } from '../../spirv/opcodes.ts';
import { isOwnClass } from '../../spirv/types.ts';
import { storeInDoubt } from '../machine/detours.ts';
import { Place } from '../machine/environment.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { copyCells, type Lane } from '../machine/lane.ts';
import type { Layout } from '../machine/layouts.ts';
import { Reach, type Semantics, semanticsOf } from '../machine/ordering.ts';
import type { Program } from '../machine/program.ts';
import { type Access, COHERENT } from '../machine/races.ts';
import { failLoad, type Region } from '../machine/regions.ts';
import { OPEN } from '../machine/scalars.ts';

/** One instruction's use of a pointer. */
export interface Address {
  readonly id: Id;
  readonly slot: number;
  /** Those of the value that is moved. */
  readonly cells: number;
  /** The value's type where the pointer has none, else 0. */
  readonly viewedAs: Id;
  readonly access: Access;
  /** Whether it lies in the invocation's own variables, which a helper invocation writes too. */
  readonly isOwn: boolean;
}

/** The variable that a pointer or an image comes from, or else the instruction where the trail ends. */
export function rootOf({ module }: Program, id: Id, throughLoad = false): Instruction | undefined {
  let root = module.definition(id);
  if (throughLoad && root?.opcode === Op.Load) root = module.definition(root.operands[0]);
  while (root && derivesPointer(root.opcode)) root = module.definition(root.operands[0]);
  return root;
}

function isCoherentRoot(program: Program, root: Instruction | undefined): boolean {
  if (root?.opcode !== Op.Variable) return false;
  const { module } = program;
  if (hasDecoration(module, root.id, Decoration.Coherent)) return true;
  const whole = program.pointeeOf(root.id);
  const { type, members } = whole.element ?? whole;
  const marked = decorationsOf(module, type).filter(({ decoration }) => decoration === Decoration.Coherent);
  return members.length > 0 && marked.length === members.length;
}

/**
 * For an access that is not atomic. Only a reference is held to these rules: a compiler may move a module from one
 * memory model to another, and they do not say the same.
 */
export function plainAccess(
  program: Program,
  root: () => Instruction | undefined,
  isShared: boolean,
  isCoherent: boolean,
): Access {
  if (!program.tracksRounding) return COHERENT;
  if (program.hasVulkanMemoryModel)
    return { isAtomic: false, reach: isShared ? Reach.Device : Reach.Invocation, isCoherent };
  return isCoherentRoot(program, root()) ? COHERENT : { ...COHERENT, reach: Reach.Workgroup };
}

export function pointerAccess(program: Program, pointer: Id, mask = 0): Access {
  const flushes = MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible;
  const isShared = (mask & MemoryAccess.NonPrivatePointer) !== 0;
  return plainAccess(program, () => rootOf(program, pointer), isShared, (mask & flushes) !== 0);
}

export function semanticsAt(program: Program, scope: Id, semantics: Id): Semantics {
  const tracksAvailability = program.tracksRounding && program.hasVulkanMemoryModel;
  return semanticsOf(program.constantOf(scope), program.constantOf(semantics), tracksAvailability);
}

/** `type` is that of the value. */
export function addressOf(
  program: Program,
  pointer: Id,
  type: Id,
  access: Access = pointerAccess(program, pointer),
): Address {
  const viewedAs = program.layoutOf(pointer).opcode === Op.TypeUntypedPointerKHR ? type : 0;
  const isOwn = isOwnClass(program.storageOf(pointer));
  const { cells } = program.layouts.ofValue(type);
  return { id: pointer, slot: program.slot(pointer), cells, viewedAs, access, isOwn };
}

/** What is wrong with a pointer that leads to no region. */
function faultOf({ values }: Lane, pointer: number): string {
  if (values[pointer] === Place.Unbound) unsupported('a variable that the inputs do not fill');
  if (values[pointer] === Place.OutOfBounds) return 'an access out of bounds';
  return values[pointer + 1] === 0
    ? 'an access through a null pointer'
    : 'an access at an address that belongs to no buffer';
}

export function regionAt(lane: Lane, pointer: number): Region {
  return lane.environment.regions[lane.values[pointer]] ?? undefinedBehaviour(faultOf(lane, pointer));
}

/** The layout of what a pointer leads to. An untyped one keeps its own only if that is of the type it is used as. */
export function layoutAt({ values, environment }: Lane, pointer: number, viewedAs: Id = 0): Layout {
  const { layouts } = environment.program;
  const layout = layouts.all[values[pointer + 2]];
  return viewedAs === 0 || layout.type === viewedAs ? layout : layouts.inBuffer(viewedAs);
}

export function loadThrough(lane: Lane, { slot, cells, viewedAs, access }: Address, to: number): void {
  const { values, doubts } = lane;
  const doubt = doubts[slot];
  const place = values[slot];
  if (Number.isNaN(doubt)) failLoad(lane, to, cells, 'the address is undefined');
  else if (place === Place.Own) copyCells(lane, values[slot + 1], to, cells);
  else if (place <= Place.Null) failLoad(lane, to, cells, faultOf(lane, slot));
  else regionAt(lane, slot).load(lane, values[slot + 1], layoutAt(lane, slot, viewedAs), to, access);
  if (doubt > 0) doubts.fill(OPEN, to, to + cells);
}

export function storeThrough(lane: Lane, { id, slot, cells, viewedAs, access, isOwn }: Address, from: number): void {
  const { values, doubts } = lane;
  const doubt = doubts[slot];
  if (Number.isNaN(doubt)) undefinedBehaviour('the address is undefined');
  if (values[slot] === Place.Own) copyCells(lane, from, values[slot + 1], cells);
  else if (isOwn || !lane.isDiscarded)
    regionAt(lane, slot).store(lane, values[slot + 1], layoutAt(lane, slot, viewedAs), from, access);
  if (doubt !== 0) storeInDoubt(lane, id, doubt, 'the address');
}
