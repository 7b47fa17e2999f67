import { Op } from '../spirv/enums.generated.ts';
import { opcodeName } from '../spirv/grammar.ts';
import { readModule } from '../spirv/read-module.ts';

/** Whatever a module computes, it has these to read its inputs and write its outputs. */
const PLUMBING = new Set<number>([Op.Variable, Op.Load, Op.Store, Op.AccessChain, Op.Branch, Op.Return]);

/** The names of the instructions that say what a reduced module is about. */
export function essentialInstructionsOf(words: Uint32Array): string[] {
  const blocks = readModule(words).functions.flatMap((fn) => fn.blocks);
  const opcodes = [...new Set(blocks.flatMap(({ body }) => body.toArray().map(({ opcode }) => opcode)))];
  const telling = opcodes.filter((opcode) => !PLUMBING.has(opcode));
  return (telling.length > 0 ? telling : opcodes).map(opcodeName).sort();
}
