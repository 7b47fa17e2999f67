import type { Block } from '../spirv/block.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import { CAUTIOUS } from './derivation/brief.ts';
import { compile, DEFAULT_BUDGET, Executable } from './execute.ts';
import type { Inputs } from './inputs.ts';
import type { Observer } from './machine/control-flow.ts';
import { orStop } from './machine/halt.ts';
import type { Operation } from './machine/lane.ts';
import type { Program } from './machine/program.ts';

const MAX_LISTED_VALUES = 16;

/** The values of one 32-bit integer or float, as numbers of its type. */
export interface Observed {
  /** No implementation gets a value outside these two. */
  low: number;
  high: number;
  /** Every value, for an integer that takes only a few. */
  values: Set<number> | undefined;
}

/** What a module does on its inputs, on every implementation. */
export interface Profile {
  readonly unexecutedBlocks: readonly Id[];
  readonly observed: ReadonlyMap<Id, Readonly<Observed>>;
}

class Profiler implements Observer {
  readonly executed = new Set<Id>();
  readonly observed = new Map<Id, Observed>();

  entering(block: Block): void {
    this.executed.add(block.id);
  }

  after(program: Program, { id, typeId }: Instruction): Operation | undefined {
    const layout = typeId === 0 ? undefined : program.layouts.ofValue(typeId);
    if ((layout?.opcode !== Op.TypeInt && layout?.opcode !== Op.TypeFloat) || layout.component?.width !== 32)
      return undefined;
    const { isFloat, isSigned } = layout.component;
    const slot = program.slot(id);
    const seen: Observed = {
      low: Number.POSITIVE_INFINITY,
      high: Number.NEGATIVE_INFINITY,
      values: isFloat ? undefined : new Set(),
    };
    this.observed.set(id, seen);
    return ({ values, doubts }) => {
      const value = isSigned ? values[slot] | 0 : values[slot];
      // Steps may still round a float in new ways, so its range is generous.
      const margin = isFloat ? 8 * doubts[slot] + (1 + Math.abs(value)) / 64 : doubts[slot];
      seen.low = Math.min(seen.low, isFloat ? Math.fround(value - margin) : value - margin);
      seen.high = Math.max(seen.high, isFloat ? Math.fround(value + margin) : value + margin);
      if (seen.values && seen.values.add(value).size > MAX_LISTED_VALUES) seen.values = undefined;
    };
  }
}

const NOTHING: Profile = { unexecutedBlocks: [], observed: new Map() };

function measure(words: Uint32Array, inputs: Inputs): Profile {
  const shader = compile(words);
  const { module } = shader;
  const observer = new Profiler();
  const isCertain = orStop(() => {
    const { program } = shader.executableFor(inputs, CAUTIOUS);
    const { strayed, traits } = new Executable(program, observer).run(inputs, { budget: DEFAULT_BUDGET });
    const { always, onDevices } = program.entry.kind.schedulesAfter(traits);
    // One run says nothing certain where rounding or scheduling may lead another elsewhere.
    return strayed.size === 0 && always.length + onDevices.length === 0;
  });
  if (isCertain !== true) return NOTHING;
  const labels = module.functions.flatMap(({ blocks }) => blocks.map(({ id }) => id));
  return {
    unexecutedBlocks: labels.filter((id) => !observer.executed.has(id)),
    observed: new Map(
      [...observer.observed].filter(([, { low, high }]) => Math.max(Math.abs(low), Math.abs(high)) < 2 ** 64),
    ),
  };
}

const profiles = new WeakMap<Inputs, { words: Uint32Array; profile: Profile }>();

/** Runs the module only the first time that it is asked about these inputs. */
export function profileOf(words: Uint32Array, inputs: Inputs): Profile {
  const known = profiles.get(inputs);
  if (known?.words === words) return known.profile;
  const profile = measure(words, inputs);
  profiles.set(inputs, { words, profile });
  return profile;
}
