// A function is written together with its calls, so that its parameters are known at each.
import { Decoration, FunctionControl, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import { type Generation, type MemoryObject, OUTERMOST } from '../generation.ts';
import { Body } from '../module/body.ts';
import type { Type } from '../module/types.ts';
import type { Cells } from '../values/cells.ts';
import { drawValue } from '../values/expressions.ts';
import { drawValueType } from '../values/shapes.ts';
import { childOf, opaque, type Point, Value } from '../values/value.ts';
import { mostTrips } from './courses.ts';
import { writeFunctionBody } from './function-body.ts';
import { mayNest, type Statement, type WriteInner } from './statement.ts';

const CONTROLS = [FunctionControl.Inline, FunctionControl.DontInline, 0, 0, 0, 0, 0];

/** The arguments of one call. */
interface Call {
  readonly values: readonly Value[];
  readonly pointers: readonly MemoryObject[];
}

/** Only a whole variable can be an argument. */
const canBePassed = ({ storage, path }: MemoryObject): boolean => path.length === 0 && isOwnClass(storage);

function drawCalls(gen: Generation, types: readonly Type[]): Call[] {
  const { choose, scope, policy } = gen;
  const passable = scope.objects.filter(canBePassed);
  const isWanted = (object: MemoryObject): boolean =>
    choose.chance(object !== scope.focus ? 0.45 : object.storage === StorageClass.Function ? 1 : 0.3);
  const pointers = passable
    .filter(isWanted)
    .sort((a, b) => Number(b === scope.focus) - Number(a === scope.focus))
    .slice(0, 2);
  if (policy.aliases && pointers.length > 0 && choose.chance(0.6)) pointers.push(pointers[0]);
  const values = (): Value[] => types.map((type) => drawValue(gen, type, 0).written());
  if (mostTrips(gen) < 4 || choose.chance(0.6)) return [{ values: values(), pointers }];
  const others = pointers.map((first) =>
    choose.oneOf(passable.filter(({ type, storage }) => type === first.type && storage === first.storage)),
  );
  const mayDiffer = policy.aliases || new Set(others).size === others.length;
  return [pointers, mayDiffer ? others : pointers].map((each) => ({ values: values(), pointers: each }));
}

function writeCallee(gen: Generation, inner: WriteInner, calls: readonly Call[], result: Type | undefined): Body {
  const { choose, writer, policy, body: caller, scope } = gen;
  const visits = calls.flatMap((call) => caller.points.map((point) => ({ call, from: point, point: childOf(point) })));
  const callee = new Body(
    writer,
    visits.map(({ point }) => point),
    caller.depth + 1,
    result,
  );
  for (const [at, { type }] of calls[0].values.entries()) {
    const knowledge = new Map<Point, Cells>(visits.map(({ call, from, point }) => [point, call.values[at].at(from)]));
    callee.pool.push(new Value(type, knowledge, callee.parameter(writer.typeId(type))));
  }
  const parameters = calls[0].pointers.map(({ storage, type }): MemoryObject => {
    const root = callee.parameter(writer.pointerType(storage, type));
    if (policy.aliases) writer.decorate(root, Decoration.Aliased);
    return { root, storage, path: [], type, isOutput: true, isParameter: true };
  });
  const isReachable = (object: MemoryObject): boolean =>
    object.storage !== StorageClass.Function &&
    object.storage !== StorageClass.PhysicalStorageBuffer &&
    !object.isParameter &&
    (policy.aliases || calls.every(({ pointers }) => !pointers.includes(object)));
  const globals = scope.objects.filter(isReachable);
  const focus =
    parameters[calls[0].pointers.indexOf(scope.focus as MemoryObject)] ?? globals.find((each) => each === scope.focus);
  // The caller's other indices are not at hand here.
  const firstVariable = scope.focusTurns.findIndex(({ isConstant }) => !isConstant);
  gen.body = callee;
  gen.within(
    {
      ...OUTERMOST,
      nesting: Math.min(2, scope.nesting),
      repeats: scope.repeats || calls.length > 1,
      objects: [...parameters, ...globals],
      focus,
      focusTurns: firstVariable < 0 ? scope.focusTurns : scope.focusTurns.slice(0, firstVariable),
    },
    () => writeFunctionBody(gen, () => inner(choose.between(1, 3))),
  );
  callee.finish(choose.oneOf(CONTROLS), choose.chance(0.3));
  gen.body = caller;
  return callee;
}

/** With `isBare`, the callee is there only for its effects. */
export function writeCalls(gen: Generation, inner: WriteInner, isBare = false): void {
  const { choose, body, results } = gen;
  const result = choose.chance(isBare ? 0.15 : 0.6) ? drawValueType(gen) : undefined;
  const types = Array.from({ length: choose.below(isBare ? 2 : 4) }, () =>
    result && choose.chance(0.6) ? result : drawValueType(gen),
  );
  const calls = drawCalls(gen, types);
  const callee = writeCallee(gen, inner, calls, result);
  const returned = calls.map(({ values, pointers }) =>
    body.emit(Op.FunctionCall, result, [callee.id, ...values.map(({ id }) => id), ...pointers.map(({ root }) => root)]),
  );
  for (const id of returned) if (result && choose.chance(0.9)) results.observe(gen.keep(opaque(result, id)));
}

const needs = ['OpFunctionCall'];
/** Calls nest two deep at most. */
export const mayCall = (gen: Generation): boolean => mayNest(gen) && (gen.body === gen.main || gen.body.depth < 4);

export const CALL_STATEMENTS: readonly Statement[] = [
  { family: 'calls', weight: 1.2, needs, suits: mayCall, write: writeCalls },
  { family: 'branches', weight: 0.25, needs, suits: mayCall, write: writeCalls },
  { family: 'memory', weight: 0.6, needs, suits: (gen) => mayCall(gen) && !!gen.scope.focus, write: writeCalls },
];
