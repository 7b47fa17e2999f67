// Smaller bodies for a function that a message spells out.

import type { Instruction, TransformationAddFunction } from '../../../../proto/messages.generated.ts';
import { Op } from '../../../../spirv/enums.generated.ts';
import type { Id } from '../../../../spirv/instruction.ts';
import { isBranch, isMerge, isTerminator } from '../../../../spirv/opcodes.ts';
import { idOperand, isIdOperand } from '../../../shared/values/message-operands.ts';

type Body = readonly Instruction[];

function idsUsedBy({ inputOperand }: Instruction): Id[] {
  return inputOperand.filter(isIdOperand).map(({ operandData }) => operandData[0]);
}

function withIds(model: Partial<Instruction>, opcode: Op, ids: readonly Id[]): Instruction {
  const inputOperand = ids.map(idOperand);
  return { resultTypeId: 0, resultId: 0, ...model, opcode, inputOperand };
}

/** Whether the function's shape would survive without it. */
function isOptional({ opcode }: Instruction): boolean {
  const isFrame = (opcode >= Op.Function && opcode <= Op.FunctionEnd) || opcode === Op.Label;
  return !isFrame && !isMerge(opcode) && !isTerminator(opcode);
}

/** Boldest first: no body, a construct less, no unused results, and an instruction less. */
export function* simplerFunctions(message: TransformationAddFunction): Iterable<TransformationAddFunction> {
  const seen = new Set([JSON.stringify(message.instruction)]);
  for (const instruction of simplerBodies(message.instruction, message.killUnreachableReturnValueId)) {
    const key = JSON.stringify(instruction);
    if (instruction.length >= message.instruction.length || seen.has(key)) continue;
    seen.add(key);
    const defined = new Set(instruction.map(({ resultId }) => resultId));
    yield {
      ...message,
      instruction,
      loopLimiterInfo: message.loopLimiterInfo.filter(({ loopHeaderId }) => defined.has(loopHeaderId)),
      accessChainClampingInfo: message.accessChainClampingInfo.filter(({ accessChainId }) =>
        defined.has(accessChainId),
      ),
    };
  }
}

function* simplerBodies(body: Body, anyResult: Id): Iterable<Body> {
  const entry = body.findIndex(({ opcode }) => opcode === Op.Label);
  if (entry < 0) return;
  const parameter = body.slice(1, entry).find(({ resultTypeId }) => resultTypeId === body[0].resultTypeId);
  const result = parameter?.resultId ?? anyResult;
  const leave = result ? withIds({}, Op.ReturnValue, [result]) : withIds({}, Op.Return, []);
  yield [...body.slice(0, entry + 1), leave, ...body.slice(-1)];
  const settle = (edited: Body): Body => withoutOrphans(body, withoutUnreachableBlocks(edited), leave);
  for (const [at, instruction] of body.entries()) {
    if (!isMerge(instruction.opcode)) continue;
    yield settle(body.toSpliced(at, 2, leave));
    yield settle(body.toSpliced(at, 2, withIds({}, Op.Branch, idsUsedBy(instruction).slice(0, 1))));
  }
  yield withoutUnusedResults(body);
  for (let at = body.length - 1; at > entry; at--) if (isOptional(body[at])) yield settle(body.toSpliced(at, 1));
}

function withoutUnreachableBlocks(body: Body): Body {
  const blocks = new Map<Id, Instruction[]>();
  const owners = new Map<Instruction, Id>();
  let label = 0;
  for (const instruction of body) {
    if (instruction.opcode === Op.Label) label = instruction.resultId;
    if (label === 0 || instruction.opcode === Op.FunctionEnd) continue;
    owners.set(instruction, label);
    blocks.set(label, [...(blocks.get(label) ?? []), instruction]);
  }
  const targetsOf = (block: Id, test: (opcode: Op) => boolean): Id[] =>
    (blocks.get(block) ?? []).filter(({ opcode }) => test(opcode)).flatMap(idsUsedBy);
  const reached = new Set([...blocks.keys()].slice(0, 1));
  for (const block of reached)
    for (const to of targetsOf(block, (opcode) => isBranch(opcode) || isMerge(opcode)))
      if (blocks.has(to)) reached.add(to);
  return body.flatMap((instruction) => {
    const owner = owners.get(instruction);
    if (owner === undefined) return [instruction];
    if (!reached.has(owner)) return [];
    if (instruction.opcode !== Op.Phi) return [instruction];
    const isEdge = (from: Id): boolean => reached.has(from) && targetsOf(from, isBranch).includes(owner);
    const kept = idsUsedBy(instruction).filter((_, at, ids) => isEdge(ids[at | 1]));
    return kept.length > 0 ? [withIds(instruction, Op.Phi, kept)] : [];
  });
}

/** Drops what uses a result that is gone. A return then has some other value; a branch cannot be helped. */
function withoutOrphans(original: Body, edited: Body, leave: Instruction): Body {
  const local = new Set(original.map(({ resultId }) => resultId));
  for (let body = edited; ; ) {
    const defined = new Set(body.map(({ resultId }) => resultId));
    const isOrphan = (instruction: Instruction): boolean =>
      idsUsedBy(instruction).some((id) => local.has(id) && !defined.has(id));
    const next = body.filter((instruction) => !isOptional(instruction) || !isOrphan(instruction));
    if (next.length === body.length)
      return body.map((at) => (at.opcode === Op.ReturnValue && isOrphan(at) ? leave : at));
    body = next;
  }
}

function withoutUnusedResults(original: Body): Body {
  for (let body = original; ; ) {
    const used = new Set(body.flatMap(idsUsedBy));
    const next = body.filter((at) => !isOptional(at) || at.resultId === 0 || used.has(at.resultId));
    if (next.length === body.length) return body;
    body = next;
  }
}
