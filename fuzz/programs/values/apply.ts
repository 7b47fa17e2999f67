// Applies an instruction to values, if it is safe at every point where it may run.
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import type { Generation } from '../generation.ts';
import { BOOL, type Type } from '../module/types.ts';
import { integerForm, ORDERINGS } from '../operations/integers.ts';
import { core, type Form, type Instruction } from '../operations/operation.ts';
import { isSpecialisable } from '../operations/table.ts';
import { type Cells, HOLE } from './cells.ts';
import { ancestorsOf, type Point, ROOT, SET_DEPTH, Value } from './value.ts';

function write({ writer, body }: Generation, instruction: Instruction, form: Form, operands: readonly number[]): Id {
  const { opcode, isGlsl } = instruction;
  for (const capability of form.capabilities ?? []) writer.require(capability);
  const id = isGlsl
    ? body.emit(Op.ExtInst, form.result, [writer.glsl, opcode, ...operands])
    : body.emit(opcode, form.result, operands);
  if (form.isStrict) writer.decorate(id, Decoration.NoContraction);
  return id;
}

/** With `specialises`, an instruction on constants becomes an OpSpecConstantOp where it can. */
export function apply(
  gen: Generation,
  instruction: Instruction,
  form: Form,
  operands: readonly Value[],
  specialises = false,
): Value | undefined {
  const { writer, body } = gen;
  const hasHoles = operands.some((operand) => operand.hasHoles);
  if (hasHoles && !form.moves) return undefined;
  // What some devices leave undefined must not decide whether the next instruction is defined.
  let isFragile = operands.some(({ nature }) => nature === 'fragile');
  if (operands.some(({ nature }, at) => nature === 'fragile' && form.domains?.[at])) return undefined;
  const isGlobal =
    specialises && operands.every((operand) => operand.isGlobal) && isSpecialisable(instruction, writer.minor);
  const depth = Math.max(...operands.map((operand) => operand.depth));
  // A global is worked out whether or not its user runs. Code that never runs is safe for any values of its variables.
  const points = depth === 0 ? [] : isGlobal && depth === SET_DEPTH ? gen.sets : ancestorsOf(body.points, depth);
  const knowledge = new Map<Point, Cells>();
  for (const point of points.length > 0 ? points : [ROOT]) {
    const given = operands.map((operand) => (operand.hasHoles && point === ROOT ? operand.sample : operand.at(point)));
    const cells = form.evaluate(given);
    if (!cells || (form.moves && cells.every((cell) => cell === HOLE))) return undefined;
    isFragile ||= form.isFragile?.(given) ?? false;
    knowledge.set(point, cells);
  }
  const words = (): number[] => [...operands.map(({ id }) => id), ...(form.literals ?? [])];
  if (!isGlobal || form.literals?.includes(UNDEFINED_LANE))
    return new Value(
      form.result,
      knowledge,
      () => write(gen, instruction, form, words()),
      isFragile ? 'fragile' : 'computed',
    );
  const declare = (): Id =>
    writer.declare(Op.SpecConstantOp, writer.typeId(form.result), [instruction.opcode, ...words()]);
  return new Value(form.result, knowledge, declare, isFragile ? 'fragile' : 'specialised');
}

/** An instruction on scalar integers or booleans that is defined for these operands. */
export function compute(gen: Generation, opcode: Op, ...operands: readonly Value[]): Value {
  const types: Type[] = operands.map(({ type }) => type);
  const compares = opcode === Op.IEqual || opcode === Op.INotEqual || ORDERINGS.includes(opcode);
  return apply(gen, core(opcode), integerForm(core(opcode), compares ? BOOL : types[0], types), operands) as Value;
}
