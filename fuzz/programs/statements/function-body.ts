import type { Generation } from '../generation.ts';
import { U32 } from '../module/types.ts';
import { integerOf } from '../values/operands.ts';
import { writeReturn } from './exits.ts';
import { drawObjects, dump } from './objects.ts';
import { drawRegisters, newRegister } from './registers.ts';

/** Gives the function the registers and objects that the policy's statements work on, and outputs them at its end. */
export function writeFunctionBody(gen: Generation, writeStatements: () => void): void {
  const { choose, policy, body, main, scope } = gen;
  const { branches, loops, calls, memory } = policy.families;
  const isMain = body === main;
  const hasPaths = branches + loops + calls > 0;
  const count = isMain
    ? hasPaths
      ? choose.between(2, 4)
      : 0
    : Number(!!body.result) + Number(hasPaths && choose.chance());
  const writable = drawRegisters(gen, count, body.result);
  const trace = hasPaths && (isMain || choose.chance(0.6)) ? newRegister(gen, U32, integerOf(gen, U32, 1)) : undefined;
  const own = drawObjects(gen, memory + calls === 0 ? 0 : isMain ? choose.between(1, 3) : Number(choose.chance(0.15)));
  gen.within({ writable, trace, objects: [...scope.objects, ...own] }, () => {
    writeStatements();
    if (!body.isOpen) return;
    // What is never read again lets a compiler find stores dead.
    for (const object of own) if (!object.isOutput && !object.isReadOnly && choose.chance(0.8)) dump(gen, object);
    writeReturn(gen, trace ? [...writable, trace] : writable);
  });
}
