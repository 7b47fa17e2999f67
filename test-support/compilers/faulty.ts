// A compiler that changes one instruction on which an output may depend. Not every such change shows on given inputs.
import { Glsl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { floatOfWords, floatWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { derivesPointer } from '../../spirv/opcodes.ts';
import { componentTypeOf, storageClassOf, widthOf } from '../../spirv/types.ts';
import { Rewriter, type TestCompiler } from './rewriter.ts';

const INNER_STORAGE: readonly unknown[] = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup];

function rootOf(module: Module, pointer: Id): Id {
  let root = module.definition(pointer);
  while (root && derivesPointer(root.opcode)) root = module.definition(root.operands[0]);
  return root?.id ?? 0;
}

const writes = ({ opcode }: Instruction): boolean =>
  opcode === Op.Store || (opcode >= Op.AtomicStore && opcode <= Op.AtomicXor);

const EFFECTS: readonly Op[] = [Op.ImageWrite, Op.Kill, Op.EmitVertex, Op.SetMeshOutputsEXT, Op.EmitMeshTasksEXT];

/** What writes an output, with all that its values come from and the branches round it. */
function sliceOf(work: Rewriter): Instruction[] {
  const { module } = work;
  const all = work.instructions();
  const isInner = ({ operands }: Instruction): boolean =>
    INNER_STORAGE.includes(storageClassOf(module, module.typeOf(operands[0])));
  const slice = new Set(all.filter((at) => EFFECTS.includes(at.opcode) || (writes(at) && !isInner(at))));
  const writers = new Map<Id, Instruction[]>();
  for (const at of all) {
    const pointers = writes(at) ? [at.operands[0]] : at.opcode === Op.FunctionCall ? at.operands.slice(1) : [];
    for (const root of pointers.map((id) => rootOf(module, id))) writers.set(root, [...(writers.get(root) ?? []), at]);
  }
  for (const at of slice) {
    const { opcode, operands, block, fn } = at;
    const sources = at.idSlots.flatMap((slot) => module.definition(operands[slot]) ?? []);
    const callee = opcode === Op.FunctionCall ? module.function(operands[0]) : undefined;
    const parents = opcode === Op.Phi ? (block?.predecessors ?? []) : [];
    const headers = [block, ...parents].flatMap((from) => (from && fn?.constructs.headerOf(from)) ?? []);
    const more = [
      ...sources.filter((source) => source.typeId !== 0 && source.opcode !== Op.Function),
      ...(opcode === Op.Variable || opcode === Op.FunctionParameter ? (writers.get(at.id) ?? []) : []),
      ...(fn?.calls ?? []),
      ...(callee?.blocks.map(({ terminator }) => terminator) ?? []),
      ...(callee?.parameters ?? []),
      ...headers.flatMap((header) =>
        [header, ...(header.isLoopHeader ? header.successors : [])].map(({ terminator }) => terminator),
      ),
    ];
    for (const next of more) slice.add(next);
  }
  return all.filter((at) => slice.has(at));
}

/** Each may be taken for another of its row. */
const CONFUSIONS: readonly (readonly Op[])[] = [
  [Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseXor, Op.BitwiseOr, Op.BitwiseAnd],
  [Op.SDiv, Op.SRem, Op.SMod],
  [Op.UDiv, Op.UMod],
  [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv],
  [Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic],
  [
    Op.IEqual,
    Op.INotEqual,
    Op.SLessThan,
    Op.SLessThanEqual,
    Op.SGreaterThan,
    Op.SGreaterThanEqual,
    Op.ULessThan,
    Op.UGreaterThanEqual,
    Op.UGreaterThan,
  ],
  [Op.FOrdLessThan, Op.FOrdGreaterThan, Op.FOrdLessThanEqual, Op.FOrdGreaterThanEqual, Op.FOrdEqual],
  [Op.LogicalAnd, Op.LogicalOr, Op.LogicalEqual],
  [Op.SNegate, Op.Not],
  [Op.AtomicIAdd, Op.AtomicISub, Op.AtomicOr, Op.AtomicXor, Op.AtomicUMin, Op.AtomicUMax, Op.AtomicSMax],
  [Op.DPdx, Op.DPdy, Op.Fwidth],
];
const GLSL_CONFUSIONS: readonly (readonly Glsl[])[] = [
  [Glsl.Floor, Glsl.Ceil, Glsl.Fract, Glsl.FAbs, Glsl.Sqrt, Glsl.Sin, Glsl.Cos, Glsl.Exp2, Glsl.Exp, Glsl.Log2],
  [Glsl.FMin, Glsl.FMax, Glsl.Step],
  [Glsl.SMin, Glsl.SMax, Glsl.UMin, Glsl.UMax],
  [Glsl.FMix, Glsl.FClamp, Glsl.SmoothStep, Glsl.Fma],
];
const TAKE_CONSTANTS: readonly Op[] = [...CONFUSIONS.flat(), Op.VectorTimesScalar, Op.Select].filter(
  (opcode) => opcode < Op.AtomicLoad,
);

const othersIn = <T>(rows: readonly (readonly T[])[], own: T | undefined): T[] =>
  rows.find((row) => row.includes(own as T))?.filter((other) => other !== own) ?? [];

/** An integer that is off by one, or a float that is off by little or much. */
function misread(work: Rewriter, { typeId, operands }: Instruction): Id {
  const { module } = work;
  if (module.opcodeOf(typeId) === Op.TypeInt)
    return work.global(Op.Constant, typeId, (operands[0] ^ 1) >>> 0, ...operands.slice(1));
  const width = widthOf(module, typeId);
  const number = floatOfWords(operands, width);
  const error = work.pick([2 ** -20, 2 ** -14, 2 ** -8, 2 ** -2]);
  return work.global(Op.Constant, typeId, ...floatWords(number + error * (number || 1), width));
}

function faultsOf(work: Rewriter, at: Instruction): (() => void)[] {
  const { module, edit } = work;
  const { opcode, operands } = at;
  const faults: (() => void)[] = [];
  const [opcodes, names] = [othersIn(CONFUSIONS, opcode), othersIn(GLSL_CONFUSIONS, work.glslOf(at))];
  if (opcodes.length > 0) faults.push(() => work.replace(at, work.pick(opcodes), ...operands));
  // Many functions are not defined for doubles.
  if (names.length > 0 && widthOf(module, componentTypeOf(module, at.typeId)) < 64)
    faults.push(() => edit.setOperand(at, 1, work.pick(names)));
  if ([Op.ISub, Op.FSub, Op.FDiv].includes(opcode)) faults.push(() => edit.setOperands(at, operands.toReversed()));
  if (opcode === Op.Select) faults.push(() => edit.setOperands(at, [operands[0], operands[2], operands[1]]));
  if (opcode === Op.Store) faults.push(() => edit.remove(at));
  if (
    opcode === Op.CompositeExtract &&
    operands.length === 2 &&
    module.opcodeOf(module.typeOf(operands[0])) === Op.TypeVector
  )
    faults.push(() => edit.setOperand(at, 1, operands[1] === 0 ? 1 : 0));
  for (const slot of TAKE_CONSTANTS.includes(opcode) ? at.idSlots : []) {
    const constant = module.definition(operands[slot]);
    if (constant?.opcode === Op.Constant) faults.push(() => edit.setOperand(at, slot, misread(work, constant)));
  }
  return faults;
}

export const compileWrongly: TestCompiler = (words, random) => {
  const work = new Rewriter(words, random);
  const choices = sliceOf(work)
    .map((at) => faultsOf(work, at))
    .filter((faults) => faults.length > 0);
  if (choices.length > 0) work.pick(work.pick(choices))();
  return work.words;
};

const OPERATORS: readonly (readonly Op[])[] = [
  [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv],
  [Op.IAdd, Op.ISub, Op.IMul],
];

/** Takes one sum, difference, product or quotient for another. Undefined if no output depends on any. */
export function withOtherOperator(
  ...given: Parameters<TestCompiler>
): { words: Uint32Array; change: string } | undefined {
  const work = new Rewriter(...given);
  const choices = sliceOf(work).filter(({ opcode }) => othersIn(OPERATORS, opcode).length > 0);
  if (choices.length === 0) return undefined;
  const at = work.pick(choices);
  const other = work.pick(othersIn(OPERATORS, at.opcode));
  work.replace(at, other, ...at.operands);
  return { words: work.words, change: `%${at.id} = Op${Op[at.opcode]} as Op${Op[other]}` };
}
