import type { Id } from './instruction.ts';

/** The array grows only while it would have no more than this many places for each entry. */
const PLACES_PER_ENTRY = 16;
const FREE_PLACES = 4096;
const NO_PLACES = new Array<never>(0);

/** A map from ids that reads like an array. Ids far above the others go to a side table, so they cost no memory. */
export class IdTable<T> {
  private near: (T | undefined)[] = NO_PLACES;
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
    if (id < FREE_PLACES + PLACES_PER_ENTRY * this.writes) {
      const { near, far } = this;
      const larger = new Array<T | undefined>(2 * id + 256);
      for (let at = 0; at < near.length; at++) larger[at] = near[at];
      for (const [key, entry] of far ?? []) if (key >= near.length && key < larger.length) larger[key] = entry;
      larger[id] = value;
      this.near = larger;
    } else {
      this.far ??= new Map();
      this.far.set(id, value);
    }
  }
}
