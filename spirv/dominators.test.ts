import fc from 'fast-check';
import { expect, test } from 'vitest';
import { branch, branchIf, statement, value } from './build.ts';
import { Editor } from './editor.ts';
import { Op } from './enums.generated.ts';
import { Module } from './module.ts';

const FIRST_LABEL = 10;

function functionWith(targets: readonly (readonly number[])[]) {
  const edit = new Editor(new Module());
  const fn = edit.insertFunction(value(Op.Function, 1, 2, 0, 3));
  for (const [at, own] of targets.entries()) {
    const [first, second] = own.map((target) => FIRST_LABEL + target);
    const terminator = [statement(Op.Return), branch(first), branchIf(4, first, second)][own.length];
    edit.append(edit.appendBlock(fn, FIRST_LABEL + at), terminator);
  }
  return fn;
}

function reachable(targets: readonly (readonly number[])[], from: number, without: number): Set<number> {
  const seen = new Set(from === without ? [] : [from]);
  for (const node of seen) for (const next of targets[node]) if (next !== without) seen.add(next);
  return seen;
}

const graphs = fc
  .integer({ min: 1, max: 12 })
  .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 2 }), { minLength: size, maxLength: size }));

test('dominance and post-dominance agree with their definitions, on irreducible graphs too', () => {
  const property = fc.property(graphs, (targets) => {
    const { blocks, dominators, postDominators } = functionWith(targets);
    const exits = (from, without) => [...reachable(targets, from, without)].some((node) => targets[node].length === 0);
    const pairs = blocks.flatMap((a) => blocks.map((b) => [a, b]));
    expect(pairs.map(([a, b]) => [dominators.dominates(a, b), postDominators.dominates(a, b)])).toEqual(
      pairs.map(([{ index: a }, { index: b }]) => [
        reachable(targets, 0, -1).has(b) && !reachable(targets, 0, a).has(b),
        exits(b, -1) && !exits(b, a),
      ]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a chain of 50,000 blocks does not overflow the stack', () => {
  const { blocks, constructs } = functionWith(Array.from({ length: 50_000 }, (_, at) => (at < 49_999 ? [at + 1] : [])));
  expect(blocks[1].dominates(blocks[49_999])).toBe(true);
  expect(constructs.order).toHaveLength(50_000);
});
