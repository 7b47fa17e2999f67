import type { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { weighted } from '../weighted.ts';
import { Generation } from './generation.ts';
import type { Policy } from './policy.ts';
import { ATOMIC_STATEMENTS } from './statements/atomics.ts';
import { BRANCH_STATEMENTS } from './statements/branches.ts';
import { CALL_STATEMENTS } from './statements/calls.ts';
import { COOPERATION_STATEMENTS } from './statements/cooperation.ts';
import { FLOW_STATEMENTS } from './statements/flow.ts';
import { FRAGMENT_STATEMENTS } from './statements/fragments.ts';
import { writeFunctionBody } from './statements/function-body.ts';
import { KERNEL_STATEMENTS } from './statements/kernels.ts';
import { LOOP_STATEMENTS } from './statements/loops.ts';
import { MEMORY_STATEMENTS } from './statements/memory.ts';
import { REGISTER_STATEMENTS } from './statements/registers.ts';
import type { Statement, WriteInner } from './statements/statement.ts';
import { VALUE_STATEMENTS } from './statements/values.ts';

const STATEMENTS: readonly Statement[] = [
  ...VALUE_STATEMENTS,
  ...REGISTER_STATEMENTS,
  ...BRANCH_STATEMENTS,
  ...LOOP_STATEMENTS,
  ...FLOW_STATEMENTS,
  ...KERNEL_STATEMENTS,
  ...MEMORY_STATEMENTS,
  ...CALL_STATEMENTS,
  ...ATOMIC_STATEMENTS,
  ...COOPERATION_STATEMENTS,
  ...FRAGMENT_STATEMENTS,
];

/** A policy may allow so little that statements write nothing. */
const MAX_STATEMENTS = 100;

export interface Program {
  readonly words: Uint32Array;
  /** The texts of complete inputs files. It is well defined on each. */
  readonly inputSets: readonly string[];
}

export function writeProgram(choose: Chooser, policy: Policy): Program {
  const gen = new Generation(choose, policy);
  const own = STATEMENTS.filter(({ family, needs = [] }) => policy.families[family] > 0 && policy.allows(...needs));
  const inner: WriteInner = (count, prefers = []) => {
    for (let left = count; left > 0 && gen.body.isOpen; left--) {
      const suitable = own.filter(({ suits }) => suits?.(gen) ?? true);
      const preferred = suitable.filter(({ needs = [] }) => prefers.some((name) => needs.includes(name)));
      const weightOf = (statement: Statement): number =>
        statement.weight * policy.families[statement.family] * Math.sqrt(policy.leaningTo(statement.write));
      weighted(choose, preferred.length > 0 ? preferred : suitable, weightOf).write(gen, inner);
      if (gen.isFull) return;
    }
  };
  gen.stage.begin();
  writeFunctionBody(gen, () => inner(MAX_STATEMENTS));
  gen.main.finish(0, choose.chance(0.3));
  for (const buffer of gen.buffers) if (buffer.isUsed) buffer.finish();
  return { words: gen.stage.finish(), inputSets: gen.sets.map((_, set) => gen.inputs.fileFor(set)) };
}
