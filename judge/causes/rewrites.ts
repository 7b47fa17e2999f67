// What a compiler did to a module, instruction by instruction.
import { diffArrays } from 'diff';
import { unlessBadInput } from '../../files/input-error.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isFixedConstant, isTerminator } from '../../spirv/opcodes.ts';
import { readModule } from '../../spirv/read-module.ts';
import { CONSTANT, codeOf, isPlumbing, nameOf } from './instruction-names.ts';
import { type Pairing, pairingsOf } from './pairing.ts';

export const NOTHING = 'nothing';
export const MOVED = 'moved';

export interface Rewrite {
  /** An instruction of the input. */
  readonly site: Instruction;
  /** The name of what stands in its place, `NOTHING` or `MOVED`. */
  readonly becomes: string;
  /** An operand that the site no longer uses, and nothing else does. The compiler's rule may have been about that. */
  readonly bypassed?: Instruction | undefined;
}

/** Whether a compiler leaves one of these, or puts the value into each use, is no part of its rule. */
const isMereValue = (name: string): boolean => name === CONSTANT || name === 'OpCopyObject';

class Comparison {
  private readonly paired: Set<Instruction>;

  constructor(
    private readonly input: Module,
    private readonly output: Module,
    private readonly pairs: Pairing,
  ) {
    this.paired = new Set(pairs.values());
    this.pairStatements();
  }

  rewrites(): Rewrite[] {
    const { input, pairs } = this;
    const moved = this.reordered();
    const declarations = [input.executionModes, input.annotations, input.globals].flatMap((list) => list.toArray());
    const sites = new Map<Instruction, Rewrite>();
    for (const site of new Set([...declarations, ...codeOf(input)])) {
      const twin = pairs.get(site);
      const rewrites = twin ? this.changeOf(site, twin, moved) : [this.lossOf(site) ?? []].flat();
      for (const rewrite of rewrites) sites.set(rewrite.site, rewrite);
    }
    return [...sites.values()];
  }

  private idAfter(id: Id): Id {
    const definition = this.input.definition(id);
    return definition?.opcode === Op.ExtInstImport ? id : (this.pairs.get(definition as Instruction)?.id ?? 0);
  }

  /** The slots in which two instructions of one shape differ. What has gone had to be replaced, so that is no difference. */
  private changedSlots(site: Instruction, twin: Instruction): number[] {
    return [...site.operands.keys()].filter((slot) => {
      const word = site.operands[slot];
      if (!site.idSlots.includes(slot)) return word !== twin.operands[slot];
      const [after, definition] = [this.idAfter(word), this.input.definition(word)];
      if (definition?.opcode === Op.ExtInstImport) return false;
      return after === 0 ? isFixedConstant(definition?.opcode as Op) : after !== twin.operands[slot];
    });
  }

  private isAlike(site: Instruction, twin: Instruction): boolean {
    const isOneShape = site.opcode === twin.opcode && site.operands.length === twin.operands.length;
    return isOneShape && this.changedSlots(site, twin).length === 0;
  }

  /** Those without a result are paired by their content, and what is left of a block by its opcode. */
  private pairStatements(): void {
    const { input, output, pairs, paired } = this;
    const lists = [
      [input.executionModes, output.executionModes],
      [input.annotations, output.annotations],
      ...input.functions.flatMap(({ blocks }) =>
        blocks.map(({ label, body }) => [body, pairs.get(label)?.block?.body]),
      ),
    ];
    const tests: ((site: Instruction, twin: Instruction) => boolean)[] = [
      (site, twin) => this.isAlike(site, twin),
      (site, twin) =>
        site.opcode === twin.opcode && (!!site.block || this.idAfter(site.operands[0]) === twin.operands[0]),
      (site, twin) => isTerminator(site.opcode) && isTerminator(twin.opcode),
    ];
    for (const [before, after] of lists.map((both) =>
      both.map((list) => list?.toArray().filter(({ id }) => !id) ?? []),
    )) {
      for (const fits of tests) {
        for (const site of before) {
          const twin = !pairs.has(site) && after.find((other) => !paired.has(other) && fits(site, other));
          if (twin) pairs.set(site, twin);
          if (twin) paired.add(twin);
        }
      }
    }
  }

  private reordered(): Set<Instruction> {
    const moved = new Set<Instruction>();
    for (const { label, body } of this.input.functions.flatMap(({ blocks }) => blocks)) {
      const block = this.pairs.get(label)?.block;
      const twins = body.toArray().flatMap((site) => this.pairs.get(site) ?? []);
      const isInOrder = (twin: Instruction, at: number): boolean =>
        twin.block === block && (at === 0 || (block as NonNullable<typeof block>).body.precedes(twins[at - 1], twin));
      if (!block || twins.every(isInOrder)) continue;
      const now = block.body.toArray().filter((twin) => twins.includes(twin));
      for (const { removed, value } of diffArrays(twins, now)) if (removed) for (const twin of value) moved.add(twin);
    }
    return moved;
  }

  /** An instruction that is only given a constant or another value in place of an operand has not changed. That operand has gone. */
  private changeOf(site: Instruction, twin: Instruction, moved: ReadonlySet<Instruction>): Rewrite[] {
    const { input, output } = this;
    if (this.isAlike(site, twin)) return moved.has(twin) ? [{ site, becomes: MOVED }] : [];
    const name = nameOf(output, twin);
    const becomes = isMereValue(name) && name !== nameOf(input, site) ? NOTHING : name;
    const slots =
      site.opcode === twin.opcode && site.operands.length === twin.operands.length ? this.changedSlots(site, twin) : [];
    const losers = slots.flatMap((slot) => {
      const operand = site.idSlots.includes(slot) ? input.definition(site.operands[slot]) : undefined;
      const isUnused =
        operand?.block && operand.typeId && !output.usersOf(this.idAfter(operand.id)).some((user) => user.block);
      return isUnused ? { operand, isFolded: isFixedConstant(output.opcodeOf(twin.operands[slot])) } : [];
    });
    const bypassed = losers[0]?.operand;
    const isOnlyPassedOn = isPlumbing(name) && bypassed && !isPlumbing(nameOf(input, bypassed));
    const isOnlyFed = bypassed && losers.length === slots.length && losers.every(({ isFolded }) => isFolded);
    if (!isOnlyPassedOn && !isOnlyFed) return [{ site, becomes, bypassed }];
    return losers.map(({ operand }) => ({ site: operand, becomes: NOTHING }));
  }

  private lossOf(site: Instruction): Rewrite | undefined {
    const { output, pairs, paired } = this;
    if (!site.block) {
      const hasOutlived = site.id === 0 && this.idAfter(site.operands[0]) !== 0;
      return hasOutlived || site.opcode === Op.SpecConstantOp ? { site, becomes: NOTHING } : undefined;
    }
    let next = site.next;
    while (next && !pairs.has(next)) next = next.next;
    const added = next && next === site.next ? pairs.get(next)?.previous : undefined;
    const name = added && !paired.has(added) ? nameOf(output, added) : NOTHING;
    return { site, becomes: isMereValue(name) ? NOTHING : name };
  }
}

/** Undefined where the output cannot be read, or has too little in common with the input. */
export function rewritesIn(input: Module, bytes: Uint8Array | undefined): Rewrite[] | undefined {
  const output = bytes && unlessBadInput(() => readModule(wordsOf(bytes)));
  const readings = output && pairingsOf(input, output).map((pairs) => new Comparison(input, output, pairs).rewrites());
  return readings?.sort((a, b) => a.length - b.length)[0];
}
