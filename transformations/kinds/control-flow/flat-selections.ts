// The selections that can be flattened: two straight arms that meet again.

import type { Block } from '../../../spirv/block.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isMovableOpcode } from '../../compat/movable-opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { reconvergesMaximally } from '../../shared/graph/convergence.ts';
import { Passage, passageOf, passesFreely } from '../../shared/graph/phi-passage.ts';
import { hasOperationDecoration } from '../../shared/values/value-decorations.ts';

export interface FlatSelection {
  readonly header: Block;
  readonly condition: Id;
  /** The blocks of the true arm and of the false arm. Either may be empty. */
  readonly arms: readonly [readonly Block[], readonly Block[]];
  /** The first block that both arms lead to. */
  readonly join: Block;
  /** The instructions of the arms that must stay under the condition. */
  readonly guarded: ReadonlySet<Instruction>;
  /** Whether an instruction that is undefined for some operands would lose its guard. */
  readonly speculates: boolean;
}

const UNWRAPPABLE: readonly Op[] = [
  Op.ControlBarrier,
  Op.MemoryBarrier,
  Op.NamedBarrierInitialize,
  Op.MemoryNamedBarrier,
  Op.SampledImage,
];

export function hasValue(module: Module, { id, typeId }: Instruction): boolean {
  return id !== 0 && module.opcodeOf(typeId) !== Op.TypeVoid;
}

/** The selection that `header` opens, or the reason why it cannot be flattened. */
export function checkFlatSelection(context: Context, header: Block, keepGuards: boolean): Verdict<FlatSelection> {
  const { module, facts } = context;
  const { mergeBlock, terminator, fn } = header;
  if (!mergeBlock || header.isLoopHeader || terminator.opcode !== Op.BranchConditional)
    return refuse('not-a-conditional');
  const [condition, ...labels] = terminator.operands;
  if (facts.isIrrelevant(condition)) return refuse('irrelevant-condition');
  const [whenTrue, whenFalse] = [0, 1].map((at) => straightPathFrom(module.block(labels[at]) as Block, mergeBlock));
  const onFalsePath = new Set(whenFalse);
  const join = whenTrue.find((block) => onFalsePath.has(block));
  if (!join || !header.dominates(mergeBlock)) return refuse('arms-are-not-straight');
  const arms = [whenTrue.slice(0, whenTrue.indexOf(join)), whenFalse.slice(0, whenFalse.indexOf(join))] as const;
  const blocks = [...arms[0], ...arms[1]];
  // To spirv-fuzz no block of a kernel lies in a construct, so it flattens no arm there.
  if (!staysInside(header, [...blocks, join]) || !fn.postDominators.dominates(mergeBlock, header))
    return refuse('arms-are-not-straight');
  if (join !== mergeBlock && mergeBlock.predecessors.some(breaksWithoutMerge)) return refuse('break-needs-the-merge');
  if (
    blocks.length > 0 &&
    [...blocks, join].some((block) => block.phis[0]?.operands.length > (block === join ? 4 : 2))
  ) {
    return refuse('phi-has-other-edges');
  }
  // An unreachable block may branch there too, and it is about to be an ordinary block.
  const isFromArms = (from: Block): boolean => from === header || blocks.includes(from);
  if (reconvergesMaximally(module) && !mergeBlock.isLoopHeader && !mergeBlock.predecessors.every(isFromArms))
    return refuse('join-needs-the-merge');
  // What was done to a dead block, and what was concluded in an arm, holds only under the condition.
  if (!facts.isDead(header) && blocks.some((block) => facts.isDead(block))) return refuse('arm-is-dead');

  const guarded = new Set<Instruction>();
  let speculates = false;
  for (const block of blocks) {
    for (let at = block.first; at.next; at = at.next) {
      if (facts.synonyms.mentions(at.id)) return refuse('arm-has-synonyms');
      if (at.opcode === Op.Phi || isMovableOpcode(at.opcode)) {
        if (!(effectsOf(module, at) & Effect.Partial)) continue;
        if (!keepGuards || !passesFreely(module, at)) {
          speculates = true;
          continue;
        }
      }
      if (!canWrap(module, at)) return refuse('cannot-wrap-an-instruction');
      guarded.add(at);
    }
  }
  return accept({ header, condition, arms, join, guarded, speculates });
}

/** The blocks that unconditional branches lead through, up to `end` at most. */
function straightPathFrom(start: Block, end: Block): Block[] {
  const path = [start];
  for (let at = start; at !== end && endsInPlainBranch(at) && path.length <= at.fn.blocks.length; ) {
    [at] = at.successors;
    path.push(at);
  }
  return path;
}

function staysInside({ fn, mergeBlock }: Block, blocks: readonly Block[]): boolean {
  return blocks.every((block) => block === mergeBlock || fn.constructs.headerOf(block)?.mergeBlock === mergeBlock);
}

function breaksWithoutMerge({ merge, successors }: Block): boolean {
  return !merge && successors.some((next) => !next.isMergeOrContinueTarget);
}

function canWrap(module: Module, instruction: Instruction): boolean {
  if (UNWRAPPABLE.includes(instruction.opcode)) return false;
  if (!hasValue(module, instruction)) return module.usersOf(instruction.id).length === 0;
  return passageOf(module, instruction) !== Passage.Barred && !hasOperationDecoration(module, instruction.id);
}
