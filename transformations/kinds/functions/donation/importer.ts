import { Op, StorageClass } from '../../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../../spirv/instruction.ts';
import type { Module } from '../../../../spirv/module.ts';
import { containsType, elementCountOf, isPlainData, isScalarType, pointeeOf } from '../../../../spirv/types.ts';
import type { Proposer } from '../../../engine/generation/proposer.ts';

const LONGEST_ARRAY = 32;
/** The length that an array gets if its own is unknown or too great. */
const STAND_IN_LENGTH = 4;

/**
 * Gives a donor's types, constants and variables their counterparts in the variant; 0 where there can be none.
 * Whatever ties code to a pipeline is left behind: layouts go, and all memory becomes Function or Private.
 */
export class Importer {
  private readonly counterparts = new Map<Id, Id>();

  constructor(
    private readonly proposer: Proposer,
    private readonly donor: Module,
  ) {}

  /** For a type, a constant or a global variable. */
  global(id: Id): Id {
    let counterpart = this.counterparts.get(id);
    if (counterpart === undefined) {
      // A physical pointer type may lead back to itself.
      this.counterparts.set(id, 0);
      const definition = this.donor.definition(id);
      counterpart = !definition ? 0 : definition.typeId === 0 ? this.type(definition) : this.value(definition);
      this.counterparts.set(id, counterpart);
    }
    return counterpart;
  }

  /** For the type of a value other than a pointer. An array that changed its length can only stay in memory. */
  valueType(type: Id): Id {
    const isBarred = (part: Instruction): boolean => part.opcode === Op.TypePointer || this.isResized(part);
    return containsType(this.donor, type, isBarred) ? 0 : this.global(type);
  }

  /** Some constant of one of the variant's types. */
  anyConstant(type: Id): Id {
    const { module, supply, choose } = this.proposer;
    return isScalarType(module, type) ? supply.constant(type, choose.below(2)) : supply.null(type);
  }

  private isResized({ opcode, id }: Instruction): boolean {
    const length = elementCountOf(this.donor, id);
    return opcode === Op.TypeRuntimeArray || (opcode === Op.TypeArray && (length === 0 || length > LONGEST_ARRAY));
  }

  private type(definition: Instruction): Id {
    const { module, supply } = this.proposer;
    const { opcode, operands, id } = definition;
    const plain = (type: Id): Id => (isPlainData(module, type) ? type : 0);
    const part = (type: Id): Id => (this.donor.opcodeOf(type) === Op.TypePointer ? 0 : this.global(type));
    const from = (type: Id, build: (part: Id) => Id): Id => part(type) && build(part(type));
    switch (opcode) {
      case Op.TypeVoid:
        return module.findGlobal(Op.TypeVoid, 0, []);
      case Op.TypeBool:
        return supply.boolType();
      case Op.TypeInt:
        return plain(supply.intType(operands[0], module.isShader && operands[1] === 1));
      case Op.TypeFloat:
        return operands.length === 1 ? plain(supply.floatType(operands[0])) : 0;
      case Op.TypeVector:
        return from(operands[0], (component) => supply.vectorType(component, operands[1]));
      case Op.TypeMatrix:
        return from(operands[0], (column) => supply.matrixType(column, operands[1]));
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const length = this.isResized(definition) ? STAND_IN_LENGTH : elementCountOf(this.donor, id);
        return from(operands[0], (element) => supply.arrayType(element, length));
      }
      case Op.TypeStruct:
        return operands.length > 0 && operands.every(part) ? supply.structType(operands.map(part)) : 0;
      case Op.TypePointer: {
        const isLocal = operands[0] === StorageClass.Function;
        if (operands[0] === StorageClass.PhysicalStorageBuffer || !(isLocal || module.isShader)) return 0;
        return from(operands[1], (pointee) =>
          supply.pointerType(isLocal ? operands[0] : StorageClass.Private, pointee),
        );
      }
      default:
        return 0;
    }
  }

  private value({ opcode, typeId, operands }: Instruction): Id {
    const { module, supply, declare } = this.proposer;
    const type = opcode === Op.Variable ? this.global(typeId) : this.valueType(typeId);
    if (type === 0) return 0;
    switch (opcode) {
      case Op.Variable:
        return declare('add_global_variable', {
          typeId: type,
          storageClass: StorageClass.Private,
          initializerId: this.anyConstant(pointeeOf(module, type)),
          valueIsIrrelevant: true,
        });
      case Op.ConstantTrue:
      case Op.ConstantFalse:
        return supply.bool(opcode === Op.ConstantTrue);
      case Op.Constant:
      case Op.SpecConstant:
        return supply.scalar(type, operands);
      case Op.ConstantComposite:
        return supply.composite(
          type,
          operands.map((constituent) => this.global(constituent)),
        );
      default:
        return this.anyConstant(type);
    }
  }
}
