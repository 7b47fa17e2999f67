import { hasDecoration } from '../../../spirv/decorations.ts';
import { Capability, Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

const FUSABLE = [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FNegate, Op.Dot, Op.VectorTimesScalar, Op.MatrixTimesVector];

function isArithmetic(opcode: Op): boolean {
  return opcode >= Op.SNegate && opcode <= Op.LogicalNot;
}

/** Forbids fusing or reassociating one operation. That only takes freedom from a compiler. */
export const addNoContractionDecoration = defineTransformation({
  kind: 'add_no_contraction_decoration',
  summary: 'Decorates an arithmetic instruction with NoContraction.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { resultId }) {
    if (!isArithmetic(module.opcodeOf(resultId))) return refuse('not-arithmetic');
    if (hasDecoration(module, resultId, Decoration.NoContraction)) return refuse('already-decorated');
    if (!module.isShader) return refuse('needs-shader-capability');
    if (module.declares(Capability.FloatControls2) || hasDecoration(module, resultId, Decoration.FPFastMathMode))
      return refuse('has-fast-math-modes');
    return accept(undefined);
  },

  apply({ edit }, _, { resultId }) {
    edit.decorate(resultId, Decoration.NoContraction);
  },

  propose({ module, sites, choose }) {
    const suits = ({ opcode, id }: Instruction): boolean =>
      isArithmetic(opcode) && !hasDecoration(module, id, Decoration.NoContraction);
    const operation = (choose.chance(0.7) && sites.withOpcode(FUSABLE, suits)) || sites.instruction(suits);
    return operation && { resultId: operation.id };
  },
});
