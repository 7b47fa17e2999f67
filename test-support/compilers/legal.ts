// A compiler that takes the liberties that Vulkan grants, and no others. Nothing that it writes may be blamed.
import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, ExecutionMode, Glsl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { componentCountOf, componentOpcodeOf, componentTypeOf, storageClassOf, widthOf } from '../../spirv/types.ts';
import { Rewriter, type TestCompiler } from './rewriter.ts';

/** Answers whether it applied. */
type Liberty = (work: Rewriter, at: Instruction) => boolean;

const isSum = ({ opcode }: Instruction): boolean => opcode === Op.FAdd || opcode === Op.FSub;
const isRelaxed = ({ module }: Rewriter, { id }: Instruction): boolean =>
  hasDecoration(module, id, Decoration.RelaxedPrecision);
const isSingle = ({ module }: Rewriter, { typeId }: Instruction): boolean =>
  widthOf(module, componentTypeOf(module, typeId)) === 32;

function isFree({ module }: Rewriter, { id }: Instruction): boolean {
  return !hasDecoration(module, id, Decoration.NoContraction) && !hasDecoration(module, id, Decoration.FPFastMathMode);
}

/** The operand's own instruction, where it may be taken apart, and the other operand. */
function innerOf(work: Rewriter, at: Instruction, fits: (inner: Instruction) => boolean, sides = [0, 1]) {
  const found = sides.flatMap((side) => {
    const inner = work.module.definition(at.operands[side]);
    // A relaxed result must not take over the work of one that is not.
    const isOpen = inner && isFree(work, inner) && (isRelaxed(work, inner) || !isRelaxed(work, at));
    return isOpen && fits(inner) ? { inner, side, other: at.operands[1 - side] } : [];
  });
  return found.length > 0 && isFree(work, at) ? work.pick(found) : undefined;
}

const regroupSum: Liberty = (work, at) => {
  const found = isSum(at) && innerOf(work, at, isSum);
  if (!found) return false;
  const { inner, side, other } = found;
  const signed = (id: Id, isNegative: boolean): Id => (isNegative ? work.before(at, Op.FNegate, at.typeId, id) : id);
  const flips = at.opcode === Op.FSub && side === 1;
  const parts = [signed(inner.operands[0], flips), signed(inner.operands[1], flips !== (inner.opcode === Op.FSub))];
  if (work.oneIn(2)) parts.reverse();
  const first = work.before(at, Op.FAdd, at.typeId, parts[0], signed(other, at.opcode === Op.FSub && side === 0));
  work.replace(at, Op.FAdd, first, parts[1]);
  return true;
};

const regroupProduct: Liberty = (work, at) => {
  const found = at.opcode === Op.FMul && innerOf(work, at, ({ opcode }) => opcode === Op.FMul);
  if (!found) return false;
  const [a, b] = found.inner.operands;
  work.replace(at, Op.FMul, a, work.before(at, Op.FMul, at.typeId, b, found.other));
  return true;
};

const distribute: Liberty = (work, at) => {
  const isProduct = [Op.FMul, Op.FDiv, Op.VectorTimesScalar].includes(at.opcode);
  const found = isProduct && innerOf(work, at, isSum, at.opcode === Op.FMul ? [0, 1] : [0]);
  if (!found) return false;
  const parts = found.inner.operands.map((term) => work.before(at, at.opcode, at.typeId, term, found.other));
  work.replace(at, found.inner.opcode, ...parts);
  return true;
};

/** With doubles, so that it is fused wherever it runs. */
const fuse: Liberty = (work, at) => {
  const found = at.opcode === Op.FAdd && isSingle(work, at) && innerOf(work, at, ({ opcode }) => opcode === Op.FMul);
  if (!found) return false;
  const type = work.doubleLike(at.typeId);
  const [a, b, c] = [...found.inner.operands, found.other].map((id) => work.before(at, Op.FConvert, type, id));
  work.replace(at, Op.FConvert, work.before(at, Op.FAdd, type, work.before(at, Op.FMul, type, a, b), c));
  return true;
};

const useReciprocal: Liberty = (work, at) => {
  if (at.opcode !== Op.FDiv || !isFree(work, at)) return false;
  work.replace(
    at,
    Op.FMul,
    at.operands[0],
    work.before(at, Op.FDiv, at.typeId, work.float(at.typeId, 1), at.operands[1]),
  );
  return true;
};

const expandDot: Liberty = (work, at) => {
  if (at.opcode !== Op.Dot || !isFree(work, at)) return false;
  const type = work.module.typeOf(at.operands[0]);
  const wide = work.before(at, Op.FMul, type, ...at.operands);
  const products = isRelaxed(work, at) && isSingle(work, at) ? work.before(at, Op.QuantizeToF16, type, wide) : wide;
  const terms = Array.from({ length: componentCountOf(work.module, type) }, (_, index) =>
    work.before(at, Op.CompositeExtract, at.typeId, products, index),
  );
  work.replace(
    at,
    Op.CopyObject,
    terms.reduceRight((sum, term) => work.before(at, Op.FAdd, at.typeId, sum, term)),
  );
  return true;
};

const expandMix: Liberty = (work, at) => {
  if (work.glslOf(at) !== Glsl.FMix || !isFree(work, at)) return false;
  const [, , x, y, a] = at.operands;
  work.replace(at, Op.FAdd, x, work.before(at, Op.FMul, at.typeId, work.before(at, Op.FSub, at.typeId, y, x), a));
  return true;
};

const again = (work: Rewriter, at: Instruction, operands = at.operands): Id =>
  work.before(at, at.opcode, at.typeId, ...operands);

/** Makes the instruction give `result` where the magnitude of `measure` is below the limit, or is not, and else zero. */
function zeroUnless(work: Rewriter, at: Instruction, result: Id, measure: Id, limit: number, isInside: boolean): void {
  const truths = work.shapedLike(at.typeId, work.global(Op.TypeBool, 0));
  const below = work.before(at, Op.FOrdLessThan, truths, measure, work.float(at.typeId, limit));
  const above = work.before(at, Op.FOrdGreaterThan, truths, measure, work.float(at.typeId, -limit));
  const choices = [result, work.float(at.typeId, 0)];
  work.replace(
    at,
    Op.Select,
    work.before(at, Op.LogicalAnd, truths, below, above),
    ...(isInside ? choices : choices.reverse()),
  );
}

const flush: Liberty = (work, at) => {
  if (!(isSum(at) || at.opcode === Op.FMul) || !work.oneIn(4)) return false;
  const width = widthOf(work.module, componentTypeOf(work.module, at.typeId));
  const result = again(work, at);
  work.edit.copyDecorations(at.id, result);
  zeroUnless(work, at, result, result, width === 16 ? 2 ** -14 : width === 32 ? 2 ** -126 : 2 ** -1022, false);
  return true;
};

const lowerPrecision: Liberty = (work, at) => {
  const isBasic = isSum(at) || at.opcode === Op.FMul || at.opcode === Op.FDiv;
  if (!isBasic || !isRelaxed(work, at) || !isSingle(work, at)) return false;
  const result = again(
    work,
    at,
    at.operands.map((id) => work.before(at, Op.QuantizeToF16, at.typeId, id)),
  );
  work.edit.copyDecorations(at.id, result);
  work.replace(at, Op.QuantizeToF16, result);
  return true;
};

/** A nudge of less than half an ULP moves no exact result, and takes any other to one of its two neighbours. */
const roundOtherwise: Liberty = (work, at) => {
  if (!(isSum(at) || at.opcode === Op.FMul) || !isSingle(work, at)) return false;
  const type = work.doubleLike(at.typeId);
  const wide = work.before(at, at.opcode, type, ...at.operands.map((id) => work.before(at, Op.FConvert, type, id)));
  work.replace(
    at,
    Op.FConvert,
    work.before(at, Op.FMul, type, wide, work.float(type, 1 + work.pick([-0.99, 0.99]) * 2 ** -25)),
  );
  return true;
};

/** Factors that stay within Vulkan's bounds, with the two roundings that applying them takes. */
const FACTORS: Readonly<Partial<Record<Glsl, number>>> = {
  [Glsl.InverseSqrt]: 1 - 2 ** -24,
  [Glsl.Sqrt]: 1 + 2 ** -23,
  [Glsl.Length]: 1 - 2 ** -23,
  [Glsl.Distance]: 1 + 2 ** -23,
  [Glsl.Normalize]: 1 - 2 ** -24,
  [Glsl.Exp]: 1 + 2 ** -23,
  [Glsl.Exp2]: 1 - 2 ** -23,
  [Glsl.Log]: 1 - 2 ** -23,
  [Glsl.Log2]: 1 + 2 ** -23,
  [Glsl.Pow]: 1 + 2 ** -23,
  [Glsl.Atan]: 1 + 2 ** -12.1,
  [Glsl.Atan2]: 1 - 2 ** -12.1,
};

const approximate: Liberty = (work, at) => {
  const name = work.glslOf(at);
  const factor = at.opcode === Op.FDiv ? 1 - 2 ** -24 : name && FACTORS[name];
  if (!isSingle(work, at)) return false;
  if (name === Glsl.Sin || name === Glsl.Cos) {
    const shifted = work.before(
      at,
      Op.FAdd,
      at.typeId,
      again(work, at),
      work.float(at.typeId, work.pick([-0.99, 0.99]) * 2 ** -11),
    );
    zeroUnless(work, at, shifted, at.operands[2], Math.PI, true);
  } else if (factor) work.replace(at, Op.FMul, again(work, at), work.float(at.typeId, factor));
  return name === Glsl.Sin || name === Glsl.Cos || Boolean(factor);
};

const REARRANGEMENTS = [regroupSum, regroupProduct, distribute, fuse, useReciprocal, expandDot, expandMix];
/** Each of these spends an operation's whole allowance, so they come last and only one of them applies. */
const ROUNDINGS = [lowerPrecision, approximate, roundOtherwise, flush];

const HARMLESS = [Op.Load, Op.AccessChain, Op.IAdd, Op.ISub, Op.IMul, Op.Bitcast, Op.CompositeExtract];

/** Moves the loads that an arm begins with, and their addresses, ahead of the branch. */
function speculateLoads(work: Rewriter): void {
  const { module, edit } = work;
  for (const header of module.functions.flatMap(({ blocks }) => blocks)) {
    if (header.merge?.opcode !== Op.SelectionMerge) continue;
    for (const arm of header.successors) {
      if (arm.predecessors.length > 1 || arm === header.mergeBlock || work.oneIn(3)) continue;
      for (let at = arm.first; HARMLESS.includes(at.opcode); at = arm.first) {
        const isFar = storageClassOf(module, module.typeOf(at.operands[0])) === StorageClass.PhysicalStorageBuffer;
        if (isFar || (at.opcode === Op.Load && at.operands.length > 1)) break;
        edit.moveBefore(header.merge, at);
      }
    }
  }
}

const FLOAT_CONTROLS = [
  ExecutionMode.DenormPreserve,
  ExecutionMode.DenormFlushToZero,
  ExecutionMode.SignedZeroInfNanPreserve,
  ExecutionMode.RoundingModeRTE,
  ExecutionMode.RoundingModeRTZ,
  ExecutionMode.FPFastMathDefault,
];

export const compileLegally: TestCompiler = (words, random) => {
  const work = new Rewriter(words, random);
  const { module } = work;
  const isControlled = module.executionModes.toArray().some(({ operands }) => FLOAT_CONTROLS.includes(operands[1]));
  const sweep = (liberties: readonly Liberty[]): void => {
    for (const at of work.instructions()) {
      if (isControlled || componentOpcodeOf(module, at.typeId) !== Op.TypeFloat) continue;
      liberties.some((liberty) => !work.oneIn(3) && liberty(work, at));
    }
  };
  for (let rounds = work.pick([1, 2, 3]); rounds > 0; rounds--) sweep(REARRANGEMENTS);
  sweep(ROUNDINGS);
  speculateLoads(work);
  return work.words;
};
