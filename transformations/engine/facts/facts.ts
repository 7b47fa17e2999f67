import type { DataDescriptor, Fact } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import type { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPointerType } from '../../../spirv/types.ts';
import { IdSet } from './id-set.ts';
import { ObservationFacts } from './observations.ts';
import { SynonymFacts } from './synonyms.ts';
import { UniformFacts } from './uniforms.ts';

/**
 * What steps have established about a variant. Each `mark` and `add` method answers false, and records
 * nothing, where the fact makes no sense. Facts outlive their ids, as they do in spirv-fuzz.
 */
export class Facts {
  /** Blocks that never run. */
  readonly deadBlocks: IdSet;
  /** Functions that may be called from anywhere, given pointer arguments whose pointees are irrelevant. */
  readonly livesafeFunctions: IdSet;
  /** Ids for which any value of their type would do. See also `isIrrelevant`. */
  readonly irrelevantIds: IdSet;
  /** Pointers to memory whose content does not matter. */
  readonly irrelevantPointees: IdSet;
  readonly synonyms: SynonymFacts;
  readonly uniforms: UniformFacts;
  readonly observations: ObservationFacts;

  constructor(private readonly module: Module) {
    this.deadBlocks = new IdSet(module.journal);
    this.livesafeFunctions = new IdSet(module.journal);
    this.irrelevantIds = new IdSet(module.journal);
    this.irrelevantPointees = new IdSet(module.journal);
    this.synonyms = new SynonymFacts(module);
    this.uniforms = new UniformFacts(module);
    this.observations = new ObservationFacts(module);
  }

  isDead(block: Block): boolean {
    return this.deadBlocks.has(block.id);
  }

  markDead(block: Block): void {
    this.deadBlocks.add(block.id);
  }

  /** Marked so, or else a value other than a pointer that is computed in a dead block. */
  isIrrelevant(id: Id): boolean {
    if (this.irrelevantIds.has(id)) return true;
    const definition = this.module.definition(id);
    if (!definition?.block || definition.typeId === 0) return false;
    return this.isDead(definition.block) && !isPointerType(this.module, definition.typeId);
  }

  markIrrelevant(id: Id): boolean {
    return this.markUnlessSynonymous(this.irrelevantIds, id, false);
  }

  markPointeeIrrelevant(pointer: Id): boolean {
    return this.markUnlessSynonymous(this.irrelevantPointees, pointer, true);
  }

  addSynonym(a: DataDescriptor, b: DataDescriptor): boolean {
    return !this.isIrrelevant(a.object) && !this.isIrrelevant(b.object) && this.synonyms.add(a, b);
  }

  /** Records that `lhs` is the result of `opcode` on `rhs`. */
  addEquation(lhs: Id, opcode: Op, rhs: readonly Id[]): boolean {
    return ![lhs, ...rhs].some((id) => this.isIrrelevant(id)) && this.synonyms.addEquation(lhs, opcode, rhs);
  }

  /** Takes one fact of a `.facts` file. */
  add(fact: Fact): boolean {
    const { module } = this;
    if (fact.constantUniformFact) return this.uniforms.add(fact.constantUniformFact);
    if (fact.dataSynonymFact) return this.addSynonym(fact.dataSynonymFact.data1, fact.dataSynonymFact.data2);
    if (fact.idEquationFact)
      return this.addEquation(fact.idEquationFact.lhsId, fact.idEquationFact.opcode, fact.idEquationFact.rhsId);
    if (fact.idIsIrrelevant) return this.markIrrelevant(fact.idIsIrrelevant.resultId);
    if (fact.pointeeValueIsIrrelevantFact)
      return this.markPointeeIrrelevant(fact.pointeeValueIsIrrelevantFact.pointerId);
    const block = module.block(fact.blockIsDeadFact?.blockId ?? 0);
    if (block) this.markDead(block);
    const fn = module.function(fact.functionIsLivesafeFact?.functionId ?? 0);
    const isLivesafe = fn !== undefined && !fn.isEntryPoint;
    if (isLivesafe) this.livesafeFunctions.add(fn.id);
    return block !== undefined || isLivesafe;
  }

  private markUnlessSynonymous(set: IdSet, id: Id, wantsPointer: boolean): boolean {
    const type = this.module.typeOf(id);
    if (type === 0 || isPointerType(this.module, type) !== wantsPointer || this.synonyms.hasAny(id)) return false;
    set.add(id);
    return true;
  }
}
