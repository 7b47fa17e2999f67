import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, loopMerge, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { integerOfWords, wordsFor } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentOpcodeOf, componentTypeOf, findBoolType, findIntType, widthOf } from '../../../spirv/types.ts';
import { findScalarConstant, isBuiltInConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { areEqualUpToSign } from '../../shared/values/replaceable-uses.ts';
import { drawSynonymSite, useSynonym } from '../../shared/values/use-synonyms.ts';

type Message = Messages['add_loop_to_create_int_constant_synonym'];

const MAX_ITERATIONS = 32;

/**
 * Puts a counted loop on the one edge into a block. The loop takes a step off an initial value each time round,
 * and so arrives at a constant, of which its result becomes a synonym. It has no other effect, and it always ends.
 */
export const addLoopToCreateIntConstantSynonym = defineTransformation({
  kind: 'add_loop_to_create_int_constant_synonym',
  summary: 'Adds a loop that computes a synonym of an integer constant.',
  weight: 3,
  freshIds: (message) => [...loopIds(message), message.additionalBlockId],

  check(context, message) {
    const { module, facts } = context;
    const refusal = arithmeticRefusal(context, message);
    if (refusal !== undefined) return refuse(refusal);
    const counterType = findIntType(module, 32, true);
    const [zero, one] = [0, 1].map((word) => findScalarConstant(context, counterType, [word]));
    if (zero === 0 || one === 0 || findBoolType(module) === 0) return refuse('constant-not-declared');
    const block = module.block(message.blockAfterLoopId);
    const predecessor = block && soleEdgeInto(block);
    if (!block || !predecessor) return refuse('no-room-for-a-loop');
    if (facts.isDead(block)) return refuse('dead-block');
    const ids = loopIds(message);
    if (!module.areFresh(message.additionalBlockId ? [...ids, message.additionalBlockId] : ids))
      return refuse('id-in-use');
    return accept({ block, predecessor, counterType, zero, one });
  },

  apply({ module, edit, facts }, { block, predecessor, counterType, zero, one }, message) {
    const { loopId, ctrId, tempId, eventualSynId, incrementedCtrId, condId, synId, constantId } = message;
    const type = module.typeOf(message.initialValId);
    const header = edit.insertBlockBefore(block, loopId);
    const latch = message.additionalBlockId ? edit.insertBlockBefore(block, message.additionalBlockId) : header;
    edit.append(header, value(Op.Phi, counterType, ctrId, zero, predecessor.id, incrementedCtrId, latch.id));
    edit.append(header, value(Op.Phi, type, tempId, message.initialValId, predecessor.id, eventualSynId, latch.id));
    edit.append(latch, value(Op.ISub, type, eventualSynId, tempId, message.stepValId));
    edit.append(latch, value(Op.IAdd, counterType, incrementedCtrId, ctrId, one));
    edit.append(latch, value(Op.SLessThan, findBoolType(module), condId, incrementedCtrId, message.numIterationsId));
    edit.append(header, loopMerge(block.id, latch.id));
    if (latch !== header) edit.append(header, branch(latch.id));
    edit.append(latch, branchIf(condId, loopId, block.id));
    edit.retarget(predecessor, block.id, loopId);
    edit.renamePhiParent(block, predecessor.id, latch.id);
    edit.prepend(block, value(Op.Phi, type, synId, eventualSynId, latch.id));
    facts.synonyms.add(datum(synId), datum(constantId), !isBuiltInConstant(module, constantId));
  },

  propose(proposer) {
    const { module, facts, choose, supply, declare, fresh } = proposer;
    const site = module.isShader ? drawSynonymSite(proposer, (_, id) => lanesOf(module, id), false) : undefined;
    if (!site) return undefined;
    const suits = (candidate: Block | undefined): boolean =>
      candidate !== undefined && soleEdgeInto(candidate) !== undefined && !facts.isDead(candidate);
    const home = site.user.block;
    const block =
      [home, home.fn.dominators.parentOf(home)].find(suits) ??
      module.block(declare('split_block', { instructionToSplitBefore: descriptorOf(site.anchor) }));
    if (!block) return undefined;
    const iterations = choose.oneOf([1, 2, 3, 4, choose.between(1, MAX_ITERATIONS)]);
    const scalarType = componentTypeOf(module, site.type);
    const constantOf = (lanes: readonly bigint[]): Id => {
      const parts = lanes.map((lane) => supply.scalar(scalarType, wordsFor(module, scalarType, lane)));
      return scalarType === site.type ? parts[0] : supply.composite(site.type, parts);
    };
    const goals = lanesOf(module, site.id) as bigint[];
    const steps = goals.map(() => BigInt(choose.chance(0.7) ? choose.between(-4, 4) : choose.word()));
    for (const counter of [0, 1]) supply.integer(counter, true);
    supply.boolType();
    return {
      constantId: site.id,
      initialValId: constantOf(goals.map((goal, at) => goal + steps[at] * BigInt(iterations))),
      stepValId: constantOf(steps),
      numIterationsId: supply.integer(iterations, choose.chance()),
      blockAfterLoopId: block.id,
      synId: fresh(),
      loopId: fresh(),
      ctrId: fresh(),
      tempId: fresh(),
      eventualSynId: fresh(),
      incrementedCtrId: fresh(),
      condId: fresh(),
      additionalBlockId: choose.chance() ? fresh() : 0,
    };
  },

  followUp: (proposer, { synId }) => useSynonym(proposer, synId),

  simplify: (message) => (message.additionalBlockId ? [{ ...message, additionalBlockId: 0 }] : []),
});

function loopIds({ synId, loopId, ctrId, tempId, eventualSynId, incrementedCtrId, condId }: Message): Id[] {
  return [synId, loopId, ctrId, tempId, eventualSynId, incrementedCtrId, condId];
}

/** The words of each lane of an integer constant, as unsigned numbers. Null constants do not count. */
function lanesOf(module: Module, id: Id): bigint[] | undefined {
  const constant = module.definition(id);
  if (!constant || constant.block || componentOpcodeOf(module, constant.typeId) !== Op.TypeInt) return undefined;
  const isVector = constant.opcode === Op.ConstantComposite || constant.opcode === Op.SpecConstantComposite;
  const lanes: bigint[] = [];
  for (const laneId of isVector ? constant.operands : [id]) {
    const lane = module.definition(laneId);
    if (lane?.opcode !== Op.Constant) return undefined;
    lanes.push(integerOfWords(lane.operands, 64, false));
  }
  return lanes;
}

function arithmeticRefusal({ module, facts }: Context, message: Message): string | undefined {
  const { constantId, initialValId, stepValId, numIterationsId } = message;
  const ids = [constantId, initialValId, stepValId, numIterationsId];
  const [goals, starts, steps, counts] = ids.map((id) => lanesOf(module, id));
  if (!goals || !starts || !steps || !counts) return 'not-an-integer-constant';
  if (ids.some((id) => facts.isIrrelevant(id))) return 'irrelevant-constant';
  const [type, startType, stepType, countType] = ids.map((id) => module.typeOf(id));
  if (!areEqualUpToSign(module, type, startType) || !areEqualUpToSign(module, type, stepType)) return 'wrong-type';
  const [count] = counts;
  if (counts.length > 1 || widthOf(module, countType) !== 32 || count < 1 || count > MAX_ITERATIONS)
    return 'bad-iteration-count';
  const width = widthOf(module, type);
  const arrives = goals.every((goal, at) => goal === BigInt.asUintN(width, starts[at] - steps[at] * count));
  return arrives ? undefined : 'loop-misses-constant';
}

/** The predecessor, if the block has just one edge into it and could become the merge block of a loop. */
function soleEdgeInto(block: Block): Block | undefined {
  if (block.isMergeOrContinueTarget || block.isLoopHeader) return undefined;
  const [predecessor, ...others] = block.predecessors;
  if (!predecessor || others.length > 0) return undefined;
  const { idSlots, operands } = predecessor.terminator;
  return idSlots.filter((slot) => operands[slot] === block.id).length === 1 ? predecessor : undefined;
}
