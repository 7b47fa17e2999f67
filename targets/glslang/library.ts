// glslang's program spends nearly all its time declaring the language's built-in functions. Its library does that once.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HelperProcess, helperCommand } from '../../process/helper-process.ts';
import { OUTPUT_MODULE } from '../compiler.ts';
import type { Call, Compiled, ProgramFailed } from '../target.ts';
import type { LibraryAnswer, LibraryJob } from './reading.ts';

const LIBRARIES = ['libglslang.so', 'libglslang-default-resource-limits.so'];
/** glslang leaks, and keeps its tables for each version of each language. */
const RETIRING_BYTES = 400 * 2 ** 20;
/** An old library lacks some of the functions. */
const MAX_FAILED_STARTS = 3;

/** The shared library that was installed with a glslang, if one was. */
export class GlslangLibrary {
  private readonly paths: readonly string[];
  private helper: HelperProcess<LibraryJob> | undefined;
  private failedStarts = 0;

  constructor(program: string) {
    this.paths = LIBRARIES.map((name) => join(dirname(realpathSync(program)), '..', 'lib', name));
  }

  /** What the program would most likely do. Undefined where only the program can tell. */
  async read(
    job: LibraryJob,
    { timeMs, signal }: Call,
    memoryBytes: number,
  ): Promise<Compiled | ProgramFailed | undefined> {
    if (this.failedStarts >= MAX_FAILED_STARTS || !this.paths.every((path) => existsSync(path))) return undefined;
    if (this.helper && this.helper.residentBytes > RETIRING_BYTES) this.close();
    this.helper ??= new HelperProcess([...helperCommand('targets/glslang/glslang.child.ts'), ...this.paths]);
    const { helper } = this;
    helper.send(job);
    const event = await helper.next<LibraryAnswer>(timeMs, memoryBytes, signal);
    if (event.kind !== 'message') this.close();
    signal?.throwIfAborted();
    this.failedStarts = event.kind !== 'message' && helper.jobs === 1 ? this.failedStarts + 1 : 0;
    return event.kind === 'message' ? observationOf(event.message) : undefined;
  }

  close(): void {
    this.helper?.kill();
    this.helper = undefined;
  }
}

function observationOf(answer: LibraryAnswer): Compiled | ProgramFailed {
  if (answer.kind === 'refused') {
    const ending = { status: 2, signal: null, exceeded: undefined, ending: 'exit status 2', trace: async () => '' };
    return { kind: 'program-failed', printed: answer.log, ...ending };
  }
  const output = answer.module && { name: OUTPUT_MODULE, isModule: true, bytes: Buffer.from(answer.module) };
  return { kind: 'compiled', printed: '', ...(output && { output }) };
}
