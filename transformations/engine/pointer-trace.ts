// No variable pointer may point into a matrix. To find where one that is kept in a variable points, spirv-val 2026.4
// follows not only what is stored in the variable, but also what is stored through the pointers loaded from it. So it
// rejects `*p = matrix[1][0]`, which the specification allows. Variants do without that shape all the same.
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isAccessChain } from '../../spirv/opcodes.ts';
import { containsType, indexesIntoMatrix, isOwnClass, pointeeOf, storageClassOf } from '../../spirv/types.ts';

/** Whether it is the type of a variable that holds a logical pointer to floats. */
function holdsFloatPointer(module: Module, type: Id): boolean {
  const held = pointeeOf(module, type);
  const storageClass = storageClassOf(module, held);
  return (
    (storageClass === StorageClass.StorageBuffer || storageClass === StorageClass.Workgroup) &&
    containsType(module, pointeeOf(module, held), ({ opcode }) => opcode === Op.TypeFloat)
  );
}

export function mayTraceIntoMatrix(module: Module): boolean {
  return (
    module.withOpcode(Op.TypeMatrix).length > 0 &&
    module.withOpcode(Op.TypePointer).some(({ id }) => holdsFloatPointer(module, id))
  );
}

export function tracesIntoMatrix(module: Module): boolean {
  const traced = new Set(module.withOpcode(Op.Variable).filter(({ typeId }) => holdsFloatPointer(module, typeId)));
  for (const at of traced) {
    if (isAccessChain(at.opcode) && indexesIntoMatrix(module, at)) return true;
    for (const id of sourcesOf(module, at)) {
      const source = module.definition(id);
      if (source) traced.add(source);
    }
  }
  return false;
}

function sourcesOf(module: Module, instruction: Instruction): readonly Id[] {
  const { opcode, operands, fn } = instruction;
  switch (opcode) {
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
    case Op.PtrAccessChain:
    case Op.CopyObject:
    case Op.Load:
      return [operands[0]];
    case Op.Select:
      return operands.slice(1);
    case Op.Phi:
      return operands.filter((_, at) => at % 2 === 0);
    case Op.FunctionParameter:
      return fn?.calls.map((call) => call.operands[1 + fn.parameters.indexOf(instruction)]) ?? [];
    case Op.FunctionCall:
      return (module.function(operands[0])?.blocks ?? []).flatMap(({ terminator }) =>
        terminator.opcode === Op.ReturnValue ? terminator.operands : [],
      );
    case Op.Variable:
      return isOwnClass(operands[0]) ? storedThrough(module, instruction.id) : [];
    default:
      return [];
  }
}

/** What is stored through the variable, or through anything that is computed from it. */
function storedThrough(module: Module, variable: Id): Id[] {
  const stored: Id[] = [];
  const derived = new Set([variable]);
  for (const id of derived) {
    for (const user of module.usersOf(id)) {
      if (user.opcode === Op.Store && user.operands[0] === id) stored.push(user.operands[1]);
      else if (user.id !== 0) derived.add(user.id);
    }
  }
  return stored;
}
