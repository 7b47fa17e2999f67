// Instructions that build, take apart, copy or choose values.

import { Capability, Op } from '../enums.generated.ts';
import type { Id } from '../instruction.ts';
import type { Module } from '../module.ts';
import { UNDEFINED_LANE } from '../opcodes.ts';
import { isSelectableType, selectsComposites } from '../select-rules.ts';
import { componentCountOf, componentTypeOf, elementCountOf, elementTypeOf, isCompositeType } from '../types.ts';
import {
  AS_RESULT,
  BOOLS,
  type CheckedInstruction,
  type Complaint,
  expectation,
  INT,
  isExtensionType,
  type RuleTable,
  signature,
  VECTOR,
} from './rule.ts';

/** Whether a path of literal indexes leads from `composite` to `wanted`. */
function checkPath(module: Module, composite: Id, path: readonly number[], wanted: Id): Complaint {
  if (path.length === 0) return 'it needs an index';
  let type = composite;
  for (const index of path) {
    if (isExtensionType(module, type)) return undefined;
    const count = elementCountOf(module, type);
    const element = elementTypeOf(module, type, index);
    if (element === 0 || (count > 0 && index >= count)) return `type %${type} has no element ${index}`;
    type = element;
  }
  return type === wanted ? undefined : `its indexes lead to type %${type}, not to %${wanted}`;
}

/** One constituent for each element of the composite type. */
export function checkConstituents({ module, type, operands }: CheckedInstruction): Complaint {
  if (!isCompositeType(module, type)) return 'its result must be a composite';
  const count = elementCountOf(module, type);
  const isCountKnown = count > 0 || module.opcodeOf(type) === Op.TypeStruct;
  if (isCountKnown && operands.length !== count) return `it has ${operands.length} constituents for ${count} elements`;
  const misfit = operands.findIndex((id, at) => module.typeOf(id) !== elementTypeOf(module, type, at));
  return misfit < 0 ? undefined : `%${operands[misfit]} must be of type %${elementTypeOf(module, type, misfit)}`;
}

function checkConstruct(checked: CheckedInstruction): Complaint {
  const { module, type, operands } = checked;
  if (module.opcodeOf(type) === Op.TypeArray && elementCountOf(module, type) === 0) return undefined;
  if (!VECTOR.holds(type, checked)) return checkConstituents(checked);
  if (operands.length < 2 && !module.declares(Capability.LongVectorEXT))
    return 'a vector needs at least two constituents';
  let count = 0;
  for (const id of operands) {
    if (!SAME_COMPONENTS.holds(module.typeOf(id), checked)) return `%${id} must be ${SAME_COMPONENTS.description}`;
    count += componentCountOf(module, module.typeOf(id));
  }
  return count === componentCountOf(module, type) ? undefined : `its constituents make ${count} components`;
}

function checkShuffle(checked: CheckedInstruction): Complaint {
  const { module, type, operands } = checked;
  if (!VECTOR.holds(type, checked)) return 'its result must be a vector';
  if (operands.length - 2 !== componentCountOf(module, type)) return 'it needs one literal for each component';
  let count = 0;
  for (const id of operands.slice(0, 2)) {
    const source = module.typeOf(id);
    if (!VECTOR.holds(source, checked) || !SAME_COMPONENTS.holds(source, checked)) {
      return `%${id} must be a vector ${SAME_COMPONENTS.description}`;
    }
    count += componentCountOf(module, source);
  }
  const stray = operands.slice(2).find((index) => index >= count && index !== UNDEFINED_LANE);
  return stray === undefined ? undefined : `its vectors have no component ${stray}`;
}

function checkSelect(checked: CheckedInstruction): Complaint {
  const { module, type, operands } = checked;
  if (!isSelectableType(module, type)) return `it cannot choose between values of type %${type}`;
  const condition = module.typeOf(operands[0]);
  const count = componentCountOf(module, condition);
  if (
    !BOOLS.holds(condition, checked) ||
    (count !== componentCountOf(module, type) && !(selectsComposites(module) && count === 1))
  ) {
    return `%${operands[0]} must be a boolean with as many components as the result`;
  }
  const misfit = operands.slice(1).find((id) => module.typeOf(id) !== type);
  return misfit === undefined ? undefined : `%${misfit} must be of the result type`;
}

/** Whether two types are the same but for their ids and decorations. */
export function matchLogically(module: Module, first: Id, second: Id): boolean {
  const pending: [Id, Id][] = [[first, second]];
  const seen = new Set<string>();
  for (const [a, b] of pending) {
    if (a === b || seen.has(`${a} ${b}`)) continue;
    seen.add(`${a} ${b}`);
    const [left, right] = [module.definition(a), module.definition(b)];
    if (!left || left.opcode !== right?.opcode || left.operands.length !== right.operands.length) return false;
    if (left.opcode === Op.TypeStruct) {
      for (const [at, member] of left.operands.entries()) pending.push([member, right.operands[at]]);
    } else if (left.opcode === Op.TypeArray && elementCountOf(module, a) === elementCountOf(module, b)) {
      pending.push([left.operands[0], right.operands[0]]);
    } else return false;
  }
  return true;
}

const SAME_COMPONENTS = expectation(
  "made of the result's component type",
  (type, checked) => componentTypeOf(checked.module, type) === componentTypeOf(checked.module, checked.type),
);
const VECTOR_OF_RESULT = expectation(
  'a vector of the result type',
  (type, checked) => VECTOR.holds(type, checked) && componentTypeOf(checked.module, type) === checked.type,
);
const COMPONENT = expectation(
  "of the result's component type",
  (type, checked) => type === componentTypeOf(checked.module, checked.type),
);
const TWIN = expectation(
  "of another type with the result type's structure",
  (type, checked) => type !== checked.type && matchLogically(checked.module, type, checked.type),
);
const VALUE = expectation('a value', (type, { module }) => module.opcodeOf(type) !== Op.TypeVoid);

export const COMPOSITE_RULES: RuleTable = [
  [[Op.VectorExtractDynamic], signature(VALUE, VECTOR_OF_RESULT, INT)],
  [[Op.VectorInsertDynamic], signature(VECTOR, AS_RESULT, COMPONENT, INT)],
  [[Op.VectorShuffle], checkShuffle],
  [[Op.CompositeConstruct], checkConstruct],
  [
    [Op.CompositeExtract],
    ({ module, type, operands }) => checkPath(module, module.typeOf(operands[0]), operands.slice(1), type),
  ],
  [
    [Op.CompositeInsert],
    ({ module, type, operands }) =>
      module.typeOf(operands[1]) === type
        ? checkPath(module, type, operands.slice(2), module.typeOf(operands[0]))
        : `%${operands[1]} must be of the result type`,
  ],
  [[Op.CopyObject, Op.Undef], signature(VALUE, AS_RESULT)],
  [[Op.CopyLogical], signature(VALUE, TWIN)],
  [[Op.Select], checkSelect],
];
