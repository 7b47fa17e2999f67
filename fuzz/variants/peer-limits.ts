// Sound steps that spirv-fuzz would get wrong, or never finish. `--portable` does without them.

import type { Step } from '../../proto/sequence.ts';
import { applyStep, checkEntry } from '../../replay/replayer.ts';
import { MarkWriter } from '../../spirv/debug/write-marks.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id } from '../../spirv/instruction.ts';
import { times } from '../../spirv/lists.ts';
import type { Context } from '../../transformations/engine/context.ts';

const MAX_VISITS = 50_000;

export function defeatsPeer(context: Context, step: Step): boolean {
  const { module } = context;
  const walked = module.block(blockThatGetsNewEnding(step))?.fn;
  return (
    replacesDynamicIndex(step) ||
    (walked !== undefined && visitsOfPeerWalk(walked) > MAX_VISITS) ||
    (module.debugInfo !== undefined && upsetsMarks(context, step))
  );
}

/** Where spirv-fuzz has made a vector operation dynamic, it still takes the index for a literal and never renames it. */
function replacesDynamicIndex({ message }: Step): boolean {
  if (!('idUseDescriptor' in message)) return false;
  const { enclosingInstruction, inOperandIndex } = message.idUseDescriptor;
  const opcode = enclosingInstruction.targetInstructionOpcode;
  return (
    (opcode === Op.VectorExtractDynamic && inOperandIndex === 1) ||
    (opcode === Op.VectorInsertDynamic && inOperandIndex === 2)
  );
}

function blockThatGetsNewEnding(step: Step): Id {
  if (step.kind === 'add_dead_break' || step.kind === 'add_dead_continue')
    return (step as Step<'add_dead_break' | 'add_dead_continue'>).message.fromBlock;
  return step.kind === 'replace_branch_from_dead_block_with_exit'
    ? (step as Step<'replace_branch_from_dead_block_with_exit'>).message.blockId
    : 0;
}

/**
 * To check a new terminator, spirv-fuzz walks the function breadth first, but queues a block once for each way there
 * that it finds before the block's turn. A row of N selections then takes 2^N visits.
 */
function visitsOfPeerWalk({ module, blocks, entry }: SpirvFunction): number {
  const ways = times(blocks.length, () => 0);
  const isDone = times(blocks.length, () => false);
  const queue = [entry];
  let visits = 0;
  ways[0] = 1;
  for (const { index, terminator } of queue) {
    isDone[index] = true;
    visits += ways[index];
    for (const slot of terminator.idSlots) {
      const next = module.block(terminator.operands[slot]);
      if (!next || isDone[next.index]) continue;
      if (ways[next.index] === 0) queue.push(next);
      ways[next.index] += ways[index];
    }
  }
  return visits;
}

/** Whether spirv-fuzz would go on to misplace a debug mark, or to take a line for the instruction that has its id. */
function upsetsMarks(context: Context, step: Step): boolean {
  const { module } = context;
  const { refusal, plan } = checkEntry(context, step);
  if (refusal !== undefined) return false;
  return module.journal.trial(() => {
    applyStep(context, step, plan);
    let sharesId = false;
    module.forEachInstruction(({ id }) => {
      sharesId ||= id !== 0 && module.debugInfo?.isLineId(id) === true;
    });
    return sharesId || new MarkWriter(module).writeAll().hasRepaired;
  });
}
