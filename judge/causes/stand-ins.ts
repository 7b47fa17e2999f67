// Values that can take the place of an instruction's result.
import type { Case } from '../../case/case.ts';
import { referencesOf } from '../../case/reference.ts';
import { type Trace, traceValues } from '../../interpreter/tracing.ts';
import type { Surgery } from '../../replay/reduce/surgery.ts';
import { value as valueInstruction, variable } from '../../spirv/build.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { elementCountOf, elementTypeOf, isScalarType } from '../../spirv/types.ts';

/** The literal words of each component. */
export type Value = readonly (readonly number[])[];
/** Some of the values that each result takes, the earliest first. */
export type Values = ReadonlyMap<Id, readonly Value[]>;

const VALUES_KEPT = 4;

/** Of a case with no steps, on its first set of inputs. */
export function traceOf(given: Case): Trace['entries'] {
  const [reference] = referencesOf(given);
  return (reference && traceValues(given.seed.words, reference.inputs)?.entries) ?? [];
}

export function valuesIn(entries: Trace['entries']): Values {
  const values = new Map<Id, Value[]>();
  for (const { id, value } of entries) {
    const seen = values.get(id) ?? [];
    if (seen.length >= VALUES_KEPT || !value) continue;
    if (!seen.some((other) => `${other}` === `${value}`)) values.set(id, [...seen, value]);
  }
  return values;
}

export function constantFor(surgery: Surgery, type: Id, value: Value): Id {
  const { module } = surgery;
  if (module.opcodeOf(type) === Op.TypeBool)
    return surgery.declare(value[0][0] ? Op.ConstantTrue : Op.ConstantFalse, type);
  if (isScalarType(module, type)) return surgery.declare(Op.Constant, type, value[0]);
  const count = elementCountOf(module, type);
  const size = value.length / count;
  const parts = Array.from({ length: count }, (_, at) =>
    constantFor(surgery, elementTypeOf(module, type, at), value.slice(at * size, (at + 1) * size)),
  );
  return surgery.declare(Op.ConstantComposite, type, parts);
}

/** A variable that belongs to nothing else. `user` is in the function that needs it. */
export function newVariable(
  surgery: Surgery,
  user: Instruction,
  type: Id,
  storage: StorageClass,
  initialiser: Id = 0,
): Id {
  const { module } = surgery;
  const pointer = surgery.declare(Op.TypePointer, 0, [storage, type]);
  const made = variable(pointer, module.bound, storage, initialiser);
  if (storage === StorageClass.Function && user.fn) return surgery.prepend(user.fn.entry, made).id;
  surgery.addGlobal(made);
  if (module.minorVersion >= 4)
    for (const entry of module.entryPoints.toArray()) surgery.appendOperands(entry, made.id);
  return made.id;
}

/** A value that no rule about constants or about neighbouring instructions sees through, for use anywhere in the user's function. */
export function opaqueValue(surgery: Surgery, user: Instruction, type: Id, initialiser: Id = 0): Id {
  const { module } = surgery;
  const source = newVariable(surgery, user, type, StorageClass.Private, initialiser);
  let anchor = user.fn?.entry.first as Instruction;
  while (anchor.opcode === Op.Variable) anchor = anchor.next as Instruction;
  return surgery.insertBefore(anchor, valueInstruction(Op.Load, type, module.bound, source)).id;
}
