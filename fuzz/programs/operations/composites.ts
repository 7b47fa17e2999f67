// Instructions that only move cells.
import { termsOfChoice } from '../../../interpreter/floats/terms.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import type { Chooser } from '../../../transformations/engine/generation/chooser.ts';
import type { Generation } from '../generation.ts';
import {
  BOOL,
  cellOfPart,
  I32,
  isAggregate,
  isPlain,
  isScalar,
  rowOf,
  scalarOf,
  shapedLike,
  structOf,
  type Type,
  U32,
  withParts,
} from '../module/types.ts';
import { type Cell, HOLE, isInteger, isReal, UNKNOWN } from '../values/cells.ts';
import { integersIn } from '../values/numbers.ts';
import { drawArrayType, drawPlainType } from '../values/shapes.ts';
import { core, type Form, type Operation, perComponent, rowsFor } from './operation.ts';

const MAX_CELLS = 16;

const onAny = rowsFor('int', 'float', 'bool', 'matrix', 'aggregate');
const onPlain = rowsFor('int', 'float', 'bool');

function drawPart(choose: Chooser, whole: Type): { literals: number[]; part: Type; first: number } {
  const literals: number[] = [];
  let [part, first] = [whole, 0];
  do {
    const index = choose.below(part.parts.length);
    literals.push(index);
    first += cellOfPart(part, index);
    part = part.parts[index];
  } while (!isScalar(part) && choose.chance(0.6));
  return { literals, part, first };
}

export function constructForm(result: Type, operands: readonly Type[] = result.parts): Form {
  return { result, operands, moves: true, evaluate: (all) => all.flat() };
}

function construct(given: Type, gen: Generation): Form | undefined {
  const { choose, policy } = gen;
  const count = given.leaves.length;
  if (isPlain(given) && count < 4 && choose.chance(0.7)) {
    // A vector may be made of shorter ones.
    const operands = [given];
    const length = choose.between(count + 1, 4);
    for (let left = length - count; left > 0; ) {
      const taken = choose.chance(0.7) ? 1 : choose.between(1, left);
      operands.push(rowOf(scalarOf(given), taken));
      left -= taken;
    }
    return constructForm(rowOf(scalarOf(given), length), choose.shuffled(operands));
  }
  if (2 * count > MAX_CELLS) return undefined;
  const isColumn = given.kind === 'vector' && scalarOf(given).kind === 'float';
  if (isColumn && choose.chance(policy.theme === 'matrices' ? 0.9 : 0.3))
    return constructForm(rowOf(given, choose.between(2, 4)));
  if (choose.chance()) return constructForm(drawArrayType(gen, given, choose.between(1, count > 2 ? 2 : 3)));
  return constructForm(structOf(choose.shuffled([given, choose.chance() ? given : drawPlainType(gen)])));
}

function extract(given: Type, { choose }: Generation): Form | undefined {
  if (isScalar(given)) return undefined;
  const { literals, part, first } = drawPart(choose, given);
  const evaluate: Form['evaluate'] = ([cells]) => cells.slice(first, first + part.leaves.length);
  return { result: part, operands: [given], literals, moves: true, evaluate };
}

function insert(given: Type, { choose }: Generation): Form {
  const whole = isScalar(given) ? rowOf(given, choose.between(2, 4)) : given;
  const { literals, part, first } = drawPart(choose, whole);
  const evaluate: Form['evaluate'] = ([inner, outer]) => outer.toSpliced(first, inner.length, ...inner);
  return { result: whole, operands: [part, whole], literals, moves: true, evaluate };
}

function shuffle(given: Type, { choose }: Generation): Form | undefined {
  if (given.kind !== 'vector') return undefined;
  const sized = (): Type => (choose.chance(0.6) ? given : rowOf(scalarOf(given), choose.between(2, 4)));
  const [result, operands] = [sized(), choose.shuffled([given, sized()])];
  const [left, right] = operands.map(({ parts }) => parts.length);
  const styles: readonly ((at: number) => number)[] = [
    () => choose.below(left + right),
    () => choose.below(left + right),
    () => choose.below(left),
    () => left + choose.below(right),
    // Each component stays in its place, in one operand or the other.
    (at) => (choose.chance(0.7) ? at % left : left + (at % right)),
    (at) => (choose.chance(0.85) ? left + (at % right) : choose.below(left + right)),
  ];
  const style = choose.oneOf(styles);
  const literals = result.parts.map((_, at) => (choose.chance(0.03) ? UNDEFINED_LANE : style(at)));
  const evaluate: Form['evaluate'] = ([a, b]) =>
    literals.map((at) => (at === UNDEFINED_LANE ? HOLE : at < left ? a[at] : b[at - left]));
  return { result, operands, literals, moves: true, evaluate };
}

function dynamic(inserts: boolean): Operation['form'] {
  return (given, { choose }) => {
    if (given.kind !== 'vector') return undefined;
    const { length } = given.parts;
    const operands = [given, ...(inserts ? [scalarOf(given)] : []), choose.oneOf([I32, U32])];
    return {
      result: inserts ? given : scalarOf(given),
      operands,
      domains: operands.map((_, at) => (at === operands.length - 1 ? integersIn(0, length - 1) : undefined)),
      evaluate(all) {
        const [index] = all[all.length - 1];
        if (!isInteger(index) || index >= length) return undefined;
        return inserts ? all[0].with(Number(index), all[1][0]) : [all[0][Number(index)]];
      },
    };
  };
}

function select(given: Type, gen: Generation): Form | undefined {
  const { choose, writer } = gen;
  const isFree = writer.minor >= 4;
  if (!isFree && !isPlain(given)) return undefined;
  const isCondition = isPlain(given) && scalarOf(given) === BOOL && choose.chance(0.85);
  const drawn = isCondition ? drawPlainType(gen) : given;
  const result = isCondition && !(isFree && given === BOOL) ? shapedLike(given, scalarOf(drawn)) : drawn;
  const isWhole = isFree && (!isPlain(result) || choose.chance(0.3));
  const condition = isCondition ? given : isWhole ? BOOL : shapedLike(result, BOOL);
  return selectForm(condition, result);
}

function chosen([test, a, b]: readonly Cell[]): Cell {
  if (test === UNKNOWN) return a === b ? a : UNKNOWN;
  const [taken, other] = test ? [a, b] : [b, a];
  if (!isReal(taken)) return taken;
  // One that is unknown may be 1.
  return { ...taken, terms: termsOfChoice(taken.value, isReal(other) ? other.value : 1, taken.terms) };
}

export function selectForm(condition: Type, result: Type): Form {
  return { result, operands: [condition, result, result], evaluate: perComponent(result, chosen) };
}

const copyForm = (result: Type, given: Type): Form => ({
  result,
  operands: [given],
  moves: true,
  evaluate: ([a]) => a,
});

export const COMPOSITE_OPERATIONS: readonly Operation[] = [
  onAny(core(Op.CompositeConstruct), 'composites', 5, construct),
  onAny(core(Op.CompositeExtract), 'composites', 9, extract),
  onAny(core(Op.CompositeInsert), 'composites', 7, insert),
  onPlain(core(Op.VectorShuffle), 'composites', 9, shuffle),
  onPlain(core(Op.VectorExtractDynamic), 'composites', 2.5, dynamic(false)),
  onPlain(core(Op.VectorInsertDynamic), 'composites', 2.5, dynamic(true)),
  onAny(core(Op.CopyObject), 'composites', 0.7, (given) => copyForm(given, given)),
  rowsFor('aggregate')(core(Op.CopyLogical), 'composites', 1.5, (given, { writer }) =>
    writer.minor >= 4 && isAggregate(given) ? copyForm(withParts(given, given.parts), given) : undefined,
  ),
  rowsFor('bool')(core(Op.Select), 'logic', 20, select),
  rowsFor('int', 'float', 'matrix', 'aggregate')(core(Op.Select), 'logic', 4, select),
];
