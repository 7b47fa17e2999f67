import { HEADER_WORDS, MAGIC } from '../binary.ts';
import { Op } from '../enums.generated.ts';
import { newestMinorVersionOf } from '../environment.ts';
import { coreGrammar, extendedGrammar, type InstructionSpec, type OperandKind, type OperandSpec } from '../grammar.ts';
import { type Id, MAX_ID_BOUND } from '../instruction.ts';
import { versionWord } from '../module.ts';
import { isNonSemanticSet } from '../non-semantic.ts';
import { encodeString } from '../strings.ts';
import { Declarations } from './declarations.ts';
import { enumerantNamed, instructionNamed } from './lookup.ts';
import { describeNumberType, FLOAT32, INT32, type NumberType, parseNumber, UINT32 } from './numbers.ts';
import { isOpcode, quoted, Tokens } from './tokens.ts';

interface AssembleOptions {
  /** `%12` stays 12, as with `spirv-as --preserve-numeric-ids`. Otherwise ids are numbered in order of first mention. */
  readonly keepNumericIds?: boolean | undefined;
  /** Gives the version where no `; Version: 1.N` comment does. Without either it is 1.6. */
  readonly targetEnv?: string | undefined;
}

/** spirv-as's own, as the words are to be the same as its words. */
const GENERATOR = 7 << 16;
const MAX_WORD_COUNT = 0xffff;

/** The words that spirv-as makes of the text. A fault in it is an `InputError` that names the line. */
export function assemble(
  text: string,
  { keepNumericIds = false, targetEnv = 'spv1.6' }: AssembleOptions = {},
): Uint32Array {
  const tokens = new Tokens(text);
  const stated = /^[ \t]*;[ \t]*Version:[ \t]*1\.(\d{1,2})\b/m.exec(tokens.leadingComments);
  const assembler = new Assembler(tokens, keepNumericIds);
  while (!tokens.isDone) assembler.readInstruction();
  const words = Uint32Array.from(assembler.words);
  words.set([
    MAGIC,
    versionWord(stated ? Number(stated[1]) : newestMinorVersionOf(targetEnv)),
    GENERATOR,
    assembler.bound,
  ]);
  return words;
}

class Assembler {
  readonly words: number[] = new Array<number>(HEADER_WORDS).fill(0);
  bound = 1;
  private readonly declarations = new Declarations();
  private readonly ids = new Map<string, Id>();
  private readonly kept = new Set<Id>();
  private nextId = 1;
  /** The instruction being read, where its words start, and whether a `!` has switched the grammar off for it. */
  private spec = coreGrammar.instruction(Op.Nop) as InstructionSpec;
  private start = 0;
  private isRaw = false;

  constructor(
    private readonly tokens: Tokens,
    keepNumericIds: boolean,
  ) {
    for (const token of keepNumericIds ? tokens.all : []) {
      const [id] = (/^%\d/.test(token) && parseNumber(token.slice(1), UINT32)) || [];
      if (id === undefined) continue;
      this.ids.set(token, id);
      this.kept.add(id);
    }
  }

  readInstruction(): void {
    const { tokens } = this;
    if (tokens.peek().startsWith('!')) {
      do this.readRaw();
      while (!tokens.isAtInstruction);
      return;
    }
    const result = tokens.peek().startsWith('%') ? tokens.take() : undefined;
    if (result && tokens.take() !== '=')
      tokens.fail(`${quoted(result)} is an operand too many, or lacks " = " after it`);
    const name = tokens.take();
    if (name === 'OpUnknown' && !result) this.readUnknown();
    else if (!isOpcode(name)) tokens.fail(`expected an instruction, found ${quoted(name)}`);
    else
      this.readKnown(instructionNamed(coreGrammar, name) ?? tokens.fail(`unknown instruction ${quoted(name)}`), result);
  }

  private readKnown(spec: InstructionSpec, result: string | undefined): void {
    const { tokens, words } = this;
    const [name] = spec.names;
    if (spec.hasResult !== (result !== undefined)) tokens.fail(`${name} ${result ? 'has no' : 'needs a'} result id`);
    this.spec = spec;
    this.start = words.push(0) - 1;
    this.isRaw = false;
    if (spec.hasType) this.readOperand(coreGrammar.kind('IdResultType'));
    if (result) words.push(this.idOf(result));
    const firstOperand = words.length;
    this.readOperands(spec.operands);
    while (!tokens.isAtInstruction && this.isRaw) this.readRaw();
    const count = words.length - this.start;
    if (count > MAX_WORD_COUNT) tokens.fail(`${name} takes ${count} words, and the limit is ${MAX_WORD_COUNT}`);
    words[this.start] = count * 0x10000 + spec.opcode;
    const typeId = spec.hasType ? words[this.start + 1] : 0;
    if (result) this.declarations.note(spec.opcode, typeId, words[firstOperand - 1], words.slice(firstOperand));
  }

  /** `OpUnknown(OPCODE, WORD_COUNT) OPERAND...` */
  private readUnknown(): void {
    const { tokens, words } = this;
    const [open, opcodeText, comma, countText, close] = Array.from({ length: 5 }, () => tokens.take());
    const [opcode, count] = [opcodeText, countText].map(
      (text) => parseNumber(text, { width: 16, isSigned: false })?.[0],
    );
    if (open + comma + close !== '(,)' || opcode === undefined || !count)
      tokens.fail('expected OpUnknown(OPCODE, WORD_COUNT)');
    else words.push(count * 0x10000 + opcode);
    for (let left = (count ?? 0) - 1; left > 0; left--) {
      if (tokens.isAtInstruction) tokens.fail(`OpUnknown lacks ${left} of its operands`);
      this.readRaw();
    }
  }

  private readOperands(specs: readonly OperandSpec[]): void {
    for (const { kind, quantifier } of specs) {
      if (quantifier === '') this.readOperand(kind);
      else {
        while (!this.isRaw && !this.tokens.isAtInstruction) {
          this.readOperand(kind);
          if (quantifier === '?') break;
        }
      }
    }
  }

  private readOperand(kind: OperandKind): void {
    const { tokens } = this;
    if (this.isRaw) return;
    if (kind.category === 'Composite') {
      for (const base of kind.bases) this.readOperand(base);
    } else if (tokens.isAtInstruction) {
      tokens.fail(`${this.spec.names[0]} lacks an operand: ${kind.category === 'Id' ? 'an id' : `a ${kind.name}`}`);
    } else if (tokens.peek().startsWith('!')) {
      this.isRaw = true;
      this.readRaw();
    } else if (kind.category === 'Id') this.words.push(this.idOf(tokens.take()));
    else if (kind.category === 'Literal') this.readLiteral(kind);
    else this.readEnumerants(kind);
  }

  private readEnumerants(kind: OperandKind): void {
    const { tokens } = this;
    const names = kind.category === 'BitEnum' ? tokens.take().split('|') : [tokens.take()];
    const named = new Set(
      names.map((name) => enumerantNamed(kind, name) ?? tokens.fail(`${quoted(name)} is no ${kind.name}`)),
    );
    const enumerants = [...named].sort((a, b) => a.value - b.value);
    this.words.push(enumerants.reduce((word, { value }) => (word | value) >>> 0, 0));
    for (const { parameters } of enumerants) this.readOperands(parameters);
  }

  private readLiteral({ name }: OperandKind): void {
    const { tokens, declarations, words } = this;
    const token = tokens.take();
    if (name === 'LiteralString') this.putString(token);
    else if (name === 'LiteralFloat') this.putNumber(token, FLOAT32);
    else if (name === 'LiteralExtInstInteger') this.readExtendedOperation(token);
    else if (name === 'LiteralSpecConstantOpInteger') {
      const inner = instructionNamed(coreGrammar, `Op${token}`);
      if (!inner?.hasType || inner.opcode === Op.SpecConstantOp)
        tokens.fail(`${quoted(token)} is no operation on constants`);
      else {
        words.push(inner.opcode);
        this.readOperands(inner.operands);
      }
    } else if (name === 'LiteralContextDependentNumber') {
      const type = declarations.numberType(words[this.start + 1]);
      this.putNumber(
        token,
        type ?? tokens.fail('the type of this constant is no integer or float type declared above'),
      );
    } else if (this.spec.opcode === Op.Switch) {
      const type = declarations.numberTypeOfValue(words[this.start + 1]);
      this.putNumber(token, type && !type.format ? type : tokens.fail('the selector is no integer defined above'));
    } else this.putNumber(token, UINT32);
  }

  private readExtendedOperation(token: string): void {
    const set = this.declarations.extendedSetName(this.words[this.words.length - 1]);
    if (set === '') this.tokens.fail('the instruction set is no OpExtInstImport above');
    const grammar = extendedGrammar(set);
    const inner = grammar && instructionNamed(grammar, token);
    if (inner) {
      this.words.push(inner.opcode);
      this.readOperands(inner.operands);
    } else if (/^\d+$/.test(token) && (!grammar || isNonSemanticSet(set))) this.putNumber(token, UINT32);
    else this.tokens.fail(`${quoted(token)} is no instruction of ${quoted(set)}`);
  }

  /** An operand whose meaning comes from its spelling alone. */
  private readRaw(): void {
    const token = this.tokens.take();
    if (token.startsWith('!')) this.putNumber(token.slice(1), UINT32);
    else if (token.startsWith('%')) this.words.push(this.idOf(token));
    else if (token.startsWith('"')) this.putString(token);
    else this.putNumber(token, token.includes('.') ? FLOAT32 : token.startsWith('-') ? INT32 : UINT32);
  }

  private putNumber(token: string, type: NumberType): void {
    this.words.push(
      ...(parseNumber(token, type) ?? this.tokens.fail(`${quoted(token)} is not ${describeNumberType(type)}`)),
    );
  }

  private putString(token: string): void {
    if (!token.startsWith('"') || !token.endsWith('"')) this.tokens.fail(`expected a string, found ${quoted(token)}`);
    if (token.length > 8 * MAX_WORD_COUNT) this.tokens.fail('the string is too long for one instruction');
    for (const word of encodeString(token.slice(1, -1).replace(/\\(.)/gs, '$1'))) this.words.push(word);
  }

  private idOf(token: string): Id {
    let id = this.ids.get(token);
    if (id === undefined) {
      if (!/^%\w+$/.test(token)) this.tokens.fail(`expected an id such as %name, found ${quoted(token)}`);
      while (this.kept.has(this.nextId)) this.nextId++;
      id = this.nextId++;
      this.ids.set(token, id);
    }
    if (id >= MAX_ID_BOUND) this.tokens.fail(`the id ${quoted(token)} is not below the limit of ${MAX_ID_BOUND}`);
    this.bound = Math.max(this.bound, id + 1);
    return id;
  }
}
