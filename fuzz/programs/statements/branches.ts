// Selections: ifs, guards that leave, and switches.
import { Op, SelectionControl } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import type { Label } from '../module/body.ts';
import { BOOL, type Type } from '../module/types.ts';
import { isInteger, UNKNOWN, wordsOfCell, wrapped } from '../values/cells.ts';
import { changed, drawCondition, drawFolded, drawValue } from '../values/expressions.ts';
import { type Domain, drawCell } from '../values/numbers.ts';
import { drawFixed, drawVariable } from '../values/operands.ts';
import { drawIntegerType, drawValueType } from '../values/shapes.ts';
import type { Point, Value } from '../values/value.ts';
import { writeExit } from './exits.ts';
import { markPath, newRegister } from './registers.ts';
import { mayNest, type Statement, type WriteInner } from './statement.ts';

const CONTROLS = [SelectionControl.Flatten, SelectionControl.DontFlatten, 0, 0, 0, 0, 0, 0];

/** An arm that is missing goes straight to the merge block. */
export function writeIf(gen: Generation, condition: Value, arms: readonly ((() => void) | undefined)[]): void {
  const { body, choose, scope, policy } = gen;
  condition.written();
  const merge = body.label();
  const labels = arms.map((arm) => (arm ? body.label() : merge));
  body.effect(Op.SelectionMerge, [merge.id, choose.oneOf(CONTROLS)]);
  body.branch(condition, labels[0], labels[1]);
  for (const [at, arm] of arms.entries()) {
    if (!arm) continue;
    body.enter(labels[at]);
    gen.within({ nesting: scope.nesting - 1 }, arm);
    body.jump(merge);
  }
  body.enter(merge, policy.phis > 0 && choose.chance(0.05));
}

function writeArm(gen: Generation, inner: WriteInner, exitChance: number): void {
  const { choose } = gen;
  if (choose.chance(0.7)) markPath(gen);
  inner(choose.oneOf([0, 1, 1, 2]));
  if (choose.chance(exitChance)) writeExit(gen);
}

function ifElse(gen: Generation, inner: WriteInner): void {
  const { choose, scope } = gen;
  // Both arms may leave only where that does not end the function's own statements, and a dead end is allowed.
  const second = scope.nesting < gen.policy.nesting && gen.body === gen.main && !scope.isContinuing ? 0.2 : 0;
  const arms = [() => writeArm(gen, inner, 0.25), choose.chance(0.6) ? () => writeArm(gen, inner, second) : undefined];
  writeIf(gen, drawCondition(gen), choose.chance(0.75) ? arms : arms.reverse());
}

/** A value that depends on the arm, as `?:`, `&&` and `||` give. */
function diamond(gen: Generation): void {
  const { choose, body, results } = gen;
  const type = choose.chance(0.3) ? BOOL : drawValueType(gen);
  const condition = gen.keep(drawCondition(gen));
  const isTriangle = choose.chance(0.35);
  const before = type === BOOL && choose.chance() ? condition : drawValue(gen, type, 0);
  const register = newRegister(gen, type, isTriangle ? before : undefined);
  const arm = (): void => body.write(register, drawValue(gen, type, choose.below(2)));
  writeIf(gen, condition, choose.shuffled([arm, isTriangle ? undefined : arm]));
  const value = gen.keep(body.read(register));
  body.registers.delete(register);
  results.observe(choose.chance(0.3) ? changed(gen, value) : value);
}

function guard(gen: Generation): void {
  const { choose, body, scope } = gen;
  const condition = drawCondition(gen);
  const isFlipped = choose.chance(0.35);
  if (scope.exits.length > 0 && choose.chance(0.4)) {
    // A break or a continue needs no merge instruction.
    const targets = [choose.oneOf(scope.exits), body.label()];
    body.branch(condition, targets[Number(isFlipped)], targets[Number(!isFlipped)]);
    body.enter(targets[1]);
  } else {
    const arms = [() => writeArm(gen, () => {}, 1), undefined];
    writeIf(gen, condition, isFlipped ? arms.reverse() : arms);
  }
  markPath(gen);
}

function drawSelector(gen: Generation, type: Type): { selector: Value; literals: bigint[] } {
  const { choose, body, scope } = gen;
  const base = choose.chance(0.6) ? BigInt(choose.between(-3, 1)) : (drawCell(choose, type, 'constant', []) as bigint);
  // Some differ from another only in their upper half.
  const near: Domain = () => {
    if (choose.chance(0.12)) return drawCell(choose, type, 'constant', []);
    const high = choose.chance(type.width > 32 ? 0.3 : 0.1)
      ? 1n << BigInt(choose.oneOf([type.width / 2, type.width - 1]))
      : 0n;
    return wrapped((base + BigInt(choose.below(5))) ^ high, type);
  };
  const counter = scope.counters.findLast((register) => register.type === type);
  const drawn =
    counter && choose.chance()
      ? body.read(counter)
      : choose.chance(0.25)
        ? choose.chance()
          ? drawFolded(gen, type)
          : drawFixed(gen, type, { domain: near })
        : drawVariable(gen, type, { domain: near }, 0.15);
  const selector = choose.chance(0.2) ? changed(gen, drawn) : drawn;
  const taken = body.points.map((point) => selector.at(point)[0]).filter(isInteger);
  const literals = Array.from({ length: choose.oneOf([0, 1, 2, 3, 3, 4, 4, 5, 6]) }, () =>
    taken.length > 0 && choose.chance(0.65) ? choose.oneOf(taken) : (near(choose, type) as bigint),
  );
  return { selector: selector.written(), literals: [...new Set(literals)] };
}

function writeSwitch(gen: Generation, inner: WriteInner): void {
  const { choose, body, scope } = gen;
  const type = drawIntegerType(gen);
  const { selector, literals } = drawSelector(gen, type);
  const merge = body.label();
  // A case falls through to the next in this order, which the literals must follow too.
  const cases: Label[] = [];
  const targets = literals.map((literal): [bigint, Label] => {
    if (cases.length === 0 || choose.chance(0.75)) cases.push(body.label());
    return [literal, cases[cases.length - 1]];
  });
  const spare = drawCell(choose, type, 'constant', literals) as bigint;
  if (choose.chance(0.2) && !literals.includes(spare)) targets.push([spare, merge]);
  const hasOwnDefault = cases.length === 0 || choose.chance(0.6);
  const fallback = hasOwnDefault ? body.label() : choose.chance(0.7) ? merge : choose.oneOf(cases);
  if (hasOwnDefault) cases.splice(choose.between(0, cases.length), 0, fallback);

  const pointsFor = (suits: (cell: bigint) => boolean): Point[] =>
    body.points.filter((point) => {
      const [cell] = selector.at(point);
      return cell === UNKNOWN || suits(cell as bigint);
    });
  body.effect(Op.SelectionMerge, [merge.id, 0]);
  body.terminate(
    Op.Switch,
    [selector.id, fallback.id, ...targets.flatMap(([literal, { id }]) => [...wordsOfCell(literal, type), id])],
    [
      [fallback, pointsFor((cell) => targets.every(([literal]) => literal !== cell))],
      ...targets.map(([literal, label]) => [label, pointsFor((cell) => cell === literal)] as const),
    ],
  );
  gen.within({ nesting: scope.nesting - 1, exits: [merge, ...scope.loopExits] }, () => {
    for (const [at, label] of cases.entries()) {
      body.enter(label);
      if (choose.chance(0.85)) markPath(gen);
      inner(cases.length === 1 ? 3 : choose.oneOf([0, 0, 1, 1]));
      if (at < cases.length - 1 && choose.chance(0.15)) writeExit(gen);
      body.jump((choose.chance(0.35) && cases[at + 1]) || merge);
    }
  });
  body.enter(merge);
}

export const IF = ['OpSelectionMerge', 'OpBranchConditional'];
const hasExits = (gen: Generation): boolean => gen.scope.exits.length > 0 && gen.scope.nesting >= 0;

export const BRANCH_STATEMENTS: readonly Statement[] = [
  { family: 'branches', weight: 1, needs: IF, suits: mayNest, write: ifElse },
  { family: 'branches', weight: 0.4, needs: IF, suits: mayNest, write: diamond },
  { family: 'branches', weight: 1.3, needs: ['OpSelectionMerge', 'OpSwitch'], suits: mayNest, write: writeSwitch },
  { family: 'branches', weight: 0.6, needs: IF, suits: hasExits, write: guard },
  { family: 'branches', weight: 0.3, needs: IF, suits: (gen) => mayNest(gen) && gen.scope.mayReturn, write: guard },
  { family: 'loops', weight: 0.45, needs: IF, suits: hasExits, write: guard },
  { family: 'loops', weight: 0.2, needs: IF, suits: (gen) => mayNest(gen) && gen.scope.repeats, write: ifElse },
  { family: 'calls', weight: 0.5, needs: IF, suits: (gen) => mayNest(gen) && gen.body !== gen.main, write: guard },
  { family: 'memory', weight: 0.3, needs: IF, suits: (gen) => mayNest(gen) && !!gen.scope.focus, write: ifElse },
];
