import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { IdSet } from './id-set.ts';

export interface ObservedValues {
  /** Numbers of the id's type: all that it takes, or the least and the greatest. */
  readonly values: readonly number[];
  readonly isRange: boolean;
}

/** What holds only for the pinned inputs. */
export class ObservationFacts {
  /** Booleans that were built from observed values. Their synonyms say which constant each equals. */
  readonly predicates: IdSet;
  private readonly valuesById = new Map<Id, ObservedValues & Pick<Instruction, 'block' | 'operands'>>();
  private count = 0;

  constructor(private readonly module: Module) {
    this.predicates = new IdSet(module.journal);
  }

  /** Whether other facts, such as dead blocks and synonyms, may hold only for the values that really reach them. */
  get any(): boolean {
    return this.count > 0;
  }

  noteUse(): void {
    this.count++;
    this.module.journal.record(() => this.count--);
  }

  /** Undefined too once the instruction has been moved or changed. */
  valuesOf(id: Id): ObservedValues | undefined {
    const known = this.valuesById.get(id);
    const definition = this.module.definition(id);
    return known && known.block === definition?.block && known.operands === definition?.operands ? known : undefined;
  }

  addValues({ id, block, operands }: Instruction, observed: ObservedValues): void {
    this.valuesById.set(id, { ...observed, block, operands });
    this.module.journal.record(() => this.valuesById.delete(id));
    this.noteUse();
  }
}
