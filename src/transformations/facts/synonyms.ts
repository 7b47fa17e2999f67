import type { DataDescriptor } from '../../proto/messages.generated.ts';
import type { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';

const WHOLE: readonly number[] = [];

/** An id, or the part of it that literal indexes select. */
export function datum(object: Id, index: readonly number[] = WHOLE): DataDescriptor {
  return { object, index };
}

/** Which values are equal wherever both are available. */
export class SynonymFacts {
  private readonly classes = new Map<string, DataDescriptor[]>();

  constructor(private readonly module: Module) {}

  add(a: DataDescriptor, b: DataDescriptor): boolean {
    const [left, right] = [this.classOf(a), this.classOf(b)];
    if (left === right) return true;
    const assign = (members: DataDescriptor[]): void => {
      for (const member of members) this.classes.set(`${member.object}:${member.index}`, members);
    };
    assign([...left, ...right]);
    this.module.journal.record(() => [left, right].forEach(assign));
    return true;
  }

  addEquation(_lhs: Id, _opcode: Op, _rhs: readonly Id[]): boolean {
    return false;
  }

  areSynonymous(a: DataDescriptor, b: DataDescriptor): boolean {
    const known = this.classes.get(`${a.object}:${a.index}`);
    return known !== undefined && known === this.classes.get(`${b.object}:${b.index}`);
  }

  hasAny(id: Id): boolean {
    return this.classes.has(`${id}:`);
  }

  private classOf(data: DataDescriptor): DataDescriptor[] {
    return this.classes.get(`${data.object}:${data.index}`) ?? [data];
  }
}
