import { statement, value, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { declareVariable, suitsVariable } from '../../shared/pointers/variables.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { findIndex, supplyIndex } from './chains.ts';
import { findPointerTypes } from './elements.ts';

const OPERATIONS = [Op.CompositeExtract, Op.CompositeInsert, Op.VectorExtractDynamic, Op.VectorInsertDynamic];

/**
 * Does an extraction or an insertion in memory: the composite is stored in a new variable,
 * and the element is loaded from there, or stored there before the whole is loaded back.
 */
export const spillComposite = defineTransformation({
  kind: 'spill_composite',
  summary: 'Extracts or inserts an element by way of a new variable.',
  weight: 5,
  freshIds: ({ variableFreshId, chainFreshId }) => [variableFreshId, chainFreshId],

  check(context, { instructionId, variableFreshId, chainFreshId }) {
    const { module } = context;
    if (!module.areFresh([variableFreshId, chainFreshId])) return refuse('id-in-use');
    const operation = placedDefinition(module, instructionId);
    const parts = operation && partsOf(module, operation);
    if (!operation || !parts) return refuse('not-an-element-operation');
    const types = findPointerTypes(module, StorageClass.Function, parts.types);
    if (!types) return refuse('no-pointer-type');
    const indexes = parts.dynamicIndex ? [parts.dynamicIndex] : parts.path.map((index) => findIndex(context, index));
    return indexes.includes(0) ? refuse('no-index-constant') : accept({ operation, parts, types, indexes });
  },

  apply(context, { operation, parts, types, indexes }, { variableFreshId, chainFreshId }) {
    const { edit } = context;
    declareVariable(context, variable(types[0], variableFreshId, StorageClass.Function), operation.fn);
    edit.insertBefore(operation, statement(Op.Store, variableFreshId, parts.composite));
    edit.insertBefore(operation, value(Op.AccessChain, types[1], chainFreshId, variableFreshId, ...indexes));
    if (parts.inserted) edit.insertBefore(operation, statement(Op.Store, chainFreshId, parts.inserted));
    edit.rewrite(operation, Op.Load, [parts.inserted ? variableFreshId : chainFreshId]);
  },

  propose(proposer) {
    const { module, supply, fresh } = proposer;
    const operation = drawOrMake(proposer, OPERATIONS, (at) => partsOf(module, at), ['widen_memory_access']);
    const parts = operation && partsOf(module, operation);
    if (!operation || !parts) return undefined;
    for (const type of parts.types) supply.pointerType(StorageClass.Function, type);
    for (const index of parts.path) supplyIndex(proposer, index);
    return { instructionId: operation.id, variableFreshId: fresh(), chainFreshId: fresh() };
  },
});

interface Parts {
  readonly composite: Id;
  /** 0 for an extraction. */
  readonly inserted: Id;
  /** Either this, or else 0 and a path of literals. */
  readonly dynamicIndex: Id;
  readonly path: readonly number[];
  /** Those of the composite and of the element. */
  readonly types: readonly Id[];
}

function partsOf(module: Module, { opcode, operands, typeId, id }: Instruction): Parts | undefined {
  if (!OPERATIONS.includes(opcode)) return undefined;
  const inserts = opcode === Op.CompositeInsert || opcode === Op.VectorInsertDynamic;
  const isDynamic = opcode === Op.VectorExtractDynamic || opcode === Op.VectorInsertDynamic;
  const composite = operands[opcode === Op.CompositeInsert ? 1 : 0];
  const inserted = inserts ? operands[isDynamic ? 1 : 0] : 0;
  const indexes = operands.slice(inserts ? 2 : 1);
  const types = [module.typeOf(composite), inserts ? module.typeOf(inserted) : typeId];
  if (!suitsVariable(module, types[0]) || !hasOnlyRelaxedPrecision(module, id)) return undefined;
  // An access chain may not have a negative constant as its index, even in code that never runs.
  if (isDynamic && (integerValueOf(module, indexes[0]) ?? 0n) < 0n) return undefined;
  return { composite, inserted, dynamicIndex: isDynamic ? indexes[0] : 0, path: isDynamic ? [] : indexes, types };
}
