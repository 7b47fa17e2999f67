// Cuts to whole functions and their signatures.
import { variable } from '../../spirv/build.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { storageClassOf } from '../../spirv/types.ts';
import type { Cut, Surgery } from './surgery.ts';

export function dropFunctions(module: Module): Cut[] {
  const entryPoints = module.entryPoints.toArray().map((subject): Cut => {
    const isShared = (): boolean =>
      module.usersOf(subject.operands[1]).some((user) => user !== subject && user.opcode === Op.EntryPoint);
    return { subject, make: (surgery) => isShared() && surgery.remove(subject) };
  });
  const functions = module.functions.map(
    (fn): Cut => ({
      subject: fn.definition,
      make: (surgery) => !(fn.isEntryPoint && module.entryPoints.size === 1) && surgery.deleteFunction(fn),
    }),
  );
  return [...entryPoints, ...functions];
}

function retype(surgery: Surgery, fn: SpirvFunction, returnType: Id): void {
  const { module } = surgery;
  const old = module.definition(fn.functionType);
  const type = surgery.declare(Op.TypeFunction, 0, [returnType, ...fn.parameters.map(({ typeId }) => typeId)]);
  surgery.rewrite(fn.definition, Op.Function, fn.definition.operands.with(1, type), returnType);
  if (old && module.usersOf(old.id).length === 0) surgery.remove(old);
}

/** A pointer to the caller's variable becomes a variable of the callee. */
export function dropParameters(module: Module): Cut[] {
  return module.functions.flatMap((fn) =>
    fn.parameters.map(
      (subject): Cut => ({
        subject,
        make(surgery) {
          const slot = 1 + fn.parameters.indexOf(subject);
          for (const call of fn.calls) surgery.setOperands(call, call.operands.toSpliced(slot, 1));
          const isUsed = module.usersOf(subject.id).some((user) => user.block);
          if (isUsed && storageClassOf(module, subject.typeId) === StorageClass.Function) {
            const local = surgery.prepend(fn.entry, variable(subject.typeId, module.bound, StorageClass.Function));
            surgery.substitute(subject, local.id);
          } else surgery.delete(subject);
          retype(surgery, fn, fn.returnType);
        },
      }),
    ),
  );
}

/** A function comes to return void. */
export function dropResults(module: Module): Cut[] {
  const returning = module.functions.filter(({ returnType }) => module.opcodeOf(returnType) !== Op.TypeVoid);
  return returning.map((fn) => ({
    subject: fn.definition,
    make(surgery) {
      const nothing = surgery.declare(Op.TypeVoid, 0);
      for (const call of fn.calls) {
        if (!call.list) continue;
        surgery.setType(surgery.insertBefore(call, call.copy(module.bound)), nothing);
        surgery.delete(call);
      }
      for (const { terminator } of fn.blocks)
        if (terminator.opcode === Op.ReturnValue) surgery.rewrite(terminator, Op.Return, []);
      retype(surgery, fn, nothing);
    },
  }));
}

/** A function takes the place of its only caller, an entry point included, if their types are the same. */
export function replaceCallers(module: Module): Cut[] {
  return module.functions.map((fn) => ({
    subject: fn.definition,
    make(surgery) {
      const callers = new Set(fn.calls.map((call) => call.fn));
      const [caller] = callers;
      if (callers.size !== 1 || !caller || caller === fn || caller.functionType !== fn.functionType) return false;
      surgery.replaceUses(caller.id, fn.id);
      return surgery.deleteFunction(caller);
    },
  }));
}
