// Hides constants behind uniforms, and the indexes of those uniforms behind others in turn.
import type { TransformationReplaceConstantWithUniform as Message } from '../../../proto/messages.generated.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { floatOfWords, integerOfWords } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isSigned, widthOf } from '../../../spirv/types.ts';
import { type Placed, placedDefinition, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import type { KnownUniform } from '../../engine/facts/uniforms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isFreeUse } from './replaceable-uses.ts';

/** Each level of nesting is this much less likely than the one before. */
const DECAY = 0.7;
const MAX_NESTING = 5;
const MAX_INDEX_NESTING = 3;

/** The four orderings come as less, greater, less or equal, greater or equal. */
const ORDERINGS = {
  float: [Op.FOrdLessThan, Op.FOrdGreaterThan, Op.FOrdLessThanEqual, Op.FOrdGreaterThanEqual],
  signed: [Op.SLessThan, Op.SGreaterThan, Op.SLessThanEqual, Op.SGreaterThanEqual],
  unsigned: [Op.ULessThan, Op.UGreaterThan, Op.ULessThanEqual, Op.UGreaterThanEqual],
};

/** Takes the steps that the replacement of this use needs, if a uniform holds its constant. */
function messageFor({ module, facts, supply, choose, fresh, portable }: Proposer, use: Use): Message | undefined {
  const { user, slot } = use;
  const constant = module.definition(user.operands[slot]);
  const known =
    constant?.opcode === Op.Constant && choose.pick(facts.uniforms.holding(constant.typeId, constant.operands));
  const followsMerge = user === user.block.terminator && user.block.merge !== undefined;
  if (!known || (followsMerge && portable) || !isFreeUse(module, use)) return undefined;
  supply.pointerType(StorageClass.Uniform, known.type);
  for (const index of known.descriptor.index) supply.integer(index, true);
  return {
    idUseDescriptor: useDescriptorOf(user, slot),
    uniformDescriptor: known.descriptor,
    freshIdForAccessChain: fresh(),
    freshIdForLoad: fresh(),
    mayPrecedeMerge: followsMerge,
  };
}

export function drawObfuscation(proposer: Proposer): Message | undefined {
  const { facts, choose, enable } = proposer;
  if (facts.uniforms.all.length === 0) return undefined;
  const use =
    (choose.chance(0.4) ? compareUniforms(proposer) : undefined) ??
    drawUseOfKnownValue(proposer) ??
    compareUniforms(proposer) ??
    (enable('add_dead_block') && compareUniforms(proposer));
  return use && messageFor(proposer, use);
}

/** Goes on to the other constants that an instruction uses, and to the indexes that each replacement brings. */
export function obfuscateOperands(proposer: Proposer, user: Instruction, nesting = 0): void {
  const { module, choose, take } = proposer;
  for (const slot of user.idSlots) {
    if (nesting >= MAX_NESTING || !choose.chance(DECAY ** (nesting + 1))) continue;
    const message = messageFor(proposer, { user: user as Placed, slot });
    if (message && take('replace_constant_with_uniform', message))
      obfuscateOperands(proposer, module.definition(message.freshIdForAccessChain) as Instruction, nesting + 1);
  }
}

/** Replaces one use of a constant if a uniform holds it, and may go on with the last index of that uniform. */
export function readFromUniform(proposer: Proposer, use: Use, nesting = 0): void {
  const message = messageFor(proposer, use);
  if (!message || !proposer.take('replace_constant_with_uniform', message)) return;
  const chain = placedDefinition(proposer.module, message.freshIdForAccessChain) as Placed;
  if (nesting < MAX_INDEX_NESTING && proposer.choose.chance())
    readFromUniform(proposer, { user: chain, slot: chain.operands.length - 1 }, nesting + 1);
}

function drawUseOfKnownValue({ module, facts, sites, choose }: Proposer): Use | undefined {
  let use: Use | undefined;
  choose.find(
    facts.uniforms.all,
    ({ type, words }) =>
      module.findGlobal(Op.Constant, type, words, (id) => {
        use = sites.useOf(id, (candidate) => isFreeUse(module, candidate));
        return use !== undefined;
      }),
    8,
  );
  return use;
}

/** Turns a use of true or false into a comparison of two numbers that uniforms hold. Answers the use of the first. */
function compareUniforms({ module, facts, sites, supply, choose, take, fresh }: Proposer): Use | undefined {
  const truth = choose.chance();
  const flag = choose.pick(module.withOpcode(truth ? Op.ConstantTrue : Op.ConstantFalse));
  const use = flag && sites.useOf(flag.id, (candidate) => isFreeUse(module, candidate));
  if (!use) return undefined;
  const left = choose.oneOf(facts.uniforms.all);
  const right = choose.find(
    facts.uniforms.all,
    (other) => other.type === left.type && other.words[0] !== left.words[0],
  );
  if (!right || widthOf(module, left.type) < 32) return undefined;
  const isLess = numberOf(module, left) < numberOf(module, right);
  const isFloat = module.opcodeOf(left.type) === Op.TypeFloat;
  const orderings = ORDERINGS[isFloat ? 'float' : isSigned(module, left.type) ? 'signed' : 'unsigned'];
  const message = {
    idUseDescriptor: useDescriptorOf(use.user, use.slot),
    lhsId: supply.scalar(left.type, left.words),
    rhsId: supply.scalar(right.type, right.words),
    opcode: orderings[Number(isLess !== truth) + 2 * choose.below(2)],
    freshIdForBinaryOperation: fresh(),
  };
  if (!take('replace_boolean_constant_with_constant_binary', message)) return undefined;
  return { user: placedDefinition(module, message.freshIdForBinaryOperation) as Placed, slot: 0 };
}

function numberOf(module: Module, { type, words }: KnownUniform): number | bigint {
  const width = widthOf(module, type);
  return module.opcodeOf(type) === Op.TypeFloat
    ? floatOfWords(words, width)
    : integerOfWords(words, width, isSigned(module, type));
}
