import type { ExpressionNode } from '../../../../proto/messages.generated.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Chooser } from '../../../engine/generation/chooser.ts';
import { evaluateNode, type Known, MAX_NODES, shapeNamed } from './expression.ts';
import { OPERATORS, type Operator, type Typing } from './operations.ts';
import { drawTellingBits } from './parameters.ts';
import { isBool, isFloat, isInt, type Shape } from './shape.ts';

const named = (text: string): string[] => text.split(' ');
const withTyping = (...typings: Typing[]): string[] =>
  [...OPERATORS].flatMap(([name, { typing }]) => (typings.includes(typing) ? [name] : []));

/** Folding rules match neighbouring operations of one family, so an expression mostly keeps to one. */
const INTEGER_FAMILIES = [
  named('IAdd ISub SNegate'),
  named('IAdd ISub SNegate IMul'),
  named('IMul SDiv SNegate'),
  named('IMul SDiv UDiv UMod SRem SMod SNegate'),
  named('BitwiseAnd BitwiseOr BitwiseXor Not'),
  named('BitwiseAnd BitwiseAnd IAdd ISub ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic BitwiseOr'),
  named('SMin SMax UMin UMax SClamp UClamp SAbs SSign SNegate IAdd'),
  named('SConvert UConvert Bitcast BitwiseAnd ShiftLeftLogical ShiftRightArithmetic IAdd'),
  withTyping('integers', 'unsigned', 'word', 'shift', 'resize', 'to-float', 'integer-comparison'),
];
const FLOAT_FAMILIES = [
  named('FAdd FSub FNegate'),
  named('FAdd FSub FNegate FMul'),
  named('FMul FDiv FDiv FNegate'),
  withTyping('floats', 'float-resize', 'to-integer', 'float-comparison'),
];
const BOOLEAN_FAMILY = [...withTyping('booleans'), ...named('Select Select Select')];
const COMPARISONS = { i: withTyping('integer-comparison'), f: withTyping('float-comparison') };
/** In quarters. */
const FLOATS = [0, 4, 4, -4, 8, 8, -8, 2, 16, -16, 12, 24, 1, -2, 6, 48, 32, 36, -20];
const ATTEMPTS = 6;

/** Grows a random expression from its leaves up, keeping only the nodes that have one value. */
export class ExpressionGrower {
  readonly nodes: ExpressionNode[] = [];
  readonly values: Known[] = [];
  private readonly integerFamily: readonly string[];
  private readonly floatFamily: readonly string[];
  /** How often an integer operand or result has the other sign. */
  private readonly mismatches: number;

  /** `types` are the names of those that it may use, and `canUse` tells which operations. */
  constructor(
    private readonly choose: Chooser,
    private readonly laneCount: number,
    private readonly types: readonly string[],
    private readonly canUse: (operation: string) => boolean,
  ) {
    this.integerFamily = choose.oneOf(INTEGER_FAMILIES);
    this.floatFamily = choose.oneOf(FLOAT_FAMILIES);
    this.mismatches = choose.oneOf([0, 0, 0.3]);
  }

  /** Ends with a node that can be compared with its value. */
  grow(): void {
    const { choose } = this;
    const type = this.typeLike(choose.oneOf(['i', 'i', 'i', 'i', 'f', 'f', 'b']));
    const root = this.chain(type, choose.between(1, 4), true);
    // Nodes that the root does not need are gone, so it is the last.
    if (this.values[root].isRough)
      this.add({ operation: 'Round', type: this.nodes[root].type, operand: [root], word: [] });
  }

  private chain(type: string, length: number, mayBranch: boolean): number {
    let top = this.leaf(type, this.choose.oneOf(['Constant', 'SpecConstant', 'SpecConstant', 'Opaque', 'Opaque']));
    for (let left = length; left > 0 && this.nodes.length < MAX_NODES - 12; left--) {
      for (let tries = ATTEMPTS; tries > 0; tries--) {
        const size = this.nodes.length;
        if (this.extend(top, mayBranch)) {
          top = this.nodes.length - 1;
          break;
        }
        this.nodes.length = this.values.length = size;
      }
    }
    return top;
  }

  private extend(top: number, mayBranch: boolean): boolean {
    const { choose } = this;
    const { type } = this.nodes[top];
    const operation = this.operationFor(this.values[top].shape);
    const { typing, arity } = OPERATORS.get(operation) as Operator;
    if (!this.canUse(operation)) return false;
    const resultType = this.resultType(typing, operation, type);
    const place = typing === 'select' || (typing === 'shift' && choose.chance(0.9)) ? 0 : choose.below(arity);
    const operand = times(arity, (at) => {
      if (at === place) return top;
      if (typing === 'shift' && at === 1)
        return this.leaf(this.typeLike('i'), 'Constant', this.values[top].shape.width);
      const otherType = typing === 'select' ? resultType : this.perhapsMismatched(type);
      if (mayBranch && choose.chance(0.25)) return this.chain(otherType, 1, false);
      const earlier = choose.chance(0.15) ? choose.below(top + 1) : -1;
      return this.nodes[earlier]?.type === otherType
        ? earlier
        : this.leaf(otherType, choose.chance(0.08) ? 'ConstantNull' : 'Constant');
    });
    return this.add({ operation, type: resultType, operand, word: [] });
  }

  private operationFor(shape: Shape): string {
    const { choose } = this;
    if (isBool(shape)) return choose.oneOf(BOOLEAN_FAMILY);
    if (choose.chance(0.08)) return choose.oneOf(COMPARISONS[isInt(shape) ? 'i' : 'f']);
    return choose.oneOf(isInt(shape) ? this.integerFamily : this.floatFamily);
  }

  private resultType(typing: Typing, operation: string, type: string): string {
    switch (typing) {
      case 'integer-comparison':
      case 'float-comparison':
        return 'bool';
      case 'select':
        return this.typeLike(this.choose.oneOf(['i', 'i', 'f', 'b']));
      case 'resize':
      case 'to-integer':
        return this.typeLike('i');
      case 'to-float':
      case 'float-resize':
        return this.typeLike('f');
      default:
        return operation === 'Bitcast' ? this.otherSign(type) : this.perhapsMismatched(type);
    }
  }

  /** `sort` is `b`, `f`, or `i` for an integer of either sign. */
  private typeLike(sort: string): string {
    return this.choose.oneOf(this.types.filter((type) => type[0] === sort || (type[0] === 'u' && sort === 'i')));
  }

  private otherSign(type: string): string {
    const twin = (type[0] === 'i' ? 'u' : 'i') + type.slice(1);
    return type[0] !== 'f' && this.types.includes(twin) ? twin : type;
  }

  private perhapsMismatched(type: string): string {
    return this.choose.chance(this.mismatches) ? this.otherSign(type) : type;
  }

  private leaf(type: string, operation: string, below?: number): number {
    const { choose, laneCount } = this;
    const shape = shapeNamed(type) as Shape;
    const draw = (): number[] => {
      if (isBool(shape) || below !== undefined) return [choose.below(below ?? 2), 0];
      if (isFloat(shape)) return [(choose.oneOf(FLOATS) & (shape.width === 16 ? ~3 : ~0)) >>> 0, 0];
      const bits = drawTellingBits(choose, shape.width);
      return [Number(BigInt.asUintN(32, bits)), Number(bits >> 32n)];
    };
    const first = draw();
    const isSplat = choose.chance(0.4);
    const word = first.slice();
    for (let lane = 1; lane < laneCount; lane++) word.push(...(isSplat ? first : draw()));
    this.add({ operation, type, operand: [], word: operation === 'ConstantNull' ? [] : word });
    return this.nodes.length - 1;
  }

  private add(node: ExpressionNode): boolean {
    const value = evaluateNode(node, this.values, this.laneCount);
    if (!value) return false;
    this.nodes.push(node);
    this.values.push(value);
    return true;
  }
}
