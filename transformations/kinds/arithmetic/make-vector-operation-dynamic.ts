import { instructionDominates } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';

const OPCODES = [Op.CompositeExtract, Op.CompositeInsert];

/** Gives an extract from, or an insert into, a vector its index as an id. Other steps can then hide the constant. */
export const makeVectorOperationDynamic = defineTransformation({
  kind: 'make_vector_operation_dynamic',
  summary: 'Turns a vector extract or insert into its dynamic form.',
  weight: 3,
  freshIds: () => [],

  check({ module, facts }, { instructionResultId, constantIndexId }) {
    const operation = placedDefinition(module, instructionResultId);
    if (!operation || !isVectorOperation(module, operation)) return refuse('not-a-vector-operation');
    const index = module.definition(constantIndexId);
    if (!index || module.opcodeOf(index.typeId) !== Op.TypeInt || !isPlainData(module, index.typeId))
      return refuse('not-an-integer');
    const isAvailable = index.block
      ? index !== operation && instructionDominates(index, operation)
      : isValueBefore(module, constantIndexId, operation);
    if (!isAvailable) return refuse('operand-not-available');
    const isSame = integerValueOf(module, constantIndexId) === BigInt(laneOf(operation));
    return accept(operation, (!isSame || facts.isIrrelevant(constantIndexId)) && 'index-may-differ');
  },

  apply({ edit }, operation, { constantIndexId }) {
    const [first, second] = operation.operands;
    if (operation.opcode === Op.CompositeExtract)
      edit.rewrite(operation, Op.VectorExtractDynamic, [first, constantIndexId]);
    else edit.rewrite(operation, Op.VectorInsertDynamic, [second, first, constantIndexId]);
  },

  propose({ module, sites, supply, choose, enable }) {
    const draw = (): Instruction | undefined => sites.withOpcode(OPCODES, (at) => isVectorOperation(module, at));
    const operation = draw() ?? (enable('composite_insert') && draw());
    if (!operation) return undefined;
    const constantIndexId = supply.integer(laneOf(operation), module.isShader && choose.chance());
    return { instructionResultId: operation.id, constantIndexId };
  },
});

function isVectorOperation(module: Module, { opcode, operands }: Instruction): boolean {
  return (
    OPCODES.includes(opcode) && module.opcodeOf(module.typeOf(operands[OPCODES.indexOf(opcode)])) === Op.TypeVector
  );
}

function laneOf({ operands }: Instruction): number {
  return operands[operands.length - 1];
}
