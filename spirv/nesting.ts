import { InputError } from '../files/input-error.ts';
import { decodeInstructions } from './binary.ts';
import { Op } from './enums.generated.ts';

/** Types are walked by recursion, here and in spirv-val. The specification allows structs 255 deep. */
const MAX_TYPE_DEPTH = 512;

const WRAPPERS = new Set<number>([Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct, Op.TypePointer, Op.TypeFunction]);

export function checkTypeNesting(words: Uint32Array): void {
  const depths = new Map<number, number>();
  decodeInstructions(words, ({ opcode, id, operands }) => {
    if (!WRAPPERS.has(opcode)) return;
    let depth = 1;
    for (let at = opcode === Op.TypePointer ? 1 : 0; at < operands.length; at++)
      depth = Math.max(depth, 1 + (depths.get(operands[at]) ?? 0));
    if (depth > MAX_TYPE_DEPTH) throw new InputError(`types may be nested at most ${MAX_TYPE_DEPTH} deep`);
    depths.set(id, depth);
  });
}
