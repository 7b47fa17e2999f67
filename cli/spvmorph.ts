#!/usr/bin/env node
import module from 'node:module';

// Node has had a compile cache since version 22. It checks that what it loads was made by the same build.
Reflect.get(module, 'enableCompileCache')?.();
// This stands if the work is left hanging, so that it cannot pass for success.
process.exitCode = 2;
const { runCommandLine }: typeof import('./main.ts') = module.createRequire(import.meta.url)('./main.cjs');
runCommandLine(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
