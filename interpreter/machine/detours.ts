// Where a doubtful value decides a branch or an address, the run goes on with its own value, and whatever another
// choice could have changed is left open.
import type { Block } from '../../spirv/block.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { Place } from './environment.ts';
import { blocksFrom, type Footprint, footprintOf, type Span, Targets } from './footprint.ts';
import { undefinedBehaviour } from './halt.ts';
import type { Lane, Segment } from './lane.ts';
import type { Program } from './program.ts';
import { OPEN } from './scalars.ts';

/** The part of a function between a branch and the first block that all its paths lead to. */
export interface Fork {
  /** Missing where the paths meet only as the function returns. */
  readonly join: Block | undefined;
  readonly footprint: Footprint;
  /** The values that are made on the way, and may be used afterwards. */
  readonly results: readonly Span[];
}

export function forkAt(program: Program, block: Block): Fork {
  const { fn } = block;
  const join = fn.postDominators.parentOf(block);
  const own = blocksFrom(block.successors, join);
  const ids = [...own].flatMap(({ body }) => body.toArray()).concat(join?.phis ?? fn.definition);
  const results = ids.flatMap(({ id, typeId }) => {
    if (typeId === 0 || !program.hasSlot(id)) return [];
    return { place: Place.Own, start: program.slot(id), end: program.slot(id) + program.layoutOf(id).cells };
  });
  return { join, footprint: footprintOf(program, own), results };
}

/** An invocation's way from a doubtful branch to where the paths meet. */
export class Detour {
  constructor(
    private readonly join: Block | undefined,
    private readonly depth: number,
    private readonly spans: readonly Span[],
  ) {}

  /** Ends the detour if the lane, which is about to run `next`, has got to its end. */
  passTo(lane: Lane, next: Segment | undefined): void {
    const depth = lane.returns.length;
    if (next && depth >= this.depth && (depth > this.depth || next.block !== this.join)) return;
    lane.detour = undefined;
    for (const span of this.spans) open(lane, span);
  }
}

function open({ doubts }: Lane, { start, end }: Span): void {
  for (let cell = start; cell < end; cell++) doubts[cell] += OPEN;
}

/** Spoils those of the spans that are shared, and answers the rest. */
function spoilShared({ environment, isDiscarded }: Lane, spans: readonly Span[]): Span[] {
  for (const { place, start, end } of isDiscarded ? [] : spans) environment.regions[place]?.spoil(start, end);
  return spans.filter(({ place }) => place === Place.Own);
}

function writtenIn({ writtenPointers, writtenImages }: Footprint, targets: Targets): Span[] {
  return [
    ...[...writtenPointers].flatMap((pointer) => targets.ofPointer(pointer)),
    ...[...writtenImages].flatMap((image) => targets.ofImage(image)),
  ];
}

/** Answers whether anything has to be left open for it. */
function strays(lane: Lane, doubt: number, role: string): boolean {
  if (Number.isNaN(doubt)) undefinedBehaviour(`${role} is undefined`);
  if (!lane.environment.program.tracksRounding) return false;
  lane.environment.strayed.add(lane.index);
  // An enclosing detour has allowed for all that can happen within it.
  return !lane.detour && !lane.isLost;
}

const always = (): boolean => true;

/** To be called before the branch that ends `block` is taken. */
export function branchInDoubt(lane: Lane, block: Block, doubt: number, role: string): void {
  if (!strays(lane, doubt, role)) return;
  const { program, unreliable } = lane.environment;
  const { join, footprint, results } = program.forkAt(block);
  if (footprint.meetsOthers || footprint.decidesFate) unreliable.add(lane.index);
  if (footprint.decidesFate) {
    const rest = footprintOf(program, blocksFrom([...block.successors, ...lane.returns.map((next) => next.block)]));
    spoilShared(lane, writtenIn(rest, new Targets(lane, () => false, always)));
    lane.isLost = true;
    return;
  }
  const isInside = (at: Instruction): boolean => at.block !== undefined && footprint.blocks.has(at.block);
  // A function that the fork calls gets its parameters from there. Any other may have got them from anywhere.
  const mayCall = (call: Instruction): boolean =>
    isInside(call) || !footprint.blocks.has(program.module.function(call.operands[0])?.entry as Block);
  const targets = new Targets(lane, (at) => at.fn === block.fn && !isInside(at), mayCall);
  lane.detour = new Detour(join, lane.returns.length, [
    ...results,
    ...spoilShared(lane, writtenIn(footprint, targets)),
  ]);
}

function targetsAt(lane: Lane, id: Id): Targets {
  const fn = lane.environment.program.module.definition(id)?.fn;
  return new Targets(lane, (at) => at.fn === fn, always);
}

/** To be called after a store whose address is in doubt, or which may not happen. */
export function storeInDoubt(lane: Lane, pointer: Id, doubt: number, role: string): void {
  if (!strays(lane, doubt, role)) return;
  for (const span of spoilShared(lane, targetsAt(lane, pointer).ofPointer(pointer))) open(lane, span);
}

export function imageWriteInDoubt(lane: Lane, image: Id, doubt: number): void {
  if (strays(lane, doubt, 'the coordinate')) spoilShared(lane, targetsAt(lane, image).ofImage(image));
}
