import type { Editor } from './editor.ts';
import { Op, StorageClass } from './enums.generated.ts';
import { perFunction, type SpirvFunction } from './function.ts';
import type { Id, Instruction } from './instruction.ts';
import { stringWordCount } from './strings.ts';

/** `fn` and every function whose call tree holds it. */
export function functionsReaching(fn: SpirvFunction): Set<SpirvFunction> {
  const found = new Set([fn]);
  for (const callee of found) {
    for (const user of fn.module.usersOf(callee.id)) if (user.opcode === Op.FunctionCall && user.fn) found.add(user.fn);
  }
  return found;
}

const calledIds = perFunction(({ blocks }) => {
  const ids = new Set<Id>();
  for (const { body } of blocks) {
    for (let at = body.first; at; at = at.next) if (at.opcode === Op.FunctionCall) ids.add(at.operands[0]);
  }
  return [...ids];
});

/** The functions that `fn` calls itself, in order of first call. */
export function calleesOf(fn: SpirvFunction): SpirvFunction[] {
  return calledIds(fn)
    .map((id) => fn.module.function(id))
    .filter((callee) => callee !== undefined);
}

/** `fn` and every function that it calls, at any depth. */
export function callTreeOf(fn: SpirvFunction): Set<SpirvFunction> {
  const found = new Set([fn]);
  for (const caller of found) for (const callee of calleesOf(caller)) found.add(callee);
  return found;
}

/** The OpEntryPoint instructions whose call trees hold `fn`. */
export function entryPointsReaching(fn: SpirvFunction): Instruction[] {
  const reaching = functionsReaching(fn);
  return fn.module.entryPoints
    .toArray()
    .filter(({ operands }) => reaching.has(fn.module.function(operands[1]) as SpirvFunction));
}

/** The variables that an OpEntryPoint lists. */
export function interfaceOf({ operands }: Instruction): Id[] {
  return operands.slice(2 + stringWordCount(operands, 2));
}

/** Lists a global variable in those of the entry points that lack it, if the module's version wants it there. */
export function listInInterfaces(edit: Editor, variable: Id, entryPoints: readonly Instruction[]): void {
  const storageClass = edit.module.definition(variable)?.operands[0];
  if (edit.module.minorVersion < 4 && storageClass !== StorageClass.Input && storageClass !== StorageClass.Output)
    return;
  for (const entryPoint of entryPoints) if (!entryPoint.uses(variable)) edit.appendOperands(entryPoint, variable);
}

/** The global variables that the call tree of `fn` mentions. */
export function globalsUsedBy(fn: SpirvFunction): Set<Id> {
  const found = new Set<Id>();
  for (const reached of callTreeOf(fn)) {
    for (const { operands, idSlots } of reached.instructions()) {
      for (const slot of idSlots) {
        const definition = fn.module.definition(operands[slot]);
        if (definition?.opcode === Op.Variable && !definition.block) found.add(definition.id);
      }
    }
  }
  return found;
}
