// Cuts to the control-flow graph.
import type { Block } from '../../spirv/block.ts';
import { branch, statement } from '../../spirv/build.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Module } from '../../spirv/module.ts';
import { isBranch } from '../../spirv/opcodes.ts';
import type { Cut, Pass, Surgery } from './surgery.ts';

/** A cut for each block that `applies` to, both when it is listed and when it is made. */
function eachBlock(applies: (block: Block) => unknown, make: (surgery: Surgery, block: Block) => unknown): Pass {
  return (module) =>
    module.functions
      .flatMap(({ blocks }) => blocks.filter(applies))
      .map((block) => ({ subject: block.label, make: (surgery) => Boolean(applies(block)) && make(surgery, block) }));
}

export const dropUnreachableBlocks: Pass = (module) =>
  module.functions
    .flatMap((fn) => fn.blocks.filter((block) => !fn.structuralDominators.contains(block)))
    .map((block) => ({ subject: block.label, make: (surgery) => surgery.reshapeFlow(block.fn).delete(block) }));

/** A header branches straight to its merge block. */
export const dropConstructs: Pass = eachBlock(
  (block) => block.merge,
  (surgery, block) => surgery.terminate(block, branch((block.mergeBlock as Block).id)),
);

/** A block always takes one of its branches. */
export function takeArm(arm: number): Pass {
  return eachBlock(
    ({ terminator, successors }) => terminator.opcode !== Op.Branch && successors.length > arm,
    (surgery, block) =>
      surgery.terminate(block, branch(block.successors[arm].id), block.isLoopHeader ? block.merge : undefined),
  );
}

/** A loop's body runs once, with no test. */
export const unloop: Pass = eachBlock(
  (block) => block.isLoopHeader,
  (surgery, header) => {
    const merge = header.mergeBlock as Block;
    const tree = header.fn.structuralDominators;
    const latches = header.predecessors.filter((block) => tree.dominates(header, block));
    const tests = merge.predecessors.filter((block) => block.successors.length === 2 && !block.merge);
    for (const block of [header, ...tests]) {
      surgery.terminate(block, branch((block.successors.find((next) => next !== merge) ?? merge).id));
    }
    for (const latch of latches) surgery.terminate(latch, branch(merge.id));
  },
);

/** The last blocks come first, as the fewest others depend on them. */
export const returnEarly: Pass = (module) =>
  eachBlock(
    ({ terminator }) => isBranch(terminator.opcode),
    (surgery, block) => {
      const { returnType } = block.fn;
      const isVoid = module.opcodeOf(returnType) === Op.TypeVoid;
      surgery.terminate(
        block,
        isVoid ? statement(Op.Return) : statement(Op.ReturnValue, surgery.anyValueOf(returnType)),
      );
    },
  )(module).reverse();

export function dropCases(module: Module): Cut[] {
  const switches = module.functions.flatMap(({ blocks }) =>
    blocks.filter(({ terminator }) => terminator.opcode === Op.Switch),
  );
  return switches.flatMap(({ terminator: subject, fn }) => {
    const stride = module.literalWordsOf(subject.operands[0]) + 1;
    return subject.idSlots.slice(2).map((slot): Cut => {
      const pair = subject.operands.slice(slot + 1 - stride, slot + 1);
      return {
        subject,
        part: pair[0],
        make(surgery) {
          const { operands, idSlots } = subject;
          const end = idSlots
            .slice(2)
            .find((at) => pair.every((word, offset) => operands[at + 1 - stride + offset] === word));
          if (end === undefined) return false;
          surgery.reshapeFlow(fn);
          return surgery.setOperands(subject, operands.toSpliced(end + 1 - stride, stride));
        },
      };
    });
  });
}

function onlyPredecessorOf(block: Block): Block | undefined {
  const [first, second] = block.predecessors;
  if (!first || second || first === block || first.terminator.opcode !== Op.Branch) return undefined;
  const mayHoldBoth =
    !(first.merge && block.merge) && !(first.isMergeOrContinueTarget && block.isMergeOrContinueTarget);
  return mayHoldBoth ? first : undefined;
}

/** A block joins its only predecessor. */
export const joinBlocks: Pass = eachBlock(onlyPredecessorOf, (surgery, block) => {
  const head = onlyPredecessorOf(block) as Block;
  const { merge } = head;
  for (const phi of block.phis) surgery.substitute(phi, phi.operands[0]);
  surgery.remove(head.terminator);
  surgery.moveRestOfBlock(block.first, head);
  if (merge) surgery.moveBefore(head.terminator, merge);
  surgery.replaceUses(block.id, head.id);
  surgery.eraseBlock(block);
});

/** Whatever names an empty block names its successor. */
export const bypassBlocks: Pass = eachBlock(
  (block) => block.index > 0 && block.first.opcode === Op.Branch && block.successors[0] !== block,
  (surgery, block) => {
    const [next] = block.successors;
    surgery.reshapeFlow(block.fn);
    for (const phi of next.phis) {
      const at = phi.operands.indexOf(block.id);
      if (at > 0) surgery.appendOperands(phi, ...block.predecessors.flatMap(({ id }) => [phi.operands[at - 1], id]));
    }
    surgery.removePhiParent(next, block.id);
    surgery.replaceUses(block.id, next.id);
    surgery.eraseBlock(block);
  },
);
