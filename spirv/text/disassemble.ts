import { decodeInstructions } from '../binary.ts';
import { Op } from '../enums.generated.ts';
import { extendedGrammar, type OperandKind, opcodeName } from '../grammar.ts';
import type { Id, Instruction } from '../instruction.ts';
import { sameWords } from '../module.ts';
import { isNonSemanticSet } from '../non-semantic.ts';
import { walkOperands } from '../operands.ts';
import { decodeString, encodeString } from '../strings.ts';
import { Declarations } from './declarations.ts';
import { FriendlyNames } from './friendly-names.ts';
import { describeGenerator } from './generators.ts';
import { FLOAT32, type NumberType, spellNumber, UINT32 } from './numbers.ts';

interface DisassembleOptions {
  /** `%12` in place of `%float`, as with `spirv-dis --raw-id`. */
  readonly rawIds?: boolean | undefined;
  /** Whether the comments with the version, generator and bound come first. They do by default. */
  readonly header?: boolean | undefined;
}

const OPCODE_COLUMN = 15;

/** The text that spirv-dis prints. What the grammar does not know is spelt as numbers, which `assemble` reads back. */
export function disassemble(words: Uint32Array, { rawIds = false, header = true }: DisassembleOptions = {}): string {
  const instructions = instructionsOf(words);
  const names = new FriendlyNames().learn(rawIds ? [] : instructions);
  return [...(header ? headerLines(words) : []), ...instructionLines(instructions, names), ''].join('\n');
}

export function instructionsOf(words: Uint32Array): Instruction[] {
  const all: Instruction[] = [];
  decodeInstructions(words, (instruction) => all.push(instruction));
  return all;
}

function headerLines([, version, generator, bound, schema]: Uint32Array): string[] {
  return [
    '; SPIR-V',
    versionLine(version),
    `; Generator: ${describeGenerator(generator)}`,
    `; Bound: ${bound}`,
    `; Schema: ${schema}`,
  ];
}

export function versionLine(version: number): string {
  return `; Version: ${version >>> 16}.${(version >>> 8) & 0xff}`;
}

export function instructionLines(instructions: readonly Instruction[], names: FriendlyNames): string[] {
  const declarations = new Declarations();
  const spellId = (id: Id): string => `%${names.of(id)}`;
  return instructions.map((instruction) => {
    const { opcode, typeId, id, operands } = instruction;
    const spelt = spellOperands(instruction, declarations, spellId);
    if (spelt) {
      declarations.note(opcode, typeId, id, operands);
      const result = (id ? `${spellId(id)} = ` : '').padStart(OPCODE_COLUMN);
      return result + [opcodeName(opcode), ...(typeId ? [spellId(typeId)] : []), ...spelt].join(' ');
    }
    const all = [...[typeId, id].filter(Boolean).map(spellId), ...operands];
    return ' '.repeat(OPCODE_COLUMN) + [`OpUnknown(${opcode}, ${all.length + 1})`, ...all].join(' ');
  });
}

/** Undefined for an unknown opcode, and for one with too few or too many operands. */
function spellOperands(
  instruction: Instruction,
  declarations: Declarations,
  spellId: (id: Id) => string,
): string[] | undefined {
  const { opcode, operands } = instruction;
  const spelt: string[] = [];
  let end = 0;
  let isRaw = false;
  // After a `!`, an assembler takes only ids and literals for the rest of the instruction.
  const putRaw = (words: readonly number[]): void => {
    for (const word of words) spelt.push(`!${word}`);
    isRaw ||= words.length > 0;
  };
  const fits = walkOperands(opcode, operands, declarations, (kind, start, count) => {
    end = start + count;
    const words = operands.slice(start, end);
    const text =
      kind.category === 'Id'
        ? spellId(words[0])
        : isRaw
          ? undefined
          : spellValue(kind, words, instruction, declarations);
    if (text === undefined) putRaw(words);
    else spelt.push(text);
  });
  if (!fits && !isRaw) return undefined;
  putRaw(operands.slice(end));
  return spelt;
}

function spellValue(
  kind: OperandKind,
  words: readonly number[],
  { opcode, typeId, operands }: Instruction,
  declarations: Declarations,
): string | undefined {
  const [word] = words;
  if (kind.category !== 'Literal') return spellEnumerants(kind, word);
  switch (kind.name) {
    case 'LiteralString': {
      const text = decodeString(words);
      return sameWords(encodeString(text), words) ? `"${text.replace(/["\\]/g, '\\$&')}"` : undefined;
    }
    case 'LiteralExtInstInteger': {
      const set = declarations.extendedSetName(operands[0]);
      const grammar = extendedGrammar(set);
      const isOpen = set !== '' && (!grammar || isNonSemanticSet(set));
      return grammar?.instruction(word)?.names[0] ?? (isOpen ? String(word) : undefined);
    }
    case 'LiteralSpecConstantOpInteger':
      return /^Op(.*)/.exec(opcodeName(word))?.[1];
    case 'LiteralContextDependentNumber':
      return spellIfSized(words, declarations.numberType(typeId));
    case 'LiteralFloat':
      return spellNumber(words, FLOAT32);
    default:
      return spellIfSized(words, opcode === Op.Switch ? declarations.numberTypeOfValue(operands[0]) : UINT32);
  }
}

function spellIfSized(words: readonly number[], type: NumberType | undefined): string | undefined {
  return type && words.length === Math.ceil(type.width / 32) ? spellNumber(words, type) : undefined;
}

/** Undefined if the grammar lacks the value, or a bit of the mask. */
export function spellEnumerants({ category, enumerants }: OperandKind, word: number): string | undefined {
  const values = category === 'BitEnum' && word !== 0 ? [] : [word];
  for (let rest = values.length === 0 ? word : 0; rest !== 0; rest &= rest - 1) values.push((rest & -rest) >>> 0);
  const names = values.map((value) => enumerants.get(value)?.names[0]);
  return names.includes(undefined) ? undefined : names.join('|');
}
