// The instructions that set off a bug, in a form that can be looked for in another module and cut out of it.
import { z } from 'zod';
import { Surgery } from '../../replay/reduce/surgery.ts';
import { branch, statement } from '../../spirv/build.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isMerge, isTerminator } from '../../spirv/opcodes.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { CONSTANT, codeOf, nameOf, numberTypeOf } from './instruction-names.ts';
import { NOTHING, type Rewrite } from './rewrites.ts';
import { constantFor, opaqueValue, type Values } from './stand-ins.ts';

const alternatives = z.array(z.string()).readonly();

export const patternSchema = z.object({
  /** The instruction at the heart of it is one of these. */
  names: alternatives,
  /** What the compiler makes of that instruction, where that can be seen. */
  becomes: alternatives.optional(),
  /** Where it cannot: the type that the bug was seen on. */
  type: z.string().optional(),
  /** It has an operand of each of these sorts. */
  operands: z.array(alternatives).readonly(),
  /** The module has an instruction of each of these sorts. */
  beside: z.array(alternatives).readonly(),
});

export type Pattern = z.output<typeof patternSchema>;

/** Whether one instruction could fit both. How many relatives an experiment can try depends on the types at hand. */
export function overlap(a: Pattern, b: Pattern): boolean {
  const meet = (one: readonly string[], other: readonly string[]): boolean => one.some((name) => other.includes(name));
  const pairOff = (ones: Pattern['beside'], others: Pattern['beside']): boolean =>
    ones.length === others.length &&
    ones.every((one) => others.some((other) => meet(one, other))) &&
    others.every((other) => ones.some((one) => meet(one, other)));
  return (
    meet(a.names, b.names) &&
    meet(a.becomes ?? [''], b.becomes ?? ['']) &&
    pairOff(a.operands, b.operands) &&
    pairOff(a.beside, b.beside)
  );
}

/** An operand that has gone may pass for a constant, so it must first be offered to the sorts that only it can be. */
const constantsLast = (a: readonly string[], b: readonly string[]): number =>
  Number(a.includes(CONSTANT)) - Number(b.includes(CONSTANT));

/** A module in which patterns are looked for. */
export class Haystack {
  private readonly byName = new Map<string, Instruction[]>();
  private readonly fates = new Map<Instruction, string>();

  constructor(
    readonly module: Module,
    readonly rewrites: readonly Rewrite[] | undefined,
  ) {
    const declarations = [module.executionModes, module.annotations, module.globals].flatMap((list) => list.toArray());
    for (const at of new Set([...declarations, ...codeOf(module)])) {
      const name = nameOf(module, at);
      if (!this.byName.get(name)?.push(at)) this.byName.set(name, [at]);
    }
    for (const { bypassed } of rewrites ?? []) if (bypassed) this.fates.set(bypassed, NOTHING);
    for (const { site, becomes } of rewrites ?? []) this.fates.set(site, becomes);
  }

  named(names: readonly string[]): Instruction[] {
    return names.flatMap((name) => this.byName.get(name) ?? []);
  }

  instancesOf({ names, becomes, type, operands, beside }: Pattern): Instruction[] {
    const { module, byName, fates, rewrites } = this;
    if (!beside.every((sort) => sort.some((name) => byName.has(name)))) return [];
    const fits = (at: Instruction): boolean => {
      if (becomes && rewrites && !becomes.includes(fates.get(at) ?? '')) return false;
      if (type !== undefined && numberTypeOf(module, at) !== type) return false;
      // An operand that the compiler has folded may have been a constant to it.
      const left = operandsOf(module, at).map((operand) => [
        nameOf(module, operand),
        ...(fates.get(operand) === NOTHING ? [CONSTANT] : []),
      ]);
      return operands.toSorted(constantsLast).every((sort) => {
        const found = left.findIndex((own) => own.some((name) => sort.includes(name)));
        return found >= 0 && left.splice(found, 1).length > 0;
      });
    };
    return this.named(names).filter(fits);
  }
}

export function operandsOf(module: Module, { operands, idSlots }: Instruction): Instruction[] {
  return idSlots.flatMap((slot) => module.definition(operands[slot]) ?? []).filter(({ typeId }) => typeId !== 0);
}

/** All that could tell one instance of a pattern from another. */
export function shapeOf(module: Module, instruction: Instruction): string {
  const operands = operandsOf(module, instruction).map((operand) => nameOf(module, operand));
  return `${nameOf(module, instruction)}(${[...new Set(operands)].sort()})`;
}

/**
 * The module without these instructions, which need not be valid. A result gives way to a value that it had, so that
 * the rest goes on as before where it can.
 */
export function withoutInstances(module: Module, instances: readonly Instruction[], values: Values): Uint32Array {
  return module.journal.trial(() => {
    const surgery = new Surgery(module);
    for (const at of instances) {
      const { block, opcode, id, typeId } = at;
      if (!at.list) continue;
      const [value] = values.get(id) ?? [];
      if (block && (isTerminator(opcode) || isMerge(opcode))) {
        const next = block.isLoopHeader || opcode === Op.Switch ? block.mergeBlock : block.successors.at(-1);
        surgery.terminate(block, next ? branch(next.id) : statement(Op.Return));
      } else if (value) {
        // A constant would set off other rules.
        const constant = constantFor(surgery, typeId, value);
        surgery.substitute(at, block ? opaqueValue(surgery, at, typeId, constant) : constant);
      } else surgery.delete(at);
    }
    surgery.finish();
    return writeModule(module);
  });
}
