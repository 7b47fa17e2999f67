// What the kinds that spell one instruction out as many share.
import { Op } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction, MAX_ID_BOUND } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementTypeOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';

/** Instructions that are not in the module yet, which take the ids of a message in order. */
export class Expansion {
  readonly code: Instruction[] = [];
  private taken = 0;

  constructor(
    protected readonly module: Module,
    private readonly freshIds: readonly Id[] = [],
  ) {}

  /** How many ids it has wanted, which may be more than it was given. */
  get idCount(): number {
    return this.taken;
  }

  get lastId(): Id {
    return this.code[this.code.length - 1].id;
  }

  op(opcode: Op, type: Id, ...operands: number[]): Id {
    const id = this.nextId();
    this.code.push(new Instruction(opcode, type, id, operands));
    return id;
  }

  /** An element of a composite of the type. */
  extract(compositeType: Id, composite: Id, index: number): Id {
    return this.op(Op.CompositeExtract, elementTypeOf(this.module, compositeType, index), composite, index);
  }

  /** Why the ids do not suit the instructions written. */
  idRefusal(allowSpare = false): string | undefined {
    if (this.taken > this.freshIds.length || (this.taken < this.freshIds.length && !allowSpare))
      return 'wrong-id-count';
    return this.module.areFresh(this.freshIds) ? undefined : 'id-in-use';
  }

  insertBefore({ edit }: Context, anchor: Instruction): void {
    for (const instruction of this.code) edit.insertBefore(anchor, instruction);
  }

  nextId(): Id {
    // Stand-ins for missing ids differ from one another and from every real id.
    return this.freshIds[this.taken++] ?? MAX_ID_BOUND + this.taken;
  }
}
