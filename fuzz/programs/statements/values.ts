// Statements that compute something and output it.
import { exact } from '../../../interpreter/floats/reals.ts';
import { Capability, Decoration, ExecutionMode, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { weighted } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import { BOOL, F32, isScalar, scalarOf, shapedLike } from '../module/types.ts';
import { selectForm } from '../operations/composites.ts';
import { FLOAT_COMPARISONS } from '../operations/floats.ts';
import { core } from '../operations/operation.ts';
import { apply } from '../values/apply.ts';
import { Chain, type Mode } from '../values/expressions.ts';
import { FLOAT_IDIOMS, INTEGER_IDIOMS, MATRIX_IDIOMS, VECTOR_IDIOMS } from '../values/idiom-table.ts';
import { IdiomFiller } from '../values/idioms.ts';
import { atHand, drawConstant, drawVariable } from '../values/operands.ts';
import { drawMatrixType, drawPlainType, drawValueType } from '../values/shapes.ts';
import { opaque, type Value } from '../values/value.ts';
import type { Statement } from './statement.ts';

function drawMode({ choose, policy }: Generation): Mode {
  return choose.chance(policy.specialising) ? 'specialised' : choose.chance(policy.folding) ? 'constant' : 'mixed';
}

function writeChain(gen: Generation): void {
  const { choose, results, policy, scope } = gen;
  const mode = drawMode(gen);
  const chain = new Chain(gen, mode, true);
  const output = (value: Value): void =>
    results.observe(mode === 'mixed' || choose.chance(0.3) ? gen.keep(value) : value);
  const from = mode === 'mixed' && choose.chance(scope.writable.length > 0 ? 0.4 : 0.1) && atHand(gen, () => true);
  let value = from ? chain.extend(from) : chain.start(drawValueType(gen));
  if (!value) return;
  const longest = policy.theme === 'composites' ? 4 : 2;
  for (let left = choose.between(mode === 'mixed' ? 1 : 0, longest); left > 0; left--) {
    const next = chain.extend(value);
    if (!next) break;
    // Some rules want a value to have one use, and a later instruction may hide that it was wrong.
    if (choose.chance(isScalar(value.type) ? 0.25 : 0.12)) output(value);
    // Each further user is one more pair for a rule to match, at little cost.
    const sibling = choose.chance(0.3) && chain.extend(value);
    if (sibling) output(sibling);
    value = next;
  }
  output(value);
}

function writeIdioms(gen: Generation): void {
  const { choose, policy, results, scope } = gen;
  const isMatrix = policy.theme === 'matrices' && choose.chance(0.7);
  const type = isMatrix ? drawMatrixType(gen) : drawPlainType(gen, (scalar) => scalar !== BOOL);
  const isVector = type.kind === 'vector' && choose.chance(policy.theme === 'composites' ? 0.9 : 0.15);
  const ofNumbers = scalarOf(type).kind === 'int' ? INTEGER_IDIOMS : FLOAT_IDIOMS;
  const idioms = isMatrix ? MATRIX_IDIOMS : isVector ? VECTOR_IDIOMS : ofNumbers;
  const filler = new IdiomFiller(gen, type, drawMode(gen));
  const values: Value[] = [];
  for (let shapes = scope.writable.length > 0 ? 1 : isScalar(type) ? 4 : 2; shapes > 0; shapes--) {
    const { shape } = weighted(choose, idioms, ({ weight }) => weight);
    const keepsParts = choose.chance();
    for (let round = 0, value: Value | undefined; round < (keepsParts ? 3 : 2); round++) {
      value = filler.fill(shape, keepsParts && value !== undefined);
      if (value) values.push(value.written());
    }
  }
  results.observeAll(values);
}

const USERS_OF_A_CHOICE = 6;

/** One of two constants is chosen as the program runs. A compiler may fold what uses it for each of the two. */
function writeChoice(gen: Generation): void {
  const type = drawPlainType(gen);
  const condition = drawVariable(gen, shapedLike(type, BOOL));
  const arms = times(2, () => drawConstant(gen, type));
  const chosen = apply(gen, core(Op.Select), selectForm(condition.type, type), [condition, ...arms]);
  if (!chosen) return;
  const users = times(USERS_OF_A_CHOICE, () => new Chain(gen, 'constant', true).extend(chosen)?.written());
  gen.results.observeAll(users.filter((user) => user !== undefined));
}

const SPECIALS = [Number.NaN, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0, -0, 1, -2];

/** NaN, infinity and -0 only mean something where the entry point asks to keep them, and never mix with other values. */
function writeSpecials(gen: Generation): void {
  const { choose, writer, body, policy, inputs, results } = gen;
  if (writer.require(Capability.SignedZeroInfNanPreserve))
    writer.write(writer.modes, Op.ExecutionMode, [gen.main.id, ExecutionMode.SignedZeroInfNanPreserve, 32]);
  const loaded = (): Id => {
    const table = gen.invocations.map((points) => points.map(() => [exact(choose.oneOf(SPECIALS))]));
    return body.emit(Op.Load, F32, [gen.pointerTo(inputs.place(F32, true, (set, row) => table[set][row]))]);
  };
  const constant = (): Id => writer.splat(F32, exact(choose.oneOf([...SPECIALS, 0, 0, 1])));
  const a = choose.chance(0.8) ? loaded() : constant();
  const b = choose.chance(0.2) ? a : choose.chance() ? loaded() : constant();
  const operands = choose.shuffled([a, b]);
  const comparisons = FLOAT_COMPARISONS.flatMap((row) => [row[0], row[1]]);
  const opcodes = [...comparisons, Op.IsNan, Op.IsInf, Op.FAdd, Op.FSub, Op.FMul];
  for (const opcode of choose.shuffled(opcodes.filter((each) => policy.allows(core(each).name))).slice(0, 3)) {
    if (opcode === Op.FAdd || opcode === Op.FSub || opcode === Op.FMul) {
      const id = body.emit(opcode, F32, operands);
      writer.decorate(id, Decoration.NoContraction);
      results.observe(opaque(F32, id));
    } else {
      const id = body.emit(opcode, BOOL, comparisons.includes(opcode) ? operands : [a]);
      const isNegated = choose.chance() && policy.allows('OpLogicalNot');
      results.observe(opaque(BOOL, isNegated ? body.emit(Op.LogicalNot, BOOL, [id]) : id));
    }
  }
}

export const VALUE_STATEMENTS: readonly Statement[] = [
  { family: 'values', weight: 1, write: writeChain },
  { family: 'values', weight: 0.8, write: writeIdioms },
  { family: 'values', weight: 0.15, needs: ['OpSelect'], write: writeChoice },
  {
    family: 'values',
    weight: 0.4,
    suits: ({ policy, scope }) => policy.keepsSpecials && !scope.repeats,
    write: writeSpecials,
  },
];
