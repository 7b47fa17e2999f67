// Flags, counters and other locals that live across control flow, and the trace that records its path.
import { Op } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import type { Register } from '../module/body.ts';
import { BOOL, I32, type Type, U32 } from '../module/types.ts';
import { HASH_FACTOR } from '../results.ts';
import { compute } from '../values/apply.ts';
import { changed, drawValue } from '../values/expressions.ts';
import { drawFixed, drawLoaded, integerOf } from '../values/operands.ts';
import { drawValueType } from '../values/shapes.ts';
import type { Value } from '../values/value.ts';
import { mayNest, type Statement, type WriteInner } from './statement.ts';

/** Without a value it must be written on every path before it is read. */
export function newRegister(gen: Generation, type: Type, value?: Value): Register {
  const { body, choose, policy, scope } = gen;
  const isVariable = !choose.chance(policy.phis);
  // An initialiser takes effect once for each call.
  const isAtStart = isVariable && value?.nature === 'constant' && scope.counters.length === 0 && choose.chance(0.3);
  const register = { type, variable: isVariable ? body.variable(type, isAtStart ? value.id : undefined) : undefined };
  if (isAtStart) body.registers.set(register, value);
  else if (value) body.write(register, value);
  return register;
}

/** Several have one type, so that they can be swapped. */
export function drawRegisters(gen: Generation, count: number, first?: Type): Register[] {
  const { choose } = gen;
  const usual = first ?? (choose.chance() ? choose.oneOf([I32, U32]) : drawValueType(gen));
  return Array.from({ length: count }, (_, at) => {
    const type = at === 0 || choose.chance(0.6) ? usual : choose.chance() ? BOOL : drawValueType(gen);
    return newRegister(gen, type, (choose.chance() ? drawFixed : drawLoaded)(gen, type));
  });
}

export function addToHash(gen: Generation, hash: Register, next: () => Value): void {
  const shifted = compute(gen, Op.IMul, gen.body.read(hash), integerOf(gen, U32, HASH_FACTOR));
  gen.body.write(hash, compute(gen, Op.IAdd, shifted, next()));
}

export function markPath(gen: Generation): void {
  const { scope, writer } = gen;
  if (scope.trace) addToHash(gen, scope.trace, () => integerOf(gen, U32, 1 + (writer.count % 30)));
}

function assign(gen: Generation): void {
  const { choose, body, scope } = gen;
  const register = choose.oneOf(scope.writable);
  const { type } = register;
  const isFlag = type === BOOL && choose.chance();
  const before = choose.chance(0.2) ? gen.keep(body.read(register)) : body.read(register);
  if (isFlag) body.write(register, drawFixed(gen, type));
  else if (type.kind === 'int' && choose.chance(0.3))
    body.write(register, compute(gen, Op.IAdd, before, integerOf(gen, type, choose.oneOf([1, 1, -1, 2, 5]))));
  else body.write(register, choose.chance(0.6) ? changed(gen, before) : drawValue(gen, type));
}

/** All are read before any is written. In SSA form that leaves nothing but phis that feed one another. */
function rotate(gen: Generation): void {
  const { choose, body, scope } = gen;
  const { type } = choose.oneOf(scope.writable);
  const alike = choose.shuffled(scope.writable.filter((other) => other.type === type)).slice(0, choose.between(2, 3));
  const values = alike.map((register) => body.read(register).written());
  // As often one of them lags an iteration behind another, which moves on.
  if (choose.chance(0.4)) values[0] = changed(gen, values[values.length - 1]).written();
  for (const [at, register] of alike.entries()) body.write(register, values[(at + 1) % values.length]);
}

/** What a register was set to must reach its next change through the control flow between them. */
function setThenChange(gen: Generation, inner: WriteInner): void {
  const { choose, body, scope } = gen;
  const register = choose.oneOf(scope.writable);
  body.write(register, drawValue(gen, register.type, 0));
  inner(1, ['OpLoopMerge', 'OpSelectionMerge']);
  if (body.isOpen) body.write(register, changed(gen, body.read(register)));
}

const hasRegisters = ({ scope }: Generation): boolean => scope.writable.length > 0;

export const REGISTER_STATEMENTS: readonly Statement[] = (['branches', 'loops', 'calls'] as const).flatMap((family) => [
  { family, weight: 0.7, suits: hasRegisters, write: assign },
  { family, weight: 0.4, suits: (gen) => hasRegisters(gen) && mayNest(gen), write: setThenChange },
  { family, weight: 0.3, suits: (gen) => hasRegisters(gen) && gen.scope.repeats, write: rotate },
]);
