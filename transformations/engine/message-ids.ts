import type { UInt32Pair } from '../../proto/messages.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Context } from './context.ts';
import { mapOfPairs } from './descriptors.ts';

/** `freshIds` for a message that has just the one. */
export const freshIdOf = ({ freshId }: { readonly freshId: Id }): Id[] => [freshId];

/** The fresh ids that a message gives to existing ones. Overflow ids fill the gaps. */
export class IdMap {
  private readonly ids: Map<Id, Id>;

  constructor(
    private readonly context: Context,
    pairs: readonly UInt32Pair[],
  ) {
    this.ids = mapOfPairs(pairs);
  }

  has(key: Id): boolean {
    return this.ids.has(key);
  }

  /** For a check: whether every key can get an id. Those that the message gives are added to `claimed`. */
  covers(keys: Iterable<Id>, claimed: Id[]): boolean {
    for (const key of keys) {
      const id = this.ids.get(key);
      if (id !== undefined) claimed.push(id);
      else if (!this.context.overflow.available) return false;
    }
    return true;
  }

  /** For an edit, as it may draw an overflow id. */
  idFor(key: Id): Id {
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.context.overflow.take();
      this.ids.set(key, id);
    }
    return id;
  }
}
