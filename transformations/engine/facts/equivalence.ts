import type { DataDescriptor } from '../../../proto/messages.generated.ts';
import type { Op } from '../../../spirv/enums.generated.ts';
import { IdTable } from '../../../spirv/id-table.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Journal } from '../../../spirv/journal.ts';

const WHOLE: readonly number[] = [];
const NO_EQUATIONS: readonly Equation[] = [];

/** An id, or the part of it that literal indexes select. */
export function datum(object: Id, index: readonly number[] = WHOLE): DataDescriptor {
  return { object, index };
}

/** The one object that stands for a datum. It takes part in the relation once it has a `group`. */
export class Term implements DataDescriptor {
  group: Group | undefined = undefined;
  parts: (Term | undefined)[] | undefined = undefined;
  /** A union-find forest of only those equalities that are certain. */
  provedBy: Term | undefined = undefined;
  provedCount = 1;

  constructor(
    readonly object: Id,
    readonly index: readonly number[],
    readonly whole: Term | undefined,
  ) {}

  part(at: number): Term {
    this.parts ??= [];
    let part = this.parts[at];
    if (!part) {
      part = new Term(this.object, [...this.index, at], this);
      this.parts[at] = part;
    }
    return part;
  }
}

export interface Equation {
  readonly result: Term;
  readonly opcode: Op;
  /** Each was the leader of its group when the equation was recorded. */
  readonly operands: readonly Term[];
}

/** An equivalence class. */
export class Group {
  readonly members: Term[];
  /** The members that are whole ids. */
  readonly ids: Id[];
  /** Those whose result is a member. */
  equations: readonly Equation[] = NO_EQUATIONS;
  /** The integer-to-float conversions whose operand is a member. */
  conversions: readonly Equation[] = NO_EQUATIONS;
  /** Whether some members are equal only by a fact that is not certain. */
  isDoubtful = false;

  /** `leader` is the member that spirv-fuzz would have as representative, on which some of its inferences depend. */
  constructor(public leader: Term) {
    this.members = [leader];
    this.ids = leader.whole ? [] : [leader.object];
  }
}

function proofRoot(term: Term): Term {
  let root = term;
  while (root.provedBy) root = root.provedBy;
  return root;
}

export function areProvedEqual(a: Term, b: Term): boolean {
  return proofRoot(a) === proofRoot(b);
}

/** An equivalence relation on data that the journal can roll back. */
export class Equivalence {
  /** The whole ids that take part. */
  readonly ids: Id[] = [];
  /** Composites with a part that has changed group since they were last taken. It may repeat one. */
  private unsettled: Term[] = [];
  private readonly terms = new IdTable<Term>();

  constructor(private readonly journal: Journal) {}

  find({ object, index }: DataDescriptor): Term | undefined {
    let term = this.terms.get(object);
    for (let at = 0; at < index.length; at++) term = term?.parts?.[index[at]];
    return term;
  }

  findId(id: Id): Term | undefined {
    return this.terms.get(id);
  }

  termFor({ object, index }: DataDescriptor): Term {
    let term = this.terms.get(object);
    if (!term) {
      term = new Term(object, WHOLE, undefined);
      this.terms.set(object, term);
    }
    for (let at = 0; at < index.length; at++) term = term.part(index[at]);
    return term;
  }

  /** Lets a term take part, alone if it did not yet. */
  groupOf(term: Term): Group {
    if (term.group) return term.group;
    term.group = new Group(term);
    if (!term.whole) this.ids.push(term.object);
    if (this.journal.recording) {
      this.journal.record(() => {
        term.group = undefined;
        if (!term.whole) this.ids.pop();
      });
    }
    return term.group;
  }

  /** Answers whether two groups became one. The leader of `b` leads it. */
  join(a: Term, b: Term, isCertain: boolean): boolean {
    const first = this.groupOf(a);
    const second = this.groupOf(b);
    if (isCertain) this.prove(a, b);
    if (first === second) return false;
    const kept = first.members.length > second.members.length ? first : second;
    const lost = kept === first ? second : first;
    if (this.journal.recording) this.journal.record(this.undoOfJoin(kept, lost));
    kept.leader = second.leader;
    kept.isDoubtful ||= lost.isDoubtful || !isCertain;
    if (lost.equations.length > 0) kept.equations = kept.equations.concat(lost.equations);
    if (lost.conversions.length > 0) kept.conversions = kept.conversions.concat(lost.conversions);
    for (const member of lost.members) {
      member.group = kept;
      kept.members.push(member);
      if (member.whole) this.unsettled.push(member.whole);
      else kept.ids.push(member.object);
    }
    return true;
  }

  attach(group: Group, list: 'equations' | 'conversions', equation: Equation): void {
    const before = group[list];
    group[list] = [...before, equation];
    if (this.journal.recording) {
      this.journal.record(() => {
        group[list] = before;
      });
    }
  }

  /** For a group with an equation that is not certain. */
  doubt(group: Group): void {
    if (group.isDoubtful) return;
    group.isDoubtful = true;
    this.journal.record(() => {
      group.isDoubtful = false;
    });
  }

  /** Hands over the composites to look at again, and leaves `remaining` in their place. */
  swapUnsettled(remaining: Term[]): Term[] {
    const taken = this.unsettled;
    this.unsettled = remaining;
    this.journal.record(() => {
      this.unsettled = taken;
    });
    return taken;
  }

  private prove(a: Term, b: Term): void {
    const first = proofRoot(a);
    const second = proofRoot(b);
    if (first === second) return;
    const kept = first.provedCount > second.provedCount ? first : second;
    const lost = kept === first ? second : first;
    lost.provedBy = kept;
    kept.provedCount += lost.provedCount;
    if (this.journal.recording) {
      this.journal.record(() => {
        lost.provedBy = undefined;
        kept.provedCount -= lost.provedCount;
      });
    }
  }

  private undoOfJoin(kept: Group, lost: Group): () => void {
    const { leader, isDoubtful, equations, conversions } = kept;
    const unsettledCount = this.unsettled.length;
    return () => {
      Object.assign(kept, { leader, isDoubtful, equations, conversions });
      kept.members.length -= lost.members.length;
      kept.ids.length -= lost.ids.length;
      for (const member of lost.members) member.group = lost;
      this.unsettled.length = unsettledCount;
    };
  }
}
