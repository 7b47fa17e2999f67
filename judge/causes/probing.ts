// Tries cuts on a small module one at a time, whether or not they make it smaller.
import { type Cut, Surgery } from '../../replay/reduce/surgery.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { writeModule } from '../../spirv/write-module.ts';

/** It must say no to a module that is not valid. */
export type ModuleTest = (words: Uint32Array) => Promise<boolean>;

/** Undefined if the edit answers false. The module stays as it is. */
export function edited(module: Module, edit: Cut['make']): Uint32Array | undefined {
  return module.journal.trial(() => {
    const surgery = new Surgery(module);
    if (edit(surgery) === false) return undefined;
    surgery.finish();
    return writeModule(module);
  });
}

/** Keeps each of the cuts after which the test still holds. The cuts are listed once, for the module as it is given. */
export async function cutGreedily(
  start: Uint32Array,
  cutsOf: (module: Module) => readonly Cut[],
  holds: ModuleTest,
): Promise<Uint32Array> {
  const module = readModule(start);
  let best = start;
  for (const { subject, make } of cutsOf(module)) {
    const candidate = subject.list && edited(module, make);
    if (!candidate || !(await holds(candidate))) continue;
    const surgery = new Surgery(module);
    make(surgery);
    surgery.finish();
    best = candidate;
  }
  return best;
}
