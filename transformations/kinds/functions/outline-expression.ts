import { statement, value } from '../../../spirv/build.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { FIRST_EXTENSION_OPCODE } from '../../../spirv/opcodes.ts';
import { HANDLE_TYPES } from '../../../spirv/placement.ts';
import { isPlainData, isPointerType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { INLINING_HINTS } from '../../shared/calls/function-control.ts';
import { functionTypeFor } from '../../shared/calls/signature.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';
import { decorateParameter, handOverDecorations } from '../../shared/values/value-decorations.ts';
import { isLegalArgument } from './arguments.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

interface Expression {
  /** In an order in which they can run, the root last. */
  readonly instructions: readonly Instruction[];
  readonly inputs: readonly Instruction[];
}

const GREATEST_DEPTH = 8;
const MOST_INPUTS = 32;

/**
 * Moves one instruction into a new function, with the pure instructions of its block that only it uses, down to some
 * depth. The call takes its place and its id, so this also works in loop headers and continue constructs.
 *
 * Meaning is preserved: the instruction runs at the same moment on the same values, and the rest only runs later.
 */
export const outlineExpression = defineTransformation({
  kind: 'outline_expression',
  summary: 'Moves one instruction or expression into a new function.',
  weight: 5,
  freshIds: idsIn,

  check(context, message) {
    const root = locate(context.module, message.root);
    if (!root) return refuse('no-such-instruction');
    if (!INLINING_HINTS.includes(message.functionControl)) return refuse('wrong-control');
    const verdict = checkExpression(context, root, message.depth);
    const refusal = verdict.refusal ?? idRefusal(context, message, idsFor(verdict.plan));
    return refusal ? refuse(refusal) : verdict;
  },

  apply(context, { instructions, inputs }, message) {
    const { edit, facts } = context;
    const ids = new FreshIds(context, message);
    const root = instructions.at(-1) as Placed;
    const [functionId, label, ownId] = [ids.spare(), ids.spare(), ids.spare()];
    const returnType = root.typeId || ids.global(Op.TypeVoid, 0);
    const type = functionTypeFor(
      edit,
      returnType,
      inputs.map(({ typeId }) => typeId),
      ids.spare,
    );
    const fn = edit.insertFunction(value(Op.Function, returnType, functionId, message.functionControl, type));
    const passed = new Map<Id, Id>();
    for (const input of inputs) {
      const { id } = edit.insert(fn.header, value(Op.FunctionParameter, input.typeId, ids.spare()));
      decorateParameter(edit, input, id);
      passed.set(input.id, id);
    }
    const block = edit.appendBlock(fn, label);
    if (facts.isDead(root.block)) facts.markDead(block);
    const next = root.next as Instruction;
    for (const instruction of instructions) {
      edit.move(block.body, instruction);
      edit.renameOperands(instruction, (id) => passed.get(id) ?? id);
    }
    const { id } = root;
    if (id !== 0) {
      handOverDecorations(edit, id, ownId);
      edit.setId(root, ownId);
    }
    edit.append(block, id === 0 ? statement(Op.Return) : statement(Op.ReturnValue, ownId));
    edit.insertBefore(next, value(Op.FunctionCall, returnType, id || ownId, functionId, ...passed.keys()));
  },

  propose(proposer) {
    const { context, sites, choose } = proposer;
    const depth = choose.below(4);
    let expression: Expression | undefined;
    const suits = (at: Placed): unknown => {
      expression = checkExpression(context, at, depth).plan;
      return expression?.inputs.length;
    };
    // No front end puts calls there as a rule, and inliners have to treat them apart.
    const loop = choose.chance(0.4) && sites.withOpcode([Op.LoopMerge])?.block;
    const special = loop && (choose.chance() ? loop : loop.continueTarget);
    const root = (special && sites.instructionIn(special, suits)) || sites.instruction(suits);
    if (!root || !expression) return undefined;
    const functionControl = choose.chance() ? 0 : choose.oneOf(INLINING_HINTS);
    return { root: descriptorOf(root), depth, functionControl, spareId: times(idsFor(expression), proposer.fresh) };
  },

  followUp({ module, recommend }, { spareId }) {
    recommend(
      ['add_dead_block', 'return_through_memory', 'pass_value_by_pointer'],
      module.function(spareId[0])?.entry.id,
    );
  },
});

function idsFor({ inputs }: Expression): number {
  return inputs.length + 5;
}

function checkExpression(context: Context, root: Placed, depth: number): Verdict<Expression> {
  const { module } = context;
  if (!canBeRoot(module, root)) return refuse('cannot-be-outlined');
  const instructions: Instruction[] = [];
  const inputs = new Set<Instruction>();
  const gather = (user: Instruction, levelsLeft: number): void => {
    for (const slot of user.idSlots) {
      const operand = module.definition(user.operands[slot]);
      if (!operand?.fn || operand.opcode === Op.Function || instructions.includes(operand)) continue;
      const mustMove = !canEnter(context, operand) && levelsLeft > -GREATEST_DEPTH;
      if ((levelsLeft > 0 || mustMove) && canMoveAlong(module, operand, user)) gather(operand, levelsLeft - 1);
      else inputs.add(operand);
    }
    instructions.push(user);
  };
  gather(root, Math.min(depth, GREATEST_DEPTH));
  const canBePassed = inputs.size <= MOST_INPUTS && [...inputs].every((input) => canEnter(context, input));
  return canBePassed ? accept({ instructions, inputs: [...inputs] }) : refuse('input-cannot-be-passed');
}

function canBeRoot(module: Module, root: Instruction): boolean {
  const { opcode, typeId, id } = root;
  if (id === 0)
    return opcode === Op.Store || opcode === Op.CopyMemory || opcode === Op.ImageWrite || opcode === Op.AtomicStore;
  if (opcode === Op.Phi || opcode >= FIRST_EXTENSION_OPCODE || module.hasUnknownOpcodes) return false;
  return isPlainData(module, typeId);
}

function canMoveAlong(module: Module, operand: Instruction, user: Instruction): boolean {
  const { opcode, block, id } = operand;
  return (
    block === user.block &&
    opcode !== Op.Phi &&
    opcode !== Op.Variable &&
    opcode !== Op.FunctionCall &&
    (effectsOf(module, operand) & ~Effect.Partial) === 0 &&
    module.usersOf(id).every((other) => other === user || !other.block)
  );
}

function canEnter(context: Context, input: Instruction): boolean {
  const { module } = context;
  if (isPointerType(module, input.typeId)) return isMemoryObject(input) && isLegalArgument(context, input);
  const isHandle = HANDLE_TYPES.includes(module.opcodeOf(input.typeId)) && input.opcode !== Op.SampledImage;
  return isHandle || isPlainData(module, input.typeId);
}
