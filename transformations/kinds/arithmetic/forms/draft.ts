import { type Glsl, Op } from '../../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../../spirv/instruction.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Context } from '../../../engine/context.ts';
import { Expansion } from '../expansion.ts';
import { Declarations, type Literal } from './declarations.ts';
import type { Parameters } from './parameters.ts';
import {
  aggregateShape,
  boolShape,
  intShape,
  isBool,
  isFloat,
  isInt32,
  type Shape,
  type Value,
  valueWith,
  withLanes,
} from './shape.ts';

/** A number stands for a constant that is shaped like the operands beside it. */
export type Operand = Value | Literal;

function isComparison(opcode: Op): boolean {
  return opcode >= Op.IEqual && opcode <= Op.FUnordGreaterThanEqual;
}

/** Code that is not in the module yet, with the declarations that it needs. Writing it changes nothing. */
export class Draft extends Expansion {
  readonly declarations: Declarations;
  /** Edits that `insertBefore` makes once the declarations are in. */
  readonly edits: (() => void)[] = [];
  /** The input that opaque values rest on, once it has been read. */
  unknown: Value | undefined = undefined;
  private codeRefusal: string | undefined = undefined;

  constructor(
    readonly context: Context,
    readonly anchor: Instruction,
    readonly parameters: Parameters,
    freshIds?: readonly Id[],
  ) {
    super(context.module, freshIds);
    this.declarations = new Declarations(context, () => this.nextId());
  }

  /** Why the module cannot take this code, whatever its ids. */
  get refusal(): string | undefined {
    const mayAddCapabilities = this.module.isShader && !this.context.validation.targetEnv?.startsWith('open');
    return this.declarations.capabilities.length > 0 && !mayAddCapabilities
      ? 'capability-not-allowed'
      : this.codeRefusal;
  }

  override insertBefore(context: Context, anchor: Instruction): void {
    this.declarations.declare();
    for (const edit of this.edits) edit();
    super.insertBefore(context, anchor);
  }

  /** An instruction whose operands are given as words. */
  write(opcode: Op, shape: Shape, ...words: number[]): Value {
    if (opcode >= Op.BitFieldInsert && opcode <= Op.BitCount && !(this.module.isShader && isInt32(shape)))
      this.codeRefusal = 'no-bit-field-instructions';
    return valueWith(this.op(opcode, this.declarations.type(shape), ...words), shape);
  }

  /** An operation whose result is shaped like its first value, or a comparison. */
  apply(opcode: Op, ...operands: Operand[]): Value {
    const model = modelOf(operands);
    return this.convert(opcode, isComparison(opcode) ? boolShape(model.lanes) : model, ...operands);
  }

  /** An operation with a result of another shape. */
  convert(opcode: Op, shape: Shape, ...operands: Operand[]): Value {
    return this.write(opcode, shape, ...this.idsOf(operands));
  }

  /** Like `apply`, or with a shape like `convert`, for GLSL.std.450. */
  glsl(instruction: Glsl, operands: readonly Operand[], shape: Shape = modelOf(operands)): Value {
    if (!this.module.isShader) this.codeRefusal = 'no-glsl-instructions';
    return this.write(Op.ExtInst, shape, this.declarations.glslSet(), instruction, ...this.idsOf(operands));
  }

  /** A bit cast, unless the value has that type already. */
  cast(value: Value, shape: Shape): Value {
    const isSame = this.declarations.type(value) === this.declarations.type(shape);
    return isSame ? value : this.convert(Op.Bitcast, shape, value);
  }

  /** A scalar condition is repeated for each lane, as SPIR-V wants before 1.4. */
  select(condition: Value, whenTrue: Operand, whenFalse: Operand): Value {
    const model = modelOf([whenTrue, whenFalse]);
    const mask = condition.lanes < model.lanes ? this.splat(condition, model.lanes) : condition;
    return this.write(Op.Select, model, mask.id, ...this.idsOf([whenTrue, whenFalse]));
  }

  lane(vector: Value, at: number): Value {
    return vector.lanes > 1 ? this.write(Op.CompositeExtract, withLanes(vector, 1), vector.id, at) : vector;
  }

  insert(part: Value, whole: Value, path: readonly number[]): Value {
    return this.write(Op.CompositeInsert, whole, part.id, whole.id, ...path);
  }

  vector(parts: readonly Operand[]): Value {
    const lanes = parts.reduce<number>((sum, part) => sum + (typeof part === 'object' ? part.lanes : 1), 0);
    return this.convert(Op.CompositeConstruct, withLanes(modelOf(parts), lanes), ...parts);
  }

  splat(scalar: Value, lanes: number): Value {
    return lanes > 1 ? this.vector(times(lanes, () => scalar)) : scalar;
  }

  shuffle(first: Value, second: Value, lanes: readonly number[]): Value {
    return this.write(Op.VectorShuffle, withLanes(first, lanes.length), first.id, second.id, ...lanes);
  }

  /** The struct type of an instruction with two results. */
  pairOf(first: Shape, second: Shape): Shape {
    const members = [first, second].map((shape) => this.declarations.type(shape));
    return aggregateShape(Op.TypeStruct, this.declarations.global(Op.TypeStruct, 0, members));
  }

  members(struct: Value, ...shapes: Shape[]): Value[] {
    return shapes.map((shape, at) => this.write(Op.CompositeExtract, shape, struct.id, at));
  }

  /** One literal for all lanes, or one for each. */
  constant(shape: Shape, literal: Literal | readonly Literal[]): Value {
    const lanes = typeof literal === 'object' ? literal : times(shape.lanes, () => literal);
    return valueWith(this.declarations.constant(shape, lanes), shape);
  }

  /** An unsigned 32-bit scalar. */
  count(literal: number): Value {
    return this.constant(intShape(), literal);
  }

  blank(opcode: Op.ConstantNull | Op.Undef, shape: Shape): Value {
    return valueWith(this.declarations.global(opcode, this.declarations.type(shape), []), shape);
  }

  flag(): boolean {
    return this.parameters.below(2) === 1;
  }

  oneOf<T>(items: readonly T[]): T {
    return items[this.parameters.below(items.length)];
  }

  /** The operands in either order. */
  commuted(opcode: Op, a: Operand, b: Operand): Value {
    return this.flag() ? this.apply(opcode, b, a) : this.apply(opcode, a, b);
  }

  /** Bits for each lane of an integer shape, from the parameters. */
  anyBits({ width, lanes }: Shape): bigint[] {
    const first = this.parameters.bits(width);
    const differ = lanes > 1 && this.flag();
    return times(lanes, (at) => (at > 0 && differ ? this.parameters.bits(width) : first));
  }

  /** A constant from the parameters. Floats are small, and a zero is sometimes spelt OpConstantNull. */
  anyConstant(shape: Shape): Value {
    if (shape.aggregate !== 0 || this.parameters.below(8) === 7) return this.blank(Op.ConstantNull, shape);
    if (isBool(shape))
      return this.constant(
        shape,
        times(shape.lanes, () => this.parameters.below(2)),
      );
    if (isFloat(shape))
      return this.constant(
        shape,
        times(shape.lanes, () => this.parameters.below(9) / 2 - 2),
      );
    return this.constant(shape, this.anyBits(shape));
  }

  /** For a place that is never read. A null aggregate is rare, as it crashes spirv-opt so readily that it hides other bugs. */
  filler(shape: Shape): Value {
    const isUndefined = shape.aggregate !== 0 ? this.parameters.below(32) < 31 : this.parameters.below(3) === 2;
    return isUndefined ? this.blank(Op.Undef, shape) : this.anyConstant(shape);
  }

  private idsOf(operands: readonly Operand[]): Id[] {
    return operands.map(
      (operand) => (typeof operand === 'object' ? operand : this.constant(modelOf(operands), operand)).id,
    );
  }
}

function modelOf(operands: readonly Operand[]): Value {
  return operands.find((operand) => typeof operand === 'object') as Value;
}
