import { Op, type StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { wordsFor } from '../../../spirv/literals.ts';
import * as types from '../../../spirv/types.ts';
import { findCompositeConstant, findScalarConstant } from '../constants.ts';
import type { Proposer } from './proposer.ts';

/** Spelling out a constant with more parts than this would bloat the variant. */
const MAX_CONSTITUENTS = 64;

/**
 * Finds a type or constant, or takes the steps that declare it. Each method answers 0 where it cannot, and
 * takes 0 for any id, so that a proposer need not test each answer: the final check refuses the message.
 */
export class Supplies {
  constructor(private readonly proposer: Proposer) {}

  boolType(): Id {
    return types.findBoolType(this.proposer.module) || this.proposer.declare('add_type_boolean', {});
  }

  intType(width = 32, isSigned = false): Id {
    return (
      types.findIntType(this.proposer.module, width, isSigned) ||
      this.proposer.declare('add_type_int', { width, isSigned })
    );
  }

  floatType(width = 32): Id {
    return types.findFloatType(this.proposer.module, width) || this.proposer.declare('add_type_float', { width });
  }

  /** A count of 1 gives the component type itself. */
  vectorType(componentTypeId: Id, componentCount: number): Id {
    if (componentCount === 1) return componentTypeId;
    return (
      types.findVectorType(this.proposer.module, componentTypeId, componentCount) ||
      this.proposer.declare('add_type_vector', { componentTypeId, componentCount })
    );
  }

  matrixType(columnTypeId: Id, columnCount: number): Id {
    return (
      this.proposer.module.findGlobal(Op.TypeMatrix, 0, [columnTypeId, columnCount]) ||
      this.proposer.declare('add_type_matrix', { columnTypeId, columnCount })
    );
  }

  /** One that a local variable can hold. */
  arrayType(elementTypeId: Id, length: number): Id {
    const sizeId = this.integer(length);
    return (
      this.findLocal(Op.TypeArray, [elementTypeId, sizeId]) ||
      this.proposer.declare('add_type_array', { elementTypeId, sizeId })
    );
  }

  /** One that a local variable can hold. */
  structType(memberTypeId: readonly Id[]): Id {
    return this.findLocal(Op.TypeStruct, memberTypeId) || this.proposer.declare('add_type_struct', { memberTypeId });
  }

  pointerType(storageClass: StorageClass, baseTypeId: Id): Id {
    return (
      types.findPointerType(this.proposer.module, storageClass, baseTypeId) ||
      this.proposer.declare('add_type_pointer', { storageClass, baseTypeId })
    );
  }

  functionType(returnTypeId: Id, argumentTypeId: readonly Id[]): Id {
    return (
      types.findFunctionType(this.proposer.module, returnTypeId, argumentTypeId) ||
      this.proposer.declare('add_type_function', { returnTypeId, argumentTypeId })
    );
  }

  bool(isTrue: boolean, isIrrelevant = false): Id {
    return this.scalar(this.boolType(), [Number(isTrue)], isIrrelevant);
  }

  /** A 32-bit integer constant. */
  integer(value: number, isSigned = false): Id {
    return this.scalar(this.intType(32, isSigned), [value >>> 0]);
  }

  /** A scalar constant from its words; for a boolean type, one word that is 0 or 1. */
  scalar(typeId: Id, word: readonly number[], isIrrelevant = false): Id {
    const { context, module } = this.proposer;
    const found = findScalarConstant(context, typeId, word, isIrrelevant);
    if (found) return found;
    return module.opcodeOf(typeId) === Op.TypeBool
      ? this.proposer.declare('add_constant_boolean', { isTrue: word[0] !== 0, isIrrelevant })
      : this.proposer.declare('add_constant_scalar', { typeId, word, isIrrelevant });
  }

  composite(typeId: Id, constituentId: readonly Id[], isIrrelevant = false): Id {
    return (
      findCompositeConstant(this.proposer.context, typeId, constituentId, isIrrelevant) ||
      this.proposer.declare('add_constant_composite', { typeId, constituentId, isIrrelevant })
    );
  }

  /** A constant of any plain type with `value` in every scalar. */
  constant(type: Id, value: number | bigint, isIrrelevant = false): Id {
    const { module } = this.proposer;
    if (module.opcodeOf(type) === Op.TypeBool) return this.bool(Boolean(value), isIrrelevant);
    if (types.isScalarType(module, type)) return this.scalar(type, wordsFor(module, type, value), isIrrelevant);
    const count = types.elementCountOf(module, type);
    if (count > MAX_CONSTITUENTS || !types.isPlainData(module, type)) return 0;
    const isStruct = module.opcodeOf(type) === Op.TypeStruct;
    const parts: Id[] = [];
    for (let at = 0; at < count; at++) {
      parts.push(
        at > 0 && !isStruct ? parts[0] : this.constant(types.elementTypeOf(module, type, at), value, isIrrelevant),
      );
    }
    return this.composite(type, parts, isIrrelevant);
  }

  zero(type: Id, isIrrelevant = false): Id {
    return this.constant(type, 0, isIrrelevant);
  }

  null(typeId: Id): Id {
    return (
      this.proposer.module.findGlobal(Op.ConstantNull, typeId, []) ||
      this.proposer.declare('add_constant_null', { typeId })
    );
  }

  undef(typeId: Id): Id {
    return (
      this.proposer.module.findGlobal(Op.Undef, typeId, []) || this.proposer.declare('add_global_undef', { typeId })
    );
  }

  private findLocal(opcode: Op, operands: readonly Id[]): Id {
    const { module } = this.proposer;
    return module.findGlobal(opcode, 0, operands, (id) => types.isLocalData(module, id));
  }
}
