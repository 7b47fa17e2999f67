// For steps that cannot name each id they define in a field of its own.
import type { UInt32Pair } from '../../../proto/messages.generated.ts';
import { Op, type StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { mapOfPairs, secondsOf } from '../../engine/descriptors.ts';

/** The fields of a message that bring fresh ids. */
interface IdFields {
  /** For copies, by the id of the original. A copy thus keeps its id when earlier steps are dropped. */
  readonly resultIdMap?: readonly UInt32Pair[];
  /** For everything else, in order. */
  readonly spareId?: readonly Id[];
}

export function idsIn({ resultIdMap = [], spareId = [] }: IdFields): Id[] {
  return [...secondsOf(resultIdMap), ...spareId];
}

/** Why the message cannot supply `count` spare ids and one for a copy of each original. */
export function idRefusal(
  { module, overflow }: Context,
  fields: IdFields,
  count: number,
  originals: readonly Id[] = [],
): string | undefined {
  if (!module.areFresh(idsIn(fields))) return 'id-in-use';
  if (overflow.available) return undefined;
  const mapped = mapOfPairs(fields.resultIdMap ?? []);
  const wanted = count + originals.filter((id) => !mapped.has(id)).length;
  return wanted > (fields.spareId?.length ?? 0) ? 'too-few-ids' : undefined;
}

/** Hands out a message's ids, and overflow ids after them. */
export class FreshIds {
  /** Whether it had to make ids up, which only a trial may do. */
  ranOut = false;
  private readonly mapped: Map<Id, Id>;
  private spent = 0;
  private madeUp = 0;

  constructor(
    private readonly context: Context,
    private readonly fields: IdFields,
  ) {
    this.mapped = mapOfPairs(fields.resultIdMap ?? []);
  }

  readonly spare = (): Id => {
    const { module, overflow } = this.context;
    const id = this.fields.spareId?.[this.spent++];
    if (id !== undefined) return id;
    if (overflow.available) return overflow.take();
    this.ranOut = true;
    this.madeUp ||= idsIn(this.fields).reduce((most, at) => Math.max(most, at), module.bound);
    return ++this.madeUp;
  };

  /** The id of each original's copy. */
  renaming(originals: readonly Id[]): Map<Id, Id> {
    const renamed = new Map<Id, Id>();
    for (const id of originals) {
      renamed.set(id, this.mapped.get(id) ?? this.spare());
      this.mapped.delete(id);
    }
    return renamed;
  }

  /** Finds a type or a relevant constant, or declares it with a spare id. */
  global(opcode: Op, type: Id, operands: readonly number[] = []): Id {
    const { edit, facts } = this.context;
    const suits = (id: Id): boolean => !isConstant(opcode) || !facts.isIrrelevant(id);
    return edit.requireGlobal(opcode, type, operands, this.spare, suits);
  }

  pointerType(storageClass: StorageClass, pointee: Id): Id {
    return this.global(Op.TypePointer, 0, [storageClass, pointee]);
  }

  bool(isTrue: boolean): Id {
    return this.global(isTrue ? Op.ConstantTrue : Op.ConstantFalse, this.global(Op.TypeBool, 0));
  }
}

/** Makes an edit and undoes it. Answers why it may not be made: what `edit` answers, or that the ids ran out. */
export function rehearse(
  context: Context,
  fields: IdFields,
  edit: (ids: FreshIds) => string | undefined,
): string | undefined {
  const ids = new FreshIds(context, fields);
  return context.module.journal.trial(() => edit(ids)) ?? (ids.ranOut ? 'too-few-ids' : undefined);
}
