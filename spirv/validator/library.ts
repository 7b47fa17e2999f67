import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Koffi from 'koffi';
import { RELAXATIONS, setterOf, type ValidationOptions, validatorArguments } from '../environment.ts';
import type { Validate } from './validator.ts';

/** The validator in the shared library that was installed with `program`, if there is one and it loads. */
export function loadValidatorLibrary(program: string): Validate | undefined {
  const path = join(dirname(realpathSync(program)), '..', 'lib', 'libSPIRV-Tools-shared.so');
  if (!existsSync(path)) return undefined;
  try {
    const koffi: typeof Koffi = createRequire(import.meta.url)('koffi');
    return bind(koffi, koffi.load(path));
  } catch {
    // The program does the same job, only more slowly.
    return undefined;
  }
}

function bind(koffi: typeof Koffi, library: ReturnType<typeof Koffi.load>): Validate {
  const binary = koffi.struct({ code: 'const uint32_t *', wordCount: 'size_t' });
  const diagnostic = koffi.struct({ line: 'size_t', column: 'size_t', index: 'size_t', error: 'const char *' });
  const parseEnvironment = library.func('bool spvParseTargetEnv(const char *, _Out_ int *)');
  const createContext = library.func('void *spvContextCreate(int)');
  const createOptions = library.func('void *spvValidatorOptionsCreate()');
  const destroyDiagnostic = library.func('void spvDiagnosticDestroy(void *)');
  const validate = library.func('spvValidateWithOptions', 'int', [
    'void *',
    'void *',
    koffi.pointer(binary),
    koffi.out(koffi.pointer('void *')),
  ]);
  const sessions = new Map<string, readonly [context: unknown, options: unknown]>();

  const openSession = (options: ValidationOptions): readonly [unknown, unknown] | undefined => {
    const environment = [0];
    if (!parseEnvironment(options.targetEnv ?? 'spv1.6', environment)) return undefined;
    const handle = createOptions();
    for (const name of RELAXATIONS)
      if (options[name]) library.func(`void ${setterOf(name)}(void *, bool)`)(handle, true);
    return [createContext(environment[0]), handle];
  };

  return (words, options) => {
    const key = validatorArguments(options).join();
    const session = sessions.get(key) ?? openSession(options);
    if (!session) return `this spirv-val does not know the environment ${options.targetEnv}`;
    sessions.set(key, session);
    const report = [null];
    const status = validate(...session, { code: words, wordCount: words.length }, report);
    const complaint: string = report[0] ? koffi.decode(report[0], diagnostic).error.trim() : `error ${status}`;
    if (report[0]) destroyDiagnostic(report[0]);
    return status === 0 ? undefined : complaint;
  };
}
