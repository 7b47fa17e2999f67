// Amber specialises constants of 32 bits only, so the others get their values as defaults.
import type { Inputs } from '../../../interpreter/inputs.ts';
import { decorationsOf } from '../../../spirv/decorations.ts';
import { Editor } from '../../../spirv/editor.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import { integerWords } from '../../../spirv/literals.ts';
import { readModule } from '../../../spirv/read-module.ts';
import { writeModule } from '../../../spirv/write-module.ts';

type Constants = Inputs['specConstants'];

/** The module for the script, and the words that follow its ATTACH. */
export function specialised(words: Uint32Array, constants: Constants): { words: Uint32Array; clauses: string[] } {
  const clauses = constants
    .filter(({ bytes }) => bytes.length === 4)
    .map(({ id, bytes }) => `SPECIALIZE ${id} AS uint32 ${Buffer.from(bytes).readUInt32LE()}`);
  if (clauses.length === constants.length) return { words, clauses };
  const module = readModule(words);
  for (const constant of [...module.withOpcode(Op.SpecConstant)]) {
    const specId = decorationsOf(module, constant.id).find(({ decoration }) => decoration === Decoration.SpecId);
    const bytes = constants.find(({ id }) => id === specId?.literals[0])?.bytes;
    if (!bytes || bytes.length === 4) continue;
    const bits = bytes.reduceRight((all, byte) => (all << 8n) | BigInt(byte), 0n);
    const type = module.definition(constant.typeId);
    const isSigned = type?.opcode === Op.TypeInt && type.operands[1] === 1;
    new Editor(module).setOperands(constant, integerWords(bits, 8 * bytes.length, isSigned));
  }
  return { words: writeModule(module), clauses };
}
