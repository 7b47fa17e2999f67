import type { Block } from '../spirv/block.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import { readModule } from '../spirv/read-module.ts';
import { CAUTIOUS } from './derivation/brief.ts';
import { CompiledShader, DEFAULT_BUDGET, Executable, type Run } from './execute.ts';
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

/** What a module does on all of its input sets together, on every implementation. */
export interface Profile {
  readonly unexecutedBlocks: readonly Id[];
  readonly observed: ReadonlyMap<Id, Readonly<Observed>>;
  /** For a 32-bit number. Any claim about its values is then true. */
  isNeverComputed(id: Id): boolean;
}

class Profiler implements Observer {
  readonly executed = new Set<Id>();
  readonly observed = new Map<Id, Observed>();

  entering(block: Block): undefined {
    this.executed.add(block.id);
  }

  after(program: Program, { id, typeId }: Instruction): Operation | undefined {
    const layout = typeId === 0 ? undefined : program.layouts.ofValue(typeId);
    if ((layout?.opcode !== Op.TypeInt && layout?.opcode !== Op.TypeFloat) || layout.component?.width !== 32)
      return undefined;
    const { isFloat, isSigned } = layout.component;
    const slot = program.slot(id);
    const seen: Observed = this.observed.get(id) ?? {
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

const NOTHING: Profile = { unexecutedBlocks: [], observed: new Map(), isNeverComputed: () => false };

/** One run says nothing certain where rounding, scheduling or the order of a triangle's corners may lead another elsewhere. */
export function isCertain({ entry }: Program, { strayed, traits }: Run): boolean {
  const { always, onDevices } = entry.kind.schedulesAfter(traits);
  return strayed.size === 0 && always.length + onDevices.length === 0 && !entry.kind.mayTurnPrimitives?.(entry);
}

function measure(words: Uint32Array, sets: readonly Inputs[]): Profile {
  const module = readModule(words);
  const observer = new Profiler();
  const runsCertainly = (inputs: Inputs): boolean => {
    const { program } = new CompiledShader(module).executableFor(inputs, CAUTIOUS);
    return isCertain(program, new Executable(program, observer).run(inputs, { budget: DEFAULT_BUDGET }));
  };
  if (orStop(() => sets.every(runsCertainly)) !== true) return NOTHING;
  const labels = module.functions.flatMap(({ blocks }) => blocks.map(({ id }) => id));
  return {
    unexecutedBlocks: labels.filter((id) => !observer.executed.has(id)),
    observed: new Map(
      [...observer.observed].filter(([, { low, high }]) => Math.max(Math.abs(low), Math.abs(high)) < 2 ** 64),
    ),
    isNeverComputed(id) {
      const seen = observer.observed.get(id);
      return !seen || seen.low > seen.high;
    },
  };
}

const profiles = new WeakMap<Inputs, { words: Uint32Array; sets: readonly Inputs[]; profile: Profile }>();

/** For one set or more. Runs the module only the first time that it is asked about them. */
export function profileOf(words: Uint32Array, sets: readonly Inputs[]): Profile {
  const last = sets[sets.length - 1];
  const known = profiles.get(last);
  if (known?.words === words && known.sets.length === sets.length && known.sets.every((set, at) => set === sets[at]))
    return known.profile;
  const profile = measure(words, sets);
  profiles.set(last, { words, sets, profile });
  return profile;
}
