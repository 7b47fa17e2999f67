// The files that stand beside a module.
import { existsSync } from 'node:fs';
import { extname } from 'node:path';

export const MODULE_EXTENSION = /\.spv(asm)?$/i;

/** Only a module's own extensions are taken off, so that `out.1` and `out.2` have side files of their own. */
export function sideFilesOf(modulePath: string): Record<'sequence' | 'sequenceJson' | 'facts' | 'inputs', string> {
  const stem = modulePath.replace(MODULE_EXTENSION, '');
  return {
    sequence: `${stem}.transformations`,
    sequenceJson: `${stem}.transformations_json`,
    facts: `${stem}.facts`,
    inputs: `${stem}.inputs.json`,
  };
}

/** The facts and inputs of a shader that is read. spirv-fuzz looks for them under the name less any extension. */
export function givenFilesOf(shaderPath: string): { facts: string; inputs: string } {
  const own = sideFilesOf(shaderPath);
  if (MODULE_EXTENSION.test(shaderPath) || existsSync(own.facts) || existsSync(own.inputs)) return own;
  return sideFilesOf(`${shaderPath.slice(0, shaderPath.length - extname(shaderPath).length)}.spv`);
}
