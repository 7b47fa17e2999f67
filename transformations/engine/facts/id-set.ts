import { IdTable } from '../../../spirv/id-table.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Journal } from '../../../spirv/journal.ts';

/** A set of ids that the journal can roll back and that a proposer can draw from. */
export class IdSet {
  private readonly list: Id[] = [];
  private readonly places = new IdTable<number>();

  constructor(private readonly journal: Journal) {}

  /** In no particular order. An id here may no longer be defined. */
  get ids(): readonly Id[] {
    return this.list;
  }

  has(id: Id): boolean {
    return this.places.get(id) !== undefined;
  }

  add(id: Id): void {
    if (this.has(id)) return;
    this.places.set(id, this.list.push(id) - 1);
    if (this.journal.recording) this.journal.record(() => this.delete(id));
  }

  delete(id: Id): void {
    const place = this.places.get(id);
    if (place === undefined) return;
    const last = this.list.pop() as Id;
    if (last !== id) {
      this.list[place] = last;
      this.places.set(last, place);
    }
    this.places.set(id, undefined);
    if (this.journal.recording) this.journal.record(() => this.add(id));
  }
}
