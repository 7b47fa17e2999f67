import type { Seed } from '../../case/seed.ts';
import type { Step } from '../../proto/sequence.ts';
import { applyStep, checkEntry, firstOverflowId } from '../../replay/replayer.ts';
import { times } from '../../spirv/lists.ts';
import type { Module } from '../../spirv/module.ts';
import { writeModule } from '../../spirv/write-module.ts';
import { Context } from '../../transformations/engine/context.ts';
import type { Transformation } from '../../transformations/engine/contract.ts';
import { Builder, type BuilderOptions } from '../../transformations/engine/generation/builder.ts';
import type { RandomSource } from '../../transformations/engine/generation/chooser.ts';
import { openWithObservations } from '../../transformations/kinds/execution/opening.ts';
import { type DialectName, dialectNamed } from '../dialects.ts';
import type { Guidance, Novelty } from '../guidance.ts';
import { NoveltyTracker } from './novelty.ts';
import { restrictionFor } from './restrictions.ts';
import { drawSwarm, type KindSelection, type Swarm } from './swarm.ts';

/** `random` draws kinds and heeds what the last steps recommend, `simple` only draws, and `looped` repeats a short run of draws. */
export const STRATEGIES = ['random', 'simple', 'looped'] as const;

export interface GenerationOptions extends KindSelection {
  /** How many entries to aim for. By default each variant draws its own length. */
  readonly length?: number | undefined;
  /** Steps to begin with. They count toward the length, and those that no longer apply are left out. */
  readonly prefix?: readonly Step[] | undefined;
  readonly donors?: readonly Module[] | undefined;
  /** No step adds anything that it lacks. */
  readonly dialect?: DialectName | undefined;
  /** spirv-fuzz's flag for that dialect. It implies `portable`. */
  readonly wgsl?: boolean | undefined;
  readonly strategy?: (typeof STRATEGIES)[number] | undefined;
  readonly guidance?: Guidance | undefined;
  readonly observe?: BuilderOptions['observe'];
}

export interface Generated {
  readonly words: Uint32Array;
  readonly steps: readonly Step[];
  readonly donorsDrawnOn: ReadonlySet<Module>;
  /** Only under guidance. */
  readonly novelty: Novelty | undefined;
}

const SHORTEST = 30;
const LONGEST = 300;
/** A swarm is replaced after this many fruitless proposals in a row, and generation ends when that has not helped. */
const PATIENCE = 100;
/** Long bursts crowd kinds out of a short variant, which then finds fewer bugs. A long one has room for them. */
const longestBurstFor = (length: number): number => Math.min(Math.ceil((length / 75) ** 2), 32);
/** A step that changes the size by this many instructions uses up one more turn of its burst. */
const GROWTH_PER_TURN = 3;
const LOOP_LENGTH = 24;
const MAX_SWARMS = 4;
const GROWTH_PER_STEP = 12;
const BASE_GROWTH = 600;

/** One variant of the seed. The same draws give the same bytes. */
export function generate(seed: Seed, random: RandomSource, options: GenerationOptions = {}): Generated {
  const context = new Context(seed);
  const total = options.length ?? random.nextInt(SHORTEST, LONGEST);
  const maxSize = 2 * context.module.size + BASE_GROWTH + GROWTH_PER_STEP * total;
  const prefix = (options.prefix ?? []).filter((step) => takeIfSound(context, step));
  const length = total - prefix.length;
  const { only, except, allKinds } = options;
  const portable = options.portable || options.wgsl;
  const tracker = options.guidance && new NoveltyTracker(context, options.guidance);
  const observeBoth: BuilderOptions['observe'] = (step, obstacle) => {
    if (obstacle === undefined) tracker?.beginStep(step.kind);
    options.observe?.(step, obstacle);
  };
  const builder = new Builder(context, random, {
    portable,
    donors: options.donors,
    observe: tracker ? observeBoth : options.observe,
    barred: except && new Set(except),
    forbids: restrictionFor(context, { portable, dialect: dialectNamed(options.wgsl ? 'wgsl' : options.dialect) }),
    firstId: firstOverflowId(context.module.bound, prefix),
    maxSize,
  });
  builder.sites.pull = builder.choose.oneOf([0, 0.5, 0.8, 0.95]);
  if (prefix.length === 0) openWithObservations(builder, length, only);
  const selection = { only, except, allKinds, portable };
  for (let swarms = 0; swarms < MAX_SWARMS && builder.steps.length < length; swarms++) {
    const swarm = drawSwarm(builder.choose, selection, seed.inputs !== undefined, options.guidance?.bias);
    grow(builder, swarm, length, options);
  }
  // It takes one step of our own kinds to keep debug marks inside blocks.
  if (!portable && context.module.isEdited && context.module.debugInfo?.keepsMarksInBlocks === false)
    builder.enable('add_debug_line');
  const [steps, { donorsDrawnOn }] = [[...prefix, ...builder.steps], builder];
  return { words: writeModule(context.module), steps, donorsDrawnOn, novelty: tracker?.finish() };
}

function takeIfSound(context: Context, step: Step): boolean {
  const { refusal, hazard, plan } = checkEntry(context, step);
  if (refusal !== undefined || hazard !== undefined) return false;
  applyStep(context, step, plan);
  return true;
}

function grow(builder: Builder, swarm: Swarm, length: number, { strategy }: GenerationOptions): void {
  const { choose, sites, steps, recommendations } = builder;
  const loop = strategy === 'looped' ? times(LOOP_LENGTH, () => swarm.draw()) : undefined;
  const longestBurst = longestBurstFor(length);
  for (let turn = 0, failures = 0; steps.length < length && failures < PATIENCE && builder.room() > 0; turn++) {
    if (sites.focus === 0 || choose.chance(0.02)) sites.focus = sites.block()?.id ?? 0;
    const advice =
      strategy !== 'simple' && recommendations.length > 0 && choose.chance() ? recommendations.pop() : undefined;
    const advised = advice && swarm.find(advice.kind);
    if (advised && advice.block !== 0) sites.focus = advice.block;
    const transformation = advised ?? loop?.[turn % LOOP_LENGTH] ?? swarm.draw();
    if (!transformation) return;
    const turns = advised ? 1 : choose.between(1, longestBurst);
    failures = burst(builder, transformation, turns, length) ? 0 : failures + 1;
  }
}

/** Lets a kind go on while it works, as a pass would: its steps pile up, and its code and the analyses are warm. */
function burst(builder: Builder, transformation: Transformation, turns: number, length: number): boolean {
  const { module, steps } = builder;
  let worked = false;
  for (let left = turns; left > 0 && steps.length < length; left--) {
    const { size } = module;
    if (!builder.attempt(transformation)) break;
    worked = true;
    left -= Math.floor(Math.abs(module.size - size) / GROWTH_PER_TURN);
  }
  return worked;
}
