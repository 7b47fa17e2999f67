// Tells a program that was built with afl-clang-fast, by the names that its runtime leaves in the file.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';

export interface Instrumentation {
  /** A digest of the file. Another build numbers its edges in another way. */
  readonly build: string;
  /** The variables that turn on what it was written to do. */
  readonly env: Readonly<Record<string, string>>;
}

export const HOW_TO_INSTRUMENT =
  'build it on Linux with CC=afl-clang-fast CXX=afl-clang-fast++, which the package afl++ has, and name the program itself, not a script that starts it';
export const MAP_VARIABLE = '__AFL_SHM_ID';
const MODES = { '##SIG_AFL_PERSISTENT##': '__AFL_PERSISTENT', '##SIG_AFL_DEFER_FORKSRV##': '__AFL_DEFER_FORKSRV' };
const CHUNK_BYTES = 2 ** 20;
/** Chunks overlap by more than any of the names. */
const OVERLAP_BYTES = 64;

function scan(program: string): Instrumentation | false {
  const found = new Set<string>();
  const hash = createHash('sha1');
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES + OVERLAP_BYTES);
  const file = openSync(program, 'r');
  try {
    for (let at = 0; ; at += CHUNK_BYTES) {
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, at));
      // A script runs its own lines only once, however often the program that it starts is forked.
      if (at === 0 && chunk.toString('latin1', 0, 4) !== '\x7fELF') return false;
      if (chunk.length === 0) break;
      hash.update(chunk);
      for (const name of [MAP_VARIABLE, ...Object.keys(MODES)]) if (chunk.includes(`${name}\0`)) found.add(name);
    }
  } finally {
    closeSync(file);
  }
  const env = Object.fromEntries(
    Object.entries(MODES).flatMap(([name, mode]) => (found.has(name) ? [[mode, '1']] : [])),
  );
  return found.has(MAP_VARIABLE) && { build: hash.digest('hex').slice(0, 16), env };
}

const scanned = new LRUCache<string, Instrumentation | false>({ max: 32 });

/** Of the file as it is now. Undefined if it has none, or cannot be read. */
export function instrumentationOf(program: string): Instrumentation | undefined {
  try {
    const { dev, ino, size, ctimeMs } = statSync(program);
    const key = [dev, ino, size, ctimeMs].join(' ');
    if (!scanned.has(key)) scanned.set(key, scan(program));
    return scanned.get(key) || undefined;
  } catch {
    return undefined;
  }
}
