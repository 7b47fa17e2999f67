import type { Id } from './instruction.ts';

/** The array grows only while it would have no more than this many places for each entry. */
const PLACES_PER_ENTRY = 16;
const FREE_PLACES = 4096;

/** A map from ids that reads like an array. Ids far above the others go to a side table, so they cost no memory. */
export class IdTable<T> {
  private readonly near: (T | undefined)[] = [undefined];
  private far: Map<Id, T | undefined> | undefined = undefined;
  private writes = 0;

  get(id: Id): T | undefined {
    return id < this.near.length ? this.near[id] : this.far?.get(id);
  }

  set(id: Id, value: T | undefined): void {
    this.writes++;
    if (id < this.near.length) this.near[id] = value;
    else this.setBeyond(id, value);
  }

  private setBeyond(id: Id, value: T | undefined): void {
    const { near, far } = this;
    if (id < FREE_PLACES + PLACES_PER_ENTRY * this.writes) {
      while (near.length < id) near.push(far?.get(near.length));
      near.push(value);
    } else {
      this.far ??= new Map();
      this.far.set(id, value);
    }
  }
}
