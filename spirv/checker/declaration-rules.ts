// Entry points, debug names, types and constants.
import { interfaceOf } from '../call-graph.ts';
import { Op } from '../enums.generated.ts';
import type { Id } from '../instruction.ts';
import type { Module } from '../module.ts';
import { isTypeDeclaration } from '../opcodes.ts';
import { isScalarType, widthOf } from '../types.ts';
import { checkConstituents } from './composite-rules.ts';
import {
  ANY,
  BOOL,
  type CheckedInstruction,
  type Complaint,
  FLOATS,
  INT,
  isExtensionType,
  type Rule,
  type RuleTable,
  signature,
  VECTOR,
} from './rule.ts';

function checkEntryPoint({ module, instruction, operands }: CheckedInstruction): Complaint {
  const fn = module.function(operands[1]);
  if (!fn) return `%${operands[1]} is not a function`;
  if (module.opcodeOf(fn.returnType) !== Op.TypeVoid) return `%${fn.id} must return void`;
  if (fn.calls.length > 0) return `%${fn.id} is also called`;
  const stray = interfaceOf(instruction).find((id) => module.opcodeOf(id) !== Op.Variable);
  return stray === undefined ? undefined : `%${stray} is not a variable`;
}

function checkExecutionMode({ module, operands }: CheckedInstruction): Complaint {
  const isEntryPoint = module
    .usersOf(operands[0])
    .some(
      (user) =>
        (user.opcode === Op.EntryPoint && user.operands[1] === operands[0]) ||
        user.opcode === Op.ConditionalEntryPointINTEL,
    );
  return isEntryPoint ? undefined : `%${operands[0]} is not an entry point`;
}

function checkMember({ module, operands: [id, member] }: CheckedInstruction): Complaint {
  const struct = module.definition(id);
  const exists = struct?.opcode === Op.TypeStruct && member < struct.operands.length;
  return exists ? undefined : `%${id} is not a struct with a member ${member}`;
}

function isElementType(module: Module, id: Id): boolean {
  const opcode = module.opcodeOf(id);
  return isTypeDeclaration(opcode) && opcode !== Op.TypeVoid;
}

function checkElements(module: Module, ids: readonly Id[]): Complaint {
  const stray = ids.find((id) => !isElementType(module, id));
  return stray === undefined ? undefined : `%${stray} is not a type of values`;
}

function checkIsType(module: Module, id: Id): Complaint {
  return isTypeDeclaration(module.opcodeOf(id)) ? undefined : `%${id} is not a type`;
}

function checkArray(checked: CheckedInstruction): Complaint {
  const { module, operands } = checked;
  const length = module.definition(operands[1]);
  if (!length || !INT.holds(length.typeId, checked)) return `its length %${operands[1]} must be an integer constant`;
  const isZero = length.opcode === Op.ConstantNull || (length.opcode === Op.Constant && !length.operands.some(Boolean));
  return isZero ? 'its length is 0' : checkElements(module, [operands[0]]);
}

function checkVector({ module, operands: [component, count] }: CheckedInstruction): Complaint {
  if (
    !isScalarType(module, component) &&
    module.opcodeOf(component) !== Op.TypePointer &&
    !isExtensionType(module, component)
  ) {
    return `%${component} is not a scalar type`;
  }
  return count > 0 ? undefined : 'it has no components';
}

function checkMatrix(checked: CheckedInstruction): Complaint {
  const [column, count] = checked.operands;
  if (!VECTOR.holds(column, checked) || !FLOATS.holds(column, checked)) return `%${column} is not a float vector type`;
  return count >= 2 && count <= 4 ? undefined : 'it must have 2, 3 or 4 columns';
}

/** Types other than aggregates and pointers are declared once. */
function unique(rule?: Rule): Rule {
  return (checked) => {
    const { module, instruction } = checked;
    const twin = module.findGlobal(instruction.opcode, 0, instruction.operands, (id) => id !== instruction.id);
    if (twin !== 0 && !module.hasExtension('SPV_VALIDATOR_ignore_type_decl_unique')) return `%${twin} is the same type`;
    return rule?.(checked);
  };
}

function checkNumber({ module, type, operands }: CheckedInstruction): Complaint {
  const width = isScalarType(module, type) ? widthOf(module, type) : 0;
  if (width === 0) return 'its result must be an integer or float scalar';
  return operands.length === Math.ceil(width / 32) ? undefined : `its value does not take ${width} bits`;
}

function checkComposite(checked: CheckedInstruction): Complaint {
  const { module, operands } = checked;
  // Long composites go on in instructions of an extension.
  if (checked.instruction.next && checked.instruction.next.id === 0) return undefined;
  const stray = operands.find((id) => module.opcodeOf(id) === Op.Variable);
  return stray === undefined || !module.isShader ? checkConstituents(checked) : `%${stray} is not a constant`;
}

export const DECLARATION_RULES: RuleTable = [
  [[Op.EntryPoint], checkEntryPoint],
  [[Op.ExecutionMode, Op.ExecutionModeId], checkExecutionMode],
  [[Op.MemberName, Op.MemberDecorate], checkMember],
  [
    [Op.Line],
    ({ module, operands: [file] }) => (module.opcodeOf(file) === Op.String ? undefined : `%${file} is not an OpString`),
  ],
  [[Op.TypeVoid, Op.TypeBool, Op.TypeFloat, Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage], unique()],
  [[Op.TypeInt], unique(({ operands }) => (operands[1] > 1 ? 'its signedness must be 0 or 1' : undefined))],
  [[Op.TypeVector], unique(checkVector)],
  [[Op.TypeMatrix], unique(checkMatrix)],
  [[Op.TypeArray], checkArray],
  [[Op.TypeRuntimeArray, Op.TypeStruct], ({ module, operands }) => checkElements(module, operands)],
  [[Op.TypePointer], ({ module, operands }) => checkIsType(module, operands[1])],
  [
    [Op.TypeForwardPointer],
    ({ module, operands: [id] }) =>
      module.opcodeOf(id) === Op.TypePointer || isExtensionType(module, id)
        ? undefined
        : `%${id} is not a pointer type`,
  ],
  [
    [Op.TypeFunction],
    unique(({ module, operands }) => checkIsType(module, operands[0]) ?? checkElements(module, operands.slice(1))),
  ],
  [[Op.ConstantTrue, Op.ConstantFalse, Op.SpecConstantTrue, Op.SpecConstantFalse], signature(BOOL, ANY)],
  [[Op.Constant, Op.SpecConstant], checkNumber],
  [[Op.ConstantComposite, Op.SpecConstantComposite], checkComposite],
];
