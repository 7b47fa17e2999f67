// Variables, loads, stores, access chains, atomics and images.
import { AddressingModel, Op, StorageClass } from '../enums.generated.ts';
import type { Id } from '../instruction.ts';
import type { Module } from '../module.ts';
import {
  containsType,
  elementTypeOf,
  hasVariablePointers,
  isPointerType,
  pointeeOf,
  storageClassOf,
  widthOf,
} from '../types.ts';
import { matchLogically } from './composite-rules.ts';
import {
  ANY,
  addressingModelOf,
  type CheckedInstruction,
  type Complaint,
  type Expectation,
  expectation,
  INT,
  isExtensionType,
  ofOpcode,
  POINTER,
  type Rule,
  type RuleTable,
  signature,
} from './rule.ts';

const READ_ONLY: readonly (StorageClass | undefined)[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.PushConstant,
];

function checkVariable({ module, type, operands, fn }: CheckedInstruction): Complaint {
  const [storageClass, initialiser] = operands;
  if (storageClassOf(module, type) !== storageClass) return 'its result must be a pointer of its own storage class';
  if (fn && storageClass !== StorageClass.Function) return 'inside a function it needs the Function storage class';
  if (!fn && storageClass === StorageClass.Function) return 'the Function storage class needs a function';
  if (initialiser === undefined) return undefined;
  if (module.definition(initialiser)?.fn) return `its initialiser %${initialiser} must be a constant or a global`;
  const fits = module.typeOf(initialiser) === pointeeOf(module, type);
  return fits ? undefined : `its initialiser %${initialiser} must be of the type that it points to`;
}

function checkDereference(module: Module, pointer: Id): Complaint {
  if (!isPointerType(module, module.typeOf(pointer))) return `%${pointer} must be a pointer`;
  if (addressingModelOf(module) !== AddressingModel.Logical) return undefined;
  const origin = module.opcodeOf(pointer);
  const isVariable = origin === Op.Phi || origin === Op.Select || origin === Op.ConstantNull;
  if (origin === Op.Undef || (isVariable && !hasVariablePointers(module))) return `%${pointer} is no logical pointer`;
  return undefined;
}

function checkLoad({ module, type, operands, validation }: CheckedInstruction): Complaint {
  const complaint = checkDereference(module, operands[0]);
  if (complaint) return complaint;
  if (pointeeOf(module, module.typeOf(operands[0])) !== type) return `%${operands[0]} must point to the result type`;
  const isUnsized =
    !validation.beforeHlslLegalization &&
    module.opcodeOf(type) >= Op.TypeArray &&
    containsType(module, type, ({ opcode }) => opcode === Op.TypeRuntimeArray);
  return isUnsized ? 'it loads a runtime array' : undefined;
}

function checkStore({ module, operands: [pointer, value], validation }: CheckedInstruction): Complaint {
  const complaint = checkDereference(module, pointer);
  if (complaint) return complaint;
  if (READ_ONLY.includes(storageClassOf(module, module.typeOf(pointer)))) return `%${pointer} is read-only`;
  const pointee = pointeeOf(module, module.typeOf(pointer));
  const stored = module.typeOf(value);
  const areStructs = module.opcodeOf(pointee) === Op.TypeStruct && module.opcodeOf(stored) === Op.TypeStruct;
  if (stored === pointee || (validation.relaxStructStore && areStructs)) return undefined;
  return `%${pointer} must point to the type of %${value}`;
}

function checkCopyMemory({ module, operands: [target, source] }: CheckedInstruction): Complaint {
  const pointee = pointeeOf(module, module.typeOf(target));
  const fits = pointee !== 0 && pointee === pointeeOf(module, module.typeOf(source));
  return fits ? undefined : `%${target} and %${source} must point to one type`;
}

function accessChain(firstIndex: number): Rule {
  return (checked) => {
    const { module, type, operands, validation } = checked;
    const base = module.typeOf(operands[0]);
    if (!isPointerType(module, base) || storageClassOf(module, type) !== storageClassOf(module, base)) {
      return `its result and %${operands[0]} must be pointers of one storage class`;
    }
    let reached = pointeeOf(module, base);
    for (let at = firstIndex; at < operands.length; at++) {
      if (isExtensionType(module, reached)) return undefined;
      const index = module.definition(operands[at]);
      if (!index || !INT.holds(index.typeId, checked)) return `%${operands[at]} must be ${INT.description}`;
      const isConstant = index.opcode === Op.Constant || index.opcode === Op.ConstantNull;
      if (module.opcodeOf(reached) === Op.TypeStruct && !isConstant) return `%${index.id} must be a constant`;
      const element = elementTypeOf(module, reached, index.operands[0] ?? 0);
      if (element === 0) return `%${index.id} selects nothing in type %${reached}`;
      reached = element;
    }
    const pointee = pointeeOf(module, type);
    if (reached === pointee || (validation.beforeHlslLegalization && matchLogically(module, reached, pointee))) {
      return undefined;
    }
    return `its result must point to type %${reached}`;
  };
}

const WORD = expectation(
  'a 32-bit integer',
  (type, checked) => INT.holds(type, checked) && widthOf(checked.module, type) === 32,
);
const AS_POINTEE = expectation(
  'of the type that the first operand points to',
  (type, { module, operands }) => type === pointeeOf(module, module.typeOf(operands[0])),
);
const NUMBERS = expectation('a number or a vector of numbers', (type, { module }) => widthOf(module, type) > 0);
const IMAGE = ofOpcode('an image', Op.TypeImage);
const SAMPLED_IMAGE = ofOpcode('a sampled image', Op.TypeSampledImage);

/** An image operation ends in a mask and its operands, which are left alone. */
function imageAccess(image: Expectation): Rule {
  return signature(ANY, image, NUMBERS, ANY);
}

function checkSampledImage(checked: CheckedInstruction): Complaint {
  const { module, instruction } = checked;
  for (const user of module.usersOf(instruction.id)) {
    if (user.block && (user.block !== instruction.block || user.opcode === Op.Phi || user.opcode === Op.Select)) {
      return 'its result must be used in its own block, and by no OpPhi or OpSelect';
    }
  }
  return makesSampledImage(checked);
}

const makesSampledImage = signature(SAMPLED_IMAGE, IMAGE, ofOpcode('a sampler', Op.TypeSampler));

// biome-ignore format: a table
export const MEMORY_RULES: RuleTable = [
  [[Op.Variable], checkVariable],
  [[Op.Load], checkLoad],
  [[Op.Store], checkStore],
  [[Op.CopyMemory], checkCopyMemory],
  [[Op.AccessChain, Op.InBoundsAccessChain], accessChain(1)],
  [[Op.PtrAccessChain, Op.InBoundsPtrAccessChain], accessChain(2)],
  [[Op.ArrayLength], signature(INT, POINTER, ANY)],

  [[Op.AtomicLoad, Op.AtomicIIncrement, Op.AtomicIDecrement, Op.AtomicExchange, Op.AtomicIAdd, Op.AtomicISub,
    Op.AtomicSMin, Op.AtomicUMin, Op.AtomicSMax, Op.AtomicUMax, Op.AtomicAnd, Op.AtomicOr, Op.AtomicXor],
    signature(AS_POINTEE, POINTER, WORD, WORD, AS_POINTEE)],
  [[Op.AtomicStore], signature(ANY, POINTER, WORD, WORD, AS_POINTEE)],
  [[Op.AtomicCompareExchange], signature(AS_POINTEE, POINTER, WORD, WORD, WORD, AS_POINTEE)],
  [[Op.ControlBarrier, Op.MemoryBarrier], signature(ANY, WORD)],

  [[Op.SampledImage], checkSampledImage],
  [[Op.Image], signature(IMAGE, SAMPLED_IMAGE)],
  [[Op.ImageSampleImplicitLod, Op.ImageSampleExplicitLod, Op.ImageSampleDrefImplicitLod, Op.ImageSampleDrefExplicitLod,
    Op.ImageSampleProjImplicitLod, Op.ImageSampleProjExplicitLod, Op.ImageSampleProjDrefImplicitLod,
    Op.ImageSampleProjDrefExplicitLod, Op.ImageGather, Op.ImageDrefGather, Op.ImageQueryLod], imageAccess(SAMPLED_IMAGE)],
  [[Op.ImageFetch, Op.ImageRead, Op.ImageWrite, Op.ImageQuerySize, Op.ImageQuerySizeLod, Op.ImageQueryLevels,
    Op.ImageQuerySamples], imageAccess(IMAGE)],
];
