import { InputError } from '../files/input-error.ts';
import { coreGrammar, opcodeName } from './grammar.ts';
import { Instruction, MAX_ID_BOUND } from './instruction.ts';

export const MAGIC = 0x07230203;
export const HEADER_WORDS = 5;
const SWAPPED_MAGIC = 0x03022307;

export function hasSpirvMagic(bytes: Uint8Array): boolean {
  return (
    bytes.length >= 4 && [MAGIC, SWAPPED_MAGIC].includes(new DataView(bytes.buffer, bytes.byteOffset).getUint32(0))
  );
}

/** The words of a binary module of either endianness, in this machine's order. */
export function wordsOf(bytes: Uint8Array): Uint32Array {
  if (bytes.length === 0) throw new InputError('the file is empty');
  if (!hasSpirvMagic(bytes)) throw new InputError('not a SPIR-V binary: it does not start with the magic number');
  if (bytes.length % 4 !== 0) throw new InputError(`cut short: ${bytes.length} bytes are not a whole number of words`);
  const words = new Uint32Array(bytes.length / 4);
  const copy = Buffer.from(words.buffer);
  copy.set(bytes);
  if (words[0] !== MAGIC) copy.swap32();
  return words;
}

/** The same memory as bytes. */
export function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

function checkHeader(words: Uint32Array): void {
  if (words.length < HEADER_WORDS) throw new InputError('cut short inside the SPIR-V header');
  if (words[0] !== MAGIC) throw new InputError('not a SPIR-V binary: it does not start with the magic number');
  const [major, minor] = [(words[1] >>> 16) & 0xff, (words[1] >>> 8) & 0xff];
  if (major !== 1 || minor > 6 || words[1] & 0xff0000ff) {
    throw new InputError(`SPIR-V version ${major}.${minor} is not one of 1.0 to 1.6`);
  }
  if (words[3] > MAX_ID_BOUND) throw new InputError(`the id bound ${words[3]} is above the limit of ${MAX_ID_BOUND}`);
}

const HAS_TYPE = 1;
const HAS_RESULT = 2;
const KNOWN = 4;
const resultShapes = new Uint8Array(0x10000);

function resultShape(opcode: number): number {
  if (resultShapes[opcode] === 0) {
    const spec = coreGrammar.instruction(opcode);
    if (spec) resultShapes[opcode] = KNOWN | (spec.hasType ? HAS_TYPE : 0) | (spec.hasResult ? HAS_RESULT : 0);
  }
  return resultShapes[opcode];
}

export function isKnownOpcode(opcode: number): boolean {
  return resultShape(opcode) !== 0;
}

/** Checks the header and hands over each instruction. An unknown opcode keeps all its words as operands. */
export function decodeInstructions(words: Uint32Array, take: (instruction: Instruction) => void): void {
  checkHeader(words);
  for (let start = HEADER_WORDS; start < words.length; ) {
    const opcode = words[start] & 0xffff;
    const end = start + (words[start] >>> 16);
    const shape = resultShape(opcode);
    let at = start + 1;
    const typeId = shape & HAS_TYPE ? words[at++] : 0;
    const id = shape & HAS_RESULT ? words[at++] : 0;
    if (end > words.length) throw new InputError(`cut short inside ${opcodeName(opcode)} at word ${start}`);
    if (end < at) throw new InputError(`${opcodeName(opcode)} at word ${start} has too few words`);
    if ((shape & HAS_TYPE && !isId(typeId)) || (shape & HAS_RESULT && !isId(id))) {
      throw new InputError(`${opcodeName(opcode)} at word ${start} has an id outside 1 to ${MAX_ID_BOUND - 1}`);
    }
    const operands: number[] = [];
    while (at < end) operands.push(words[at++]);
    take(new Instruction(opcode, typeId, id, operands));
    start = end;
  }
}

function isId(word: number): boolean {
  return word > 0 && word < MAX_ID_BOUND;
}
