// Ways out: breaks, continues, returns and kills.
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import type { Register } from '../module/body.ts';
import { drawValue } from '../values/expressions.ts';
import { ancestorsOf, INVOCATION_DEPTH } from '../values/value.ts';

/** Outputs the registers and returns. A function's result comes from the first of them that has its type. */
export function writeReturn(gen: Generation, registers: readonly Register[]): void {
  const { body, main, results, scope, choose } = gen;
  const returned = registers.find(({ type }) => type === body.result);
  gen.within({ repeats: scope.repeats && body !== main }, () => {
    for (const register of registers) if (register !== returned) results.observe(body.read(register));
  });
  if (body === main) results.flush();
  if (!body.result) body.terminate(Op.Return, [], []);
  else {
    const value = returned && choose.chance(0.85) ? body.read(returned) : drawValue(gen, body.result);
    body.terminate(Op.ReturnValue, [value.id], []);
  }
}

/** If all invocations ended here, the rest of the program would test nothing. */
function sparesSome({ body, choose, sets, policy }: Generation): boolean {
  return (
    1.5 * ancestorsOf(body.points, INVOCATION_DEPTH).length <= sets.length * policy.invocations || choose.chance(0.1)
  );
}

function kill(gen: Generation): void {
  const { choose, writer, body, policy } = gen;
  const names = writer.minor >= 6 ? ['OpKill', 'OpTerminateInvocation', 'OpDemoteToHelperInvocation'] : ['OpKill'];
  const name = choose.oneOf(names);
  if (!policy.allows(name)) return;
  gen.hasLostInvocations = true;
  if (name !== 'OpDemoteToHelperInvocation')
    body.terminate(name === 'OpKill' ? Op.Kill : Op.TerminateInvocation, [], []);
  else if (policy.allows('DemoteToHelperInvocation')) {
    writer.require(Capability.DemoteToHelperInvocation);
    body.effect(Op.DemoteToHelperInvocation, []);
  }
}

/** Ends the block with some way out that the scope has, if it has one. */
export function writeExit(gen: Generation): void {
  const { choose, body, main, scope, policy } = gen;
  if (!body.isOpen) return;
  if (scope.exits.length > 0 && choose.chance(0.7)) body.jump(choose.oneOf(scope.exits));
  else if (!scope.mayReturn) return;
  else if (policy.stage === 'fragment' && choose.chance(0.65) && sparesSome(gen)) kill(gen);
  else if (body !== main || sparesSome(gen)) {
    gen.hasLostInvocations ||= body === main;
    const kept = [...body.registers.keys()].filter((register) => register === scope.trace || choose.chance(0.4));
    writeReturn(gen, kept);
  }
}
