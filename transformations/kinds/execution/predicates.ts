// Tests of observed values, as the steps that build guards from them see them.
import { isAvailableBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

/** The answer of a predicate that is available before `anchor`, or undefined if `id` is none. */
export function answerBefore(context: Context, id: Id, anchor: Instruction): boolean | undefined {
  const { module, facts } = context;
  if (!facts.observations.predicates.has(id) || facts.isIrrelevant(id) || !isAvailableBefore(module, id, anchor))
    return undefined;
  return [true, false].find((answer) => facts.synonyms.areCertainlyEqual(id, findBoolConstant(context, answer)));
}

/** A predicate, and a block that `suits` at whose end it is available. */
export function drawPredicate(
  proposer: Proposer,
  suits: (block: Block) => unknown,
): { predicate: Placed; block: Block } | undefined {
  const { module, facts, choose, sites, enable } = proposer;
  const id = choose.pick(facts.observations.predicates.ids) ?? enable('add_observed_predicate')?.freshId;
  const predicate = placedDefinition(module, id ?? 0);
  if (!predicate) return undefined;
  const fits = (block: Block): unknown => predicate.block.dominates(block) && suits(block);
  const block = sites.block(fits) ?? [predicate.block].find(fits);
  return block && { predicate, block };
}
