import { HEADER_WORDS } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';

export interface Reduced {
  readonly words: Uint32Array;
  /** How many lines its disassembly has, the header aside. */
  readonly instructions: number;
  /** How many of them are in functions. */
  readonly codeInstructions: number;
}

export function measure(words: Uint32Array): Reduced {
  let instructions = 0;
  let codeInstructions = 0;
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    instructions++;
    if (codeInstructions > 0 || (words[at] & 0xffff) === Op.Function) codeInstructions++;
  }
  return { words, instructions, codeInstructions };
}

/** Each accepted candidate is smaller by this order, so a reduction ends. */
export function isSmaller(a: Reduced, b: Reduced): boolean {
  return (
    (a.instructions - b.instructions || a.codeInstructions - b.codeInstructions || a.words.length - b.words.length) < 0
  );
}
