// glslang, which checks the source code that translators write.
import { basename } from 'node:path';
import { join as joinWords } from 'shlex';
import { findTool, locateTool, versionOf } from '../../process/tools.ts';
import { compile, OUTPUT_MODULE } from '../compiler.ts';
import type { Call, Recompilation, TargetSettings } from '../target.ts';
import { GlslangLibrary } from './library.ts';
import { argumentsFor, type Reading } from './reading.ts';

export class Glslang {
  private readonly program: string;
  private readonly library: GlslangLibrary;

  constructor(
    purpose: string,
    private readonly settings: TargetSettings,
  ) {
    this.program = findTool('glslangValidator') ?? findTool('glslang') ?? locateTool('glslangValidator', purpose);
    this.library = new GlslangLibrary(this.program);
  }

  get version(): string {
    return `glslang: ${versionOf(this.program)} (${this.program})`;
  }

  recompilation(
    input: readonly [name: string, text: string],
    reading: Reading,
    call: Call,
  ): Required<Omit<Recompilation, 'language'>> {
    const { program, settings, library } = this;
    // The call's own limit follows what the translator takes, which says nothing about glslang.
    const unhurried = { ...call, timeMs: settings.timeMs };
    const command = (from: string, to: string): string[] => [program, ...argumentsFor(reading, from, to)];
    const outputName = reading.vulkanMinor === undefined ? undefined : OUTPUT_MODULE;
    return {
      run: () => compile({ command, input, outputName }, settings, unhurried),
      preview: () => library.read({ ...reading, text: input[1] }, unhurried, settings.memoryBytes),
    };
  }

  /** As a reader of a finding would type it. */
  shown(args: readonly string[], isPortable = false): string {
    return joinWords([isPortable ? basename(this.program) : this.program, ...args]);
  }

  close(): void {
    this.library.close();
  }
}
