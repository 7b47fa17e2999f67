#!/usr/bin/env node
// Starts the bundled command line from V8's code cache, which saves a short command half its CPU time.
// A cache that another version of Node made is simply not used.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

// It is built as CommonJS, since starting Node's loader of ES modules would add a twentieth.
const bundle = join(__dirname, 'cli.cjs');
const cache = join(__dirname, 'cli.cache');
const script = new Script(`(function (module, require, bundleUrl) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: bundle,
  ...(existsSync(cache) && { cachedData: readFileSync(cache) }),
});
const loaded = { exports: {} as typeof import('./main.ts') };
script.runInThisContext()(loaded, require, pathToFileURL(bundle).href);
// Stands if the work is left hanging, so that this cannot pass for success.
process.exitCode = 2;
loaded.exports.runCommandLine(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
  // The build sets this, to add the functions that a command has just compiled.
  if (process.env.SPVMORPH_FILL_CODE_CACHE) writeFileSync(cache, script.createCachedData());
});
