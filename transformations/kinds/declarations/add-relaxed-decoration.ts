import { canInsertBefore } from '../../../spirv/availability.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { opcodesIn } from '../../../spirv/opcode-ranges.ts';
import { widthOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, placedDefinition } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

const NUMERIC = opcodesIn(
  [Op.VectorExtractDynamic, Op.VectorShuffle],
  [Op.Transpose, Op.Transpose],
  [Op.ConvertFToU, Op.FConvert],
  [Op.ConvertPtrToU, Op.SatConvertUToS],
  [Op.SNegate, Op.SMulExtended],
  [Op.ShiftRightLogical, Op.BitCount],
  [Op.AtomicLoad, Op.AtomicXor],
);

function isNumeric(opcode: Op): boolean {
  return NUMERIC.has(opcode);
}

/** Lowers the precision of an operation in a dead block. It never runs, so meaning is preserved. */
export const addRelaxedDecoration = defineTransformation({
  kind: 'add_relaxed_decoration',
  summary: 'Decorates an instruction of a dead block with RelaxedPrecision.',
  weight: 2,
  freshIds: () => [],

  check({ module, facts }, { resultId }) {
    const operation = placedDefinition(module, resultId);
    if (!operation || !isNumeric(operation.opcode)) return refuse('not-numeric');
    if (!facts.isDead(operation.block)) return refuse('block-is-live');
    if (hasDecoration(module, resultId, Decoration.RelaxedPrecision)) return refuse('already-decorated');
    if (!module.isShader) return refuse('needs-shader-capability');
    const width = widthOf(module, operation.typeId);
    return accept(undefined, width !== 0 && width !== 32 && 'not-32-bit');
  },

  apply({ edit }, _, { resultId }) {
    edit.decorate(resultId, Decoration.RelaxedPrecision);
  },

  propose(proposer) {
    const resultId = proposer.module.isShader && drawDeadOperation(proposer);
    return resultId ? { resultId } : undefined;
  },
});

function drawDeadOperation({ module, sites, supply, enable, declare }: Proposer): Id {
  const block = sites.deadBlock() ?? (enable('add_dead_block') && sites.deadBlock());
  if (!block) return 0;
  const operation = sites.instructionIn(
    block,
    ({ opcode, id }) => id && isNumeric(opcode) && !hasDecoration(module, id, Decoration.RelaxedPrecision),
  );
  const anchor = sites.instructionIn(block, canInsertBefore);
  if (operation || !anchor) return operation?.id ?? 0;
  return declare('equation_instruction', {
    opcode: Op.SNegate,
    inOperandId: [supply.integer(1, true)],
    instructionToInsertBefore: descriptorOf(anchor),
  });
}
