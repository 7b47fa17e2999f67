// Turns the returns of an inlined body into breaks. A break may leave only the innermost loop or switch, so
// each of those on the way gets a new merge block, a relay, which tests a flag and breaks again.

import { firstInsertionPoint } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, value } from '../../../spirv/build.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { isPlainData, storageClassOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { definitionsIn } from '../../shared/graph/block-copies.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { copyValueDecorations } from '../../shared/values/value-decorations.ts';
import type { FreshIds } from './fresh-ids.ts';

interface InlinedBody {
  readonly callee: SpirvFunction;
  /** The callee's own blocks that return. */
  readonly returns: readonly Block[];
  readonly copyOf: (block: Block) => Block;
  /** The merge block of the construct around the copy. */
  readonly exit: Block;
  /** Whether that construct is a switch, which a break from an inner switch cannot reach. */
  readonly leavesSwitches: boolean;
}

/** A copied block or a relay that is about to break. */
interface BreakingBlock {
  readonly block: Block;
  readonly result: Id;
  /** Whether it is returning; 0 where it always is. */
  readonly flag: Id;
  /** Where a relay goes on to if it is not returning. */
  readonly onward?: Block | undefined;
}

/** The header of the construct that a break from one of the callee's blocks leaves, unless that is the wrapper. */
function breakableAround(block: Block, leavesSwitches: boolean): Block | undefined {
  const { constructs } = block.fn;
  return constructs.loopOf(block) ?? (leavesSwitches ? constructs.switchOf(block) : undefined);
}

/** The headers of the constructs that need a relay, innermost first. */
export function constructsLeftBy(returns: readonly Block[], leavesSwitches: boolean): Block[] {
  const reached = new Set(returns);
  for (const block of reached) reached.add(breakableAround(block, leavesSwitches) ?? block);
  return [...reached].slice(returns.length).sort((a, b) => b.fn.constructs.depthOf(b) - a.fn.constructs.depthOf(a));
}

/** Answers the operands of an OpPhi in the exit that yields the returned value. */
export function routeReturns(context: Context, ids: FreshIds, body: InlinedBody): Id[] {
  const { callee, returns, copyOf, exit, leavesSwitches } = body;
  const waiting = new Map<Block | undefined, BreakingBlock[]>();
  const enqueue = (origin: Block, leaver: BreakingBlock): void => {
    const header = breakableAround(origin, leavesSwitches);
    waiting.set(header, [...(waiting.get(header) ?? []), leaver]);
  };
  for (const origin of returns) {
    const block = copyOf(origin);
    enqueue(origin, { block, result: block.terminator.operands[0], flag: 0 });
  }
  /** Each block of the copy, with the callee's block that has the same place in the nesting. */
  const origins = new Map(callee.blocks.map((block) => [copyOf(block), block]));
  for (const header of constructsLeftBy(returns, leavesSwitches)) {
    const merge = header.mergeBlock as Block;
    const isInside = (origin: Block): boolean =>
      callee.structuralDominators.dominates(header, origin) && !callee.structuralDominators.dominates(merge, origin);
    const inside = new Set<Block>();
    for (const [block, origin] of origins) if (isInside(origin)) inside.add(block);
    const relay = new Relay(context, ids, copyOf(header), waiting.get(header) ?? [], (block) => {
      const origin = origins.get(block);
      return origin !== undefined && callee.structuralDominators.dominates(merge, origin);
    });
    if (merge.isReachable) relay.carryValuesOutOf(inside);
    origins.set(relay.block, merge);
    enqueue(header, relay.leaver(returnsVoid(callee) ? 0 : callee.returnType, merge.isReachable));
  }
  const last = waiting.get(undefined) ?? [];
  for (const leaver of last) breakTo(context, leaver, exit);
  return flatMapped(last, ({ result, block }) => [result, block.id]);
}

function breakTo({ edit }: Context, { block, flag, onward }: BreakingBlock, target: Block): void {
  const { opcode, operands } = onward ? branchIf(flag, target.id, onward.id) : branch(target.id);
  edit.rewrite(block.terminator, opcode, operands);
}

class Relay {
  readonly block: Block;
  private readonly header: Block;
  private readonly oldMerge: Block;
  /** The blocks that branched to the old merge block from within the construct. */
  private readonly finishers: readonly Block[];

  constructor(
    private readonly context: Context,
    private readonly ids: FreshIds,
    header: Block,
    private readonly leavers: readonly BreakingBlock[],
    isBackEdge: (from: Block) => boolean,
  ) {
    const { edit } = context;
    this.header = header;
    this.oldMerge = header.mergeBlock as Block;
    this.finishers = this.oldMerge.predecessors.filter((from) => !isBackEdge(from));
    this.block = edit.insertBlockBefore(this.oldMerge, ids.spare());
    edit.append(this.block, branch(this.oldMerge.id));
    edit.setOperand(header.merge as Instruction, 0, this.block.id);
    for (const from of this.finishers) edit.retarget(from, this.oldMerge.id, this.block.id);
    for (const leaver of leavers) breakTo(context, leaver, this.block);
    for (const phi of this.oldMerge.phis) this.takeOver(phi);
  }

  /** Where the construct was only ever left by returning, the old merge block stays unreachable. */
  leaver(resultType: Id, canFinish: boolean): BreakingBlock {
    const { ids, block, oldMerge } = this;
    const { edit, module } = this.context;
    const result =
      resultType &&
      this.phi(
        resultType,
        () => this.placeholder(resultType),
        (leaver) => leaver.result,
      );
    if (canFinish) {
      const no = ids.bool(false);
      const flag = this.phi(
        module.typeOf(no),
        () => no,
        (leaver) => leaver.flag || ids.bool(true),
      );
      return { block, result, flag, onward: oldMerge };
    }
    edit.removePhiParent(oldMerge, block.id);
    for (const phi of oldMerge.phis) if (phi.operands.length === 0) edit.rewrite(phi, Op.Undef, []);
    return { block, result, flag: 0 };
  }

  /** The new edges skip definitions that are used after the construct, so those pass through the relay. */
  carryValuesOutOf(inside: ReadonlySet<Block>): void {
    const { module, edit } = this.context;
    const anchor = firstInsertionPoint(this.oldMerge);
    const carried = new Map<Id, Id>();
    const carry = (id: Id): Id => {
      const definition = module.definition(id);
      if (!definition?.block || definition.block === this.header || !inside.has(definition.block)) return id;
      if (!carried.has(id)) {
        const standIn = isPlainData(module, definition.typeId)
          ? this.phi(definition.typeId, () => id)
          : this.canRebuild(definition)
            ? edit.insertBefore(anchor, definition.copy(this.ids.spare(), carry)).id
            : id;
        if (standIn !== id) copyValueDecorations(edit, id, standIn);
        carried.set(id, standIn);
      }
      return carried.get(id) as Id;
    };
    const isAfter = ({ block }: Instruction): boolean =>
      block !== undefined && block !== this.block && !inside.has(block);
    for (const { id } of definitionsIn(inside)) {
      if (module.usersOf(id).some(isAfter)) edit.replaceUses(id, carry(id), isAfter);
    }
  }

  /** Pointers, images and samplers cannot pass an OpPhi, but may be derived again. */
  private canRebuild(definition: Instruction): boolean {
    const { module } = this.context;
    const { opcode, operands } = definition;
    if (opcode === Op.Load) return storageClassOf(module, module.typeOf(operands[0])) === StorageClass.UniformConstant;
    return isAccessChain(opcode) || (opcode !== Op.Phi && effectsOf(module, definition) === Effect.None);
  }

  /** Makes an OpPhi of the old merge block take from the relay what it took from the finishers. */
  private takeOver(old: Instruction): void {
    const { edit } = this.context;
    const { operands, typeId } = old;
    const joined = this.phi(typeId, (from) => phiValueFrom(old, from.id));
    const fromBackEdges = operands.filter((_, at) => !this.finishers.some(({ id }) => id === operands[at | 1]));
    copyValueDecorations(edit, old.id, joined);
    edit.setOperands(old, [joined, this.block.id, ...fromBackEdges]);
  }

  private phi(type: Id, finished: (from: Block) => Id, leaving = (_: BreakingBlock): Id => this.placeholder(type)): Id {
    const operands = [
      ...flatMapped(this.finishers, (from) => [finished(from), from.id]),
      ...flatMapped(this.leavers, (leaver) => [leaving(leaver), leaver.block.id]),
    ];
    return this.context.edit.insertBefore(this.block.terminator, value(Op.Phi, type, this.ids.spare(), ...operands)).id;
  }

  /** Not OpUndef, as later steps may compute with the OpPhi on any path. */
  private placeholder(type: Id): Id {
    return this.ids.global(Op.ConstantNull, type);
  }
}
