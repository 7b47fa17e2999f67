import { SynonymType } from '../../../proto/messages.generated.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { findIntType, widthOf } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, placedDefinition } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { drawSynonymSite, useSynonym } from '../../shared/values/use-synonyms.ts';
import { Expansion } from './expansion.ts';

const OPCODES = [Op.BitwiseOr, Op.BitwiseXor, Op.BitwiseAnd, Op.Not];
/** A step adds over a hundred instructions, so a variant gets at most one, and only with room to spare. */
const WANTED_ROOM = 600;

/** Computes a bitwise operation again, one bit at a time, which makes a synonym of its result. */
export const addBitInstructionSynonym = defineTransformation({
  kind: 'add_bit_instruction_synonym',
  summary: 'Repeats a bitwise operation one bit at a time.',
  weight: 0.1,
  freshIds: ({ freshIds }) => freshIds,

  check(context, { instructionResultId, freshIds }) {
    const { module } = context;
    const instruction = placedDefinition(module, instructionResultId);
    if (!instruction || !isScalarBitwise(module, instruction)) return refuse('not-a-scalar-bitwise-operation');
    if (!module.isShader && !module.declares(Capability.BitInstructions)) return refuse('no-bit-field-instructions');
    const { opcode, typeId, operands } = instruction;
    const unsigned = findIntType(module, 32, false);
    const offsets = times(widthOf(module, typeId), (bit) => findScalarConstant(context, unsigned, [bit]));
    if (offsets.includes(0)) return refuse('constant-not-declared');
    const one = offsets[1];
    const code = new Expansion(module, freshIds);
    offsets
      .map((offset) =>
        code.op(opcode, typeId, ...operands.map((id) => code.op(Op.BitFieldUExtract, typeId, id, offset, one))),
      )
      .reduce((low, bit, at) => code.op(Op.BitFieldInsert, typeId, low, bit, offsets[at], one));
    const refusal = code.idRefusal();
    if (refusal !== undefined) return refuse(refusal);
    return accept({ instruction, code }, offsets.length !== 32 && 'vulkan-wants-32-bit-fields');
  },

  apply(context, { instruction, code }) {
    const { module, facts } = context;
    code.insertBefore(context, instruction);
    if (facts.isIrrelevant(instruction.id)) return;
    // Each use of an irrelevant operand may be replaced on its own.
    const isCertain =
      !isDecorated(module, instruction.id) && !instruction.operands.some((id) => facts.isIrrelevant(id));
    facts.synonyms.add(datum(code.lastId), datum(instruction.id), isCertain);
  },

  propose(proposer) {
    const { module, sites, supply, room, fresh } = proposer;
    if (room() < WANTED_ROOM || !module.isShader || module.withOpcode(Op.BitFieldInsert).length >= 31) return undefined;
    const instruction =
      sites.withOpcode(OPCODES, (at) => isScalarBitwise(module, at) && widthOf(module, at.typeId) === 32) ??
      module.definition(makeBitwise(proposer));
    if (!instruction) return undefined;
    for (let bit = 0; bit < 32; bit++) supply.integer(bit);
    return { instructionResultId: instruction.id, freshIds: times(32 * (instruction.operands.length + 2) - 1, fresh) };
  },

  followUp: (proposer, { freshIds }) => useSynonym(proposer, freshIds[freshIds.length - 1]),
});

function isScalarBitwise(module: Module, { opcode, typeId, operands }: Instruction): boolean {
  return (
    OPCODES.includes(opcode) &&
    module.opcodeOf(typeId) === Op.TypeInt &&
    operands.every((id) => module.typeOf(id) === typeId)
  );
}

function makeBitwise(proposer: Proposer): Id {
  const { module, supply, take, fresh } = proposer;
  const site = drawSynonymSite(
    proposer,
    (type) => module.opcodeOf(type) === Op.TypeInt && widthOf(module, type) === 32,
    false,
  );
  if (!site) return 0;
  supply.zero(site.type);
  const synonymFreshId = fresh();
  take('add_synonym', {
    resultId: site.id,
    synonymType: SynonymType.BITWISE_XOR,
    synonymFreshId,
    insertBefore: descriptorOf(site.anchor),
  });
  return synonymFreshId;
}
