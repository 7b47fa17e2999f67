// The grammar by name. Only the assembler needs that, so the tables are built on first use.
import type { Enumerant, Grammar, InstructionSpec, OperandKind } from '../grammar.ts';

interface Named {
  readonly names: readonly string[];
}

function lookup<Owner, Entry extends Named>(
  entriesOf: (owner: Owner) => Iterable<Entry>,
): (owner: Owner, name: string) => Entry | undefined {
  const tables = new Map<Owner, Map<string, Entry>>();
  return (owner, name) => {
    let table = tables.get(owner);
    if (!table) {
      table = new Map([...entriesOf(owner)].flatMap((entry) => entry.names.map((each) => [each, entry] as const)));
      tables.set(owner, table);
    }
    return table.get(name);
  };
}

export const instructionNamed: (grammar: Grammar, name: string) => InstructionSpec | undefined = lookup(
  (grammar: Grammar) => grammar.opcodes.map((opcode) => grammar.instruction(opcode) as InstructionSpec),
);

export const enumerantNamed: (kind: OperandKind, name: string) => Enumerant | undefined = lookup((kind: OperandKind) =>
  kind.enumerants.values(),
);
