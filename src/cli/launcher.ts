#!/usr/bin/env node
// Starts the bundled command line from V8's code cache, which saves a short command half its CPU time.
// A cache that another version of Node made is simply not used.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const bundle = new URL('cli.cjs', import.meta.url);
const cache = new URL('cli.cache', import.meta.url);
const script = new Script(`(function (module, require, bundleUrl) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: fileURLToPath(bundle),
  ...(existsSync(cache) && { cachedData: readFileSync(cache) }),
});
const loaded = { exports: {} as typeof import('./main.ts') };
script.runInThisContext()(loaded, createRequire(bundle), bundle.href);
process.exitCode = await loaded.exports.runCommandLine(process.argv.slice(2));
// The build sets this, to add the functions that a command has just compiled.
if (process.env.SPVMORPH_FILL_CODE_CACHE) writeFileSync(cache, script.createCachedData());
