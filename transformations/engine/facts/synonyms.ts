import type { DataDescriptor } from '../../../proto/messages.generated.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentCountOf, componentOpcodeOf, elementCountOf, typeAtPath, widthOf } from '../../../spirv/types.ts';
import { areProvedEqual, datum, type Equation, Equivalence, type Group, type Term } from './equivalence.ts';

export { datum };

/** Equal composites have equal parts, of which this many and the last are recorded. */
const EXPANDED_PARTS = 10;
const NONE: readonly never[] = [];

const ARITIES = new Map([
  [Op.IAdd, 2],
  [Op.ISub, 2],
  [Op.SNegate, 1],
  [Op.LogicalNot, 1],
  [Op.Bitcast, 1],
  [Op.ConvertSToF, 1],
  [Op.ConvertUToF, 1],
]);

/** The equations of a group, which spirv-fuzz finds only through its present leader. */
function equationsLedBy(term: Term): readonly Equation[] {
  return term.group?.leader === term ? term.group.equations : NONE;
}

function takesPart(term: Term | undefined): boolean {
  return term !== undefined && (term.group !== undefined || term.parts?.some(takesPart) === true);
}

function isBeyondDoubt({ operands, result }: Equation): boolean {
  return !result.group?.isDoubtful && !operands.some(({ group }) => group?.isDoubtful);
}

/**
 * Which values are equal wherever both are available. It infers exactly what spirv-fuzz infers, since that decides
 * which steps apply. Not all of that is true, so it also tracks which equalities are certain.
 */
export class SynonymFacts {
  private readonly relation: Equivalence;
  private hasChangedSinceClosure = false;

  constructor(private readonly module: Module) {
    this.relation = new Equivalence(module.journal);
  }

  /** The ids that facts mention as wholes, to draw from. One may be alone in its class, or no longer defined. */
  get ids(): readonly Id[] {
    return this.relation.ids;
  }

  /** The ids equal to `id`, itself included, to draw from. One may no longer be defined. */
  idsEqualTo(id: Id): readonly Id[] {
    return this.relation.findId(id)?.group?.ids ?? NONE;
  }

  /** Like `idsEqualTo`, with the parts of composites. */
  dataEqualTo(data: DataDescriptor): readonly DataDescriptor[] {
    return this.relation.find(data)?.group?.members ?? NONE;
  }

  areSynonymous(a: DataDescriptor, b: DataDescriptor): boolean {
    const group = this.relation.find(a)?.group;
    return group !== undefined && group === this.relation.find(b)?.group;
  }

  /** Whether two ids are synonyms by facts that all hold. To rely on any other synonym is a hazard. */
  areCertainlyEqual(a: Id, b: Id): boolean {
    return a === b || this.isCertain(datum(a), datum(b));
  }

  /** Like `areCertainlyEqual`, for parts of composites too. */
  isCertain(a: DataDescriptor, b: DataDescriptor): boolean {
    const first = this.relation.find(a);
    const second = this.relation.find(b);
    return first !== undefined && second !== undefined && areProvedEqual(first, second);
  }

  hasAny(id: Id): boolean {
    return this.relation.findId(id)?.group !== undefined;
  }

  /** Like `hasAny`, for the id or any part of it. */
  mentions(id: Id): boolean {
    return takesPart(this.relation.findId(id));
  }

  /** `isCertain` is false for a fact that spirv-fuzz records although it may not hold. */
  add(a: DataDescriptor, b: DataDescriptor, isCertain = true): boolean {
    if (!this.areComparable(this.typeOf(a), this.typeOf(b))) return false;
    this.equate(this.relation.termFor(a), this.relation.termFor(b), isCertain);
    return true;
  }

  /** `isReliable` tells whether an operand may be cancelled out, or for OpBitcast whether it keeps its bits. */
  addEquation(lhs: Id, opcode: Op, rhs: readonly Id[], isReliable: (operand: Id) => boolean = () => true): boolean {
    const { module, relation } = this;
    if (module.typeOf(lhs) === 0 || rhs.some((id) => module.typeOf(id) === 0)) return false;
    if (rhs.length !== (ARITIES.get(opcode) ?? rhs.length)) return false;
    if (opcode === Op.Bitcast && !this.areComparable(module.typeOf(lhs), module.typeOf(rhs[0]))) return false;
    const result = relation.termFor(datum(lhs));
    relation.groupOf(result);
    const operands = rhs.map((id) => relation.groupOf(relation.termFor(datum(id))).leader);
    this.infer({ result, opcode, operands }, (at) => isReliable(rhs[at]));
    return true;
  }

  /** Equates composites of one type whose parts are all equal, passing over classes of more than `maxClassSize`. */
  computeClosure(maxClassSize: number): void {
    if (!this.hasChangedSinceClosure) return;
    const passedOver = new Set<Term>();
    for (let batch = this.relation.swapUnsettled([]); batch.length > 0; batch = this.relation.swapUnsettled([])) {
      for (const whole of new Set(batch)) if (!this.joinTwins(whole, maxClassSize)) passedOver.add(whole);
    }
    this.relation.swapUnsettled([...passedOver]);
    this.setChanged(false);
  }

  private typeOf({ object, index }: DataDescriptor): Id {
    return typeAtPath(this.module, this.module.typeOf(object), index);
  }

  private areComparable(a: Id, b: Id): boolean {
    const { module } = this;
    if (a === b) return a !== 0 && module.opcodeOf(a) !== Op.TypeVoid;
    const width = widthOf(module, a);
    return width !== 0 && width === widthOf(module, b) && componentCountOf(module, a) === componentCountOf(module, b);
  }

  private setChanged(hasChanged: boolean): void {
    if (this.hasChangedSinceClosure === hasChanged) return;
    this.hasChangedSinceClosure = hasChanged;
    this.module.journal.record(() => {
      this.hasChangedSinceClosure = !hasChanged;
    });
  }

  private equate(a: Term, b: Term, isCertain: boolean): void {
    if (this.relation.join(a, b, isCertain)) this.setChanged(true);
    this.equateConversionsOf(a);
    const count = elementCountOf(this.module, this.typeOf(a));
    for (let at = 0; at < count && at < EXPANDED_PARTS; at++) this.equate(a.part(at), b.part(at), isCertain);
    if (count > EXPANDED_PARTS) this.equate(a.part(count - 1), b.part(count - 1), isCertain);
  }

  private equateConversionsOf(term: Term): void {
    const { conversions } = term.group as Group;
    if (conversions.length < 2 || componentOpcodeOf(this.module, this.typeOf(term)) !== Op.TypeInt) return;
    const firsts = new Map<Op, Term>();
    for (const conversion of conversions) {
      const { leader, members } = conversion.result.group as Group;
      const result = this.exists(leader) ? leader : members.find((member) => this.exists(member));
      if (!result) continue;
      const first = firsts.get(conversion.opcode);
      if (!first) firsts.set(conversion.opcode, result);
      else if (first.group !== result.group)
        this.equate(result, first, isBeyondDoubt(conversion) && !first.group?.isDoubtful);
    }
  }

  private exists({ object }: Term): boolean {
    return this.module.definition(object) !== undefined;
  }

  private infer(equation: Equation, isReliable: (operand: number) => boolean): void {
    const { result, opcode, operands } = equation;
    const group = result.group as Group;
    const isKnown = group.equations.some(
      (known) => known.opcode === opcode && known.operands.every((operand, at) => operand === operands[at]),
    );
    if (isKnown) return;
    this.relation.attach(group, 'equations', equation);
    switch (opcode) {
      case Op.ConvertSToF:
      case Op.ConvertUToF:
        this.relation.attach(operands[0].group as Group, 'conversions', equation);
        this.equateConversionsOf(operands[0]);
        break;
      case Op.Bitcast:
        if (group !== operands[0].group) this.equate(result, operands[0], isBeyondDoubt(equation) && isReliable(0));
        break;
      case Op.IAdd:
      case Op.ISub:
        this.cancel(equation, 1, isReliable);
        this.cancel(equation, 0, isReliable);
        break;
      case Op.SNegate:
      case Op.LogicalNot:
        for (const inner of equationsLedBy(operands[0])) {
          if (inner.opcode === opcode) this.equate(result, inner.operands[0], isBeyondDoubt(inner) && isReliable(0));
        }
    }
  }

  /** Cancels one operand of a sum or difference against its twin inside the other operand. */
  private cancel(outer: Equation, cancelled: number, isReliable: (operand: number) => boolean): void {
    const { result, operands } = outer;
    for (const inner of equationsLedBy(operands[1 - cancelled])) {
      if (inner.opcode !== Op.IAdd && inner.opcode !== Op.ISub) continue;
      const innerSign = outer.opcode === Op.ISub && cancelled === 0 ? -1 : 1;
      const ownSign = outer.opcode === Op.ISub && cancelled === 1 ? -1 : 1;
      const signOf = (at: number): number => (inner.opcode === Op.ISub && at === 1 ? -innerSign : innerSign);
      for (let twin = 0; twin < 2; twin++) {
        if (signOf(twin) === ownSign || inner.operands[twin].group !== operands[cancelled].group) continue;
        const rest = inner.operands[1 - twin];
        const isCertain = isBeyondDoubt(inner) && isReliable(cancelled);
        if (signOf(1 - twin) === 1) this.equate(result, rest, isCertain);
        else {
          if (!isCertain) this.relation.doubt(result.group as Group);
          this.infer({ result, opcode: Op.SNegate, operands: [rest] }, () => isCertain);
        }
      }
    }
  }

  /** Answers false if a class was too large to look at. */
  private joinTwins(whole: Term, maxClassSize: number): boolean {
    const type = this.typeOf(whole);
    const count = elementCountOf(this.module, type);
    const parts: Term[] = [];
    for (let at = 0; at < count; at++) {
      const part = whole.parts?.[at];
      if (!part?.group) return true;
      parts.push(part);
    }
    const sizes = parts.map(({ group }) => (group as Group).members.length);
    if (sizes.some((size) => size > maxClassSize)) return false;
    const rarest = sizes.reduce((best, size, at) => (size < sizes[best] ? at : best), 0);
    for (const { whole: twin } of parts[rarest]?.group?.members.slice() ?? NONE) {
      const twinParts = twin?.parts;
      if (!twinParts || twin === whole || (twin.group && twin.group === whole.group)) continue;
      if (!parts.every((part, at) => part.group === twinParts[at]?.group) || this.typeOf(twin) !== type) continue;
      const isCertain = parts.every((part, at) => areProvedEqual(part, twinParts[at] as Term));
      this.relation.join(whole, twin, isCertain);
    }
    return true;
  }
}
