import { expect, test } from 'vitest';
import { exact } from '../../../interpreter/floats/reals.ts';
import { Chooser } from '../../../transformations/engine/generation/chooser.ts';
import { randomFor } from '../../random.ts';
import { drawEnvironment } from '../environment.ts';
import { Generation } from '../generation.ts';
import { F32, I32, U32 } from '../module/types.ts';
import { OPERATIONS } from '../operations/table.ts';
import { Policy } from '../policy.ts';
import { apply } from './apply.ts';
import { wrapped } from './cells.ts';
import { constantOf } from './operands.ts';
import { opaque } from './value.ts';

function begin() {
  const choose = new Chooser(randomFor(1));
  const policy = new Policy(choose, drawEnvironment(choose, 'vulkan1.1'), 'fragment', {});
  return new Generation(choose, Object.assign(policy, { isStrict: false }));
}

/** An operand is a constant, a list of what each invocation loads, or `?` for an unknown value. */
function applied(gen, name, type, operands, specialises = false) {
  const cellsOf = (number) => [type === F32 ? exact(number) : wrapped(number, type)];
  const values = operands.map((operand) => {
    if (operand === '?') return opaque(type, 1);
    if (typeof operand === 'number') return constantOf(gen, type, cellsOf(operand));
    let next = 0;
    const draw = () => cellsOf(operand[next++ % operand.length]);
    return specialises ? gen.inputs.specialisationConstant(type, draw) : gen.inputs.loaded(type, true, draw);
  });
  const operation = OPERATIONS.find((each) => each.name === name);
  return apply(gen, operation, operation.form(type, gen), values, specialises);
}

test.each([
  ['OpUDiv', U32, ['?', [3, 5]], true],
  ['OpUDiv', U32, [7, [3, 5, 0]], false],
  ['OpUDiv', U32, [7, '?'], false],
  ['OpSDiv', I32, [[4, -4], -1], true],
  ['OpSDiv', I32, [[4, -(2 ** 31)], -1], false],
  ['OpSDiv', I32, ['?', -1], false],
  ['OpShiftLeftLogical', U32, ['?', [0, 31]], true],
  ['OpShiftLeftLogical', U32, [1, [0, 32]], false],
  ['SClamp', I32, ['?', -1, 1], true],
  ['UClamp', U32, ['?', -1, 1], false],
  ['Sqrt', F32, [[4, -1]], false],
  ['OpFOrdLessThan', F32, ['?', 1], false],
  ['OpFSub', F32, [[2 ** 30 + 128], 2 ** 30], false],
  ['OpFSub', F32, [[2.5], 2], true],
  ['OpFMod', F32, [6, 3], false],
])('%s is applied only where it is sure to be defined and comparable (%#)', (name, type, operands, isApplied) => {
  expect(applied(begin(), name, type, operands) !== undefined).toBe(isApplied);
});

test('only the points that reach an instruction count, unless it is a specialisation constant', () => {
  const gen = begin();
  gen.body.points = gen.invocations[0].slice(0, 1);
  expect(applied(gen, 'OpUDiv', U32, [7, [3, 0]])).toBeDefined();
  expect(applied(gen, 'OpUDiv', U32, [7, [3, 0]], true)).toBeUndefined();
});

test('a remainder that may be of a negative number is fragile, and is not kept for later', () => {
  const gen = begin();
  const [sure, fragile] = [7, -7].map((dividend) => gen.keep(applied(gen, 'OpSMod', I32, [[dividend], 3])));
  expect(fragile.nature).toBe('fragile');
  expect(gen.body.pool).toEqual([sure]);
});
