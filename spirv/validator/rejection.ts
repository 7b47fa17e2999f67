// What to tell a user whose module spirv-val rejects. An old release rejects whatever is newer than itself.
import { checkModule } from '../checker/check.ts';
import type { ValidationOptions } from '../environment.ts';
import type { Module } from '../module.ts';
import { walkOperands } from '../operands.ts';
import { newestValidatorProgram, releaseOf, VALIDATOR_DIED } from './validator.ts';

/** A release that knows all of our grammar, and whose verdicts we take as final. */
const CURRENT_RELEASE = 2026_04;

const UNKNOWN_WORD =
  /Invalid (opcode|extended instruction|[\w -]+ operand): ?\d|Invalid extended instruction (number|import)|has invalid mask component|Unrecognized target env|does not know the environment/;

function fitsOurGrammar(module: Module): boolean {
  let fits = true;
  module.forEachInstruction(({ opcode, operands }) => {
    fits &&= walkOperands(opcode, operands, module, () => {});
  });
  return fits;
}

/** The message for a complaint that the installed spirv-val made. */
export function describeRejection(module: Module, validation: ValidationOptions, complaint: string): string {
  if (complaint.startsWith(VALIDATOR_DIED)) return `it cannot be vetted, as ${complaint}`;
  const program = newestValidatorProgram();
  const release = program ? releaseOf(program) : CURRENT_RELEASE;
  if (release >= CURRENT_RELEASE || checkModule(module, validation)) return `invalid module: ${complaint}`;
  const validator = `spirv-val ${Math.floor(release / 100)}.${release % 100} (${program})`;
  const advice = 'put a newer one on PATH or in SPIRV_VAL';
  return UNKNOWN_WORD.test(complaint) && fitsOurGrammar(module)
    ? `${validator} is too old for this module; ${advice}. It says: ${complaint}`
    : `invalid module: ${complaint}\n${validator} may be too old for it; if the module is valid, ${advice}`;
}
