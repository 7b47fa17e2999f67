// glslang, which checks the source code that translators write.
import { basename } from 'node:path';
import { join as joinWords } from 'shlex';
import { findTool, locateTool, versionOf } from '../process/tools.ts';

export class Glslang {
  readonly program: string;

  constructor(purpose: string) {
    this.program = findTool('glslangValidator') ?? findTool('glslang') ?? locateTool('glslangValidator', purpose);
  }

  get version(): string {
    return `glslang: ${versionOf(this.program)} (${this.program})`;
  }

  /** As a reader of a finding would type it. */
  shown(args: readonly string[], isPortable = false): string {
    return joinWords([isPortable ? basename(this.program) : this.program, ...args]);
  }
}
