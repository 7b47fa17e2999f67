import tables from './grammar.generated.json' with { type: 'json' };

type Quantifier = '' | '?' | '*';

export interface OperandSpec {
  readonly kind: OperandKind;
  readonly quantifier: Quantifier;
}

export interface Enumerant {
  readonly value: number;
  /** The current name first, then its aliases. */
  readonly names: readonly string[];
  readonly parameters: readonly OperandSpec[];
}

export interface InstructionSpec {
  readonly opcode: number;
  /** The current name first, then its aliases. */
  readonly names: readonly string[];
  /** The section of the specification, such as `Arithmetic` or `Type-Declaration`. */
  readonly category: string;
  readonly hasType: boolean;
  readonly hasResult: boolean;
  /** What follows the result type and the result id. */
  readonly operands: readonly OperandSpec[];
}

interface KindRow {
  readonly name: string;
  readonly category: string;
  readonly bases: readonly string[];
  readonly enumerants: readonly string[];
}

interface Table {
  readonly instructions: readonly string[];
  readonly kinds: readonly KindRow[];
}

export class OperandKind {
  readonly name: string;
  readonly category: 'Id' | 'Literal' | 'Composite' | 'ValueEnum' | 'BitEnum';
  private parsed: Map<number, Enumerant> | undefined;

  constructor(
    private readonly row: KindRow,
    private readonly grammar: Grammar,
  ) {
    this.name = row.name;
    this.category = row.category as OperandKind['category'];
  }

  /** The two halves of a pair. */
  get bases(): OperandKind[] {
    return this.row.bases.map((name) => this.grammar.kind(name));
  }

  get enumerants(): ReadonlyMap<number, Enumerant> {
    this.parsed ??= new Map(
      this.row.enumerants.map((row) => {
        const [value, names, parameters] = row.split('|');
        return [+value, { value: +value, names: names.split(' '), parameters: this.grammar.operandSpecs(parameters) }];
      }),
    );
    return this.parsed;
  }
}

/** The core instruction set or an extended one. Rows are parsed on first use, to keep start-up short. */
export class Grammar {
  private readonly rows = new Map<number, string>();
  private readonly specs = new Map<number, InstructionSpec>();
  private readonly kinds = new Map<string, OperandKind>();

  constructor(
    table: Table,
    private readonly parent?: Grammar,
  ) {
    for (const row of table.instructions) this.rows.set(Number.parseInt(row, 10), row);
    for (const row of table.kinds) this.kinds.set(row.name, new OperandKind(row, this));
  }

  get opcodes(): number[] {
    return [...this.rows.keys()];
  }

  instruction(opcode: number): InstructionSpec | undefined {
    return this.specs.get(opcode) ?? this.parse(opcode);
  }

  kind(name: string): OperandKind {
    const kind = this.kinds.get(name) ?? this.parent?.kind(name);
    if (!kind) throw new Error(`the grammar has no operand kind ${name}`);
    return kind;
  }

  operandSpecs(spelling: string): OperandSpec[] {
    return (spelling ? spelling.split(' ') : []).map((word) => {
      const quantifier = word.endsWith('?') ? '?' : word.endsWith('*') ? '*' : '';
      return { kind: this.kind(quantifier ? word.slice(0, -1) : word), quantifier };
    });
  }

  private parse(opcode: number): InstructionSpec | undefined {
    const row = this.rows.get(opcode);
    if (row === undefined) return undefined;
    const [, names, category, spelling] = row.split('|');
    const all = this.operandSpecs(spelling);
    const hasType = all.some(({ kind }) => kind.name === 'IdResultType');
    const hasResult = all.some(({ kind }) => kind.name === 'IdResult');
    const operands = all.slice(Number(hasType) + Number(hasResult));
    const spec = { opcode, names: names.split(' '), category, hasType, hasResult, operands };
    this.specs.set(opcode, spec);
    return spec;
  }
}

export const coreGrammar: Grammar = new Grammar(tables.core);

const extendedGrammars = new Map<string, Grammar | undefined>();

/** The grammar of an OpExtInstImport name, or undefined for a set whose operands we take to be ids. */
export function extendedGrammar(setName: string): Grammar | undefined {
  if (!extendedGrammars.has(setName)) {
    const name = setName
      .replace(/^(NonSemantic\.(?:Clspv|Vksp)Reflection)\..*/, '$1')
      .replace(/^(NonSemantic\.Shader\.DebugInfo)\..*/, '$1.100');
    const isKnown = name !== 'core' && Object.hasOwn(tables, name);
    extendedGrammars.set(setName, isKnown ? new Grammar(tables[name as keyof typeof tables], coreGrammar) : undefined);
  }
  return extendedGrammars.get(setName);
}

export function opcodeName(opcode: number): string {
  return coreGrammar.instruction(opcode)?.names[0] ?? `opcode ${opcode}`;
}

// Indexing the large enums by a computed key would keep their objects in the bundle, and building those slows start-up.

let opcodesByName: Map<string, number> | undefined;

/** The opcode of a name such as `IAdd`. */
export function opcodeNamed(name: string): number | undefined {
  opcodesByName ??= new Map(tables.core.instructions.map((row) => [row.split(/[| ]/)[1], Number.parseInt(row, 10)]));
  return opcodesByName.get(`Op${name}`);
}

export function enumerantName(kind: string, value: number): string | undefined {
  return coreGrammar.kind(kind).enumerants.get(value)?.names[0];
}

export function enumerantNamed(kind: string, name: string): number | undefined {
  for (const { value, names } of coreGrammar.kind(kind).enumerants.values()) if (names.includes(name)) return value;
  return undefined;
}
