import { isDecorated } from '../../../../spirv/decorations.ts';
import { Capability, Op } from '../../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../../spirv/instruction.ts';
import { floatWords, integerWords } from '../../../../spirv/literals.ts';
import { sameWords } from '../../../../spirv/module.ts';
import { encodeString } from '../../../../spirv/strings.ts';
import type { Context } from '../../../engine/context.ts';
import { capabilityForWidth } from '../../../shared/types/type-rules.ts';
import { isBool, isFloat, type Shape, type Value, valueWith, withLanes } from './shape.ts';

const GLSL_SET = 'GLSL.std.450';
const GLSL_SET_WORDS = encodeString(GLSL_SET);

export type Literal = number | bigint;

/** The capability that arithmetic in the shape needs, if any. */
export function capabilityFor(shape: Shape): Capability | undefined {
  return capabilityForWidth(shape.sort, shape.width);
}

/**
 * The types, constants and capabilities that new code needs. Each takes an id even where the module has it already,
 * so that a step still applies once the steps that happened to declare it are gone.
 */
export class Declarations {
  /** Those that the module lacks. */
  readonly capabilities: Capability[] = [];
  private readonly wanted: Instruction[] = [];
  private readonly missing: Instruction[] = [];
  /** Nearly every instruction asks for a type, and few differ. */
  private readonly types: Value[] = [];

  constructor(
    private readonly context: Context,
    private readonly nextId: () => Id,
  ) {}

  /** An undecorated type, constant or OpUndef. */
  global(opcode: Op, type: Id, operands: readonly number[]): Id {
    for (const known of this.wanted) {
      if (known.opcode === opcode && known.typeId === type && sameWords(known.operands, operands)) return known.id;
    }
    const freshId = this.nextId();
    const found = this.find(opcode, type, operands);
    const declaration = new Instruction(opcode, type, found || freshId, operands);
    this.wanted.push(declaration);
    if (found === 0) this.missing.push(declaration);
    return declaration.id;
  }

  glslSet(): Id {
    return this.global(Op.ExtInstImport, 0, GLSL_SET_WORDS);
  }

  type(shape: Shape): Id {
    if (shape.aggregate !== 0) return shape.aggregate;
    const { sort, width, signed, lanes } = shape;
    for (const known of this.types)
      if (known.sort === sort && known.width === width && known.signed === signed && known.lanes === lanes)
        return known.id;
    const id = this.newType(shape);
    this.types.push(valueWith(id, shape));
    return id;
  }

  /** A scalar or vector with a value for each lane. A specialisation constant gets no SpecId, so it keeps its value. */
  constant(shape: Shape, lanes: readonly Literal[], isSpec = false): Id {
    const type = this.type(shape);
    if (shape.lanes > 1) {
      const scalar = withLanes(shape, 1);
      const parts = lanes.map((lane) => this.constant(scalar, [lane], isSpec));
      return this.global(isSpec ? Op.SpecConstantComposite : Op.ConstantComposite, type, parts);
    }
    const literal = lanes[0];
    if (isBool(shape)) {
      const [whenTrue, whenFalse] = isSpec
        ? [Op.SpecConstantTrue, Op.SpecConstantFalse]
        : [Op.ConstantTrue, Op.ConstantFalse];
      return this.global(literal ? whenTrue : whenFalse, type, []);
    }
    const words = isFloat(shape)
      ? floatWords(Number(literal), shape.width)
      : integerWords(literal, shape.width, this.hasSign(shape));
    return this.global(isSpec ? Op.SpecConstant : Op.Constant, type, words);
  }

  declare(): void {
    const { module, edit } = this.context;
    for (const capability of this.capabilities) edit.requireCapability(capability);
    for (const declaration of this.missing)
      edit.insert(declaration.opcode === Op.ExtInstImport ? module.imports : module.globals, declaration);
  }

  private newType(shape: Shape): Id {
    const { module } = this.context;
    if (shape.lanes > 1) return this.global(Op.TypeVector, 0, [this.type(withLanes(shape, 1)), shape.lanes]);
    if (isBool(shape)) return this.global(Op.TypeBool, 0, []);
    const capability = capabilityFor(shape);
    if (capability !== undefined && !module.declares(capability) && !this.capabilities.includes(capability))
      this.capabilities.push(capability);
    return this.global(shape.sort, 0, isFloat(shape) ? [shape.width] : [shape.width, Number(this.hasSign(shape))]);
  }

  /** Kernels have only unsigned types, which every signed operation takes too. */
  private hasSign({ signed }: Shape): boolean {
    return signed && !this.context.module.declares(Capability.Kernel);
  }

  private find(opcode: Op, type: Id, operands: readonly number[]): Id {
    const { module, facts } = this.context;
    if (opcode === Op.ExtInstImport) return module.findImport(GLSL_SET);
    if (opcode >= Op.SpecConstantTrue && opcode <= Op.SpecConstantComposite) return 0;
    const decorationMatters = (opcode >= Op.TypeArray && opcode <= Op.TypeStruct) || opcode === Op.ConstantComposite;
    return module.findGlobal(
      opcode,
      type,
      operands,
      (id) => !facts.isIrrelevant(id) && !(decorationMatters && isDecorated(module, id)),
    );
  }
}
